/* Counters with scopes and semantics. */
#include "schemas.h"
#include <math.h>

#define UNIT(flag, name, denominator)                                                              \
    &(nvtxSemanticsCounter_t){{sizeof(nvtxSemanticsCounter_t), NVTX_SEMANTIC_ID_COUNTERS_V1,       \
                               NVTX_COUNTER_SEMANTIC_VERSION, 0},                                  \
                              .flags = flag,                                                       \
                              name,                                                                \
                              1,                                                                   \
                              denominator}                                                         \
         .header

static uint64_t counter(const char* name, uint64_t type, uint64_t scope,
                        const nvtxSemanticsHeader_t* unit) {
    return nvtxCounterRegister(
        domain, &(nvtxCounterAttr_t){sizeof(nvtxCounterAttr_t), type, name, NULL, scope, unit, 0});
}

int main(void) {
    domain = nvtxDomainCreateA("data");
    nvtxCounterSampleInt64(domain,
                           counter("heat", TYPE(INT64), scope("gpu 0", NVTX_SCOPE_ROOT), NULL), 30);
    nvtxCounterSampleInt64(domain,
                           counter("heat", TYPE(INT64), scope("gpu 1", NVTX_SCOPE_ROOT), NULL), 90);
    nvtxCounterSampleInt64(domain, counter("power", TYPE(INT64), 0, UNIT(0, "W", 1000)), 250000);

    uint64_t heap =
        counter("heap", TYPE(INT64), 0, UNIT(NVTX_COUNTER_FLAG_VALUETYPE_DELTA, "bytes", 1));
    nvtxCounterSampleInt64(domain, heap, 100);
    nvtxCounterSampleInt64(domain, heap, 100);
    nvtxCounterSampleFloat64(domain, heap, NAN);
    nvtxCounterSampleInt64(domain, heap, -50);

    uint8_t fifth = 51;
    nvtxCounterSample(domain,
                      counter("load", TYPE(UINT8), 0, UNIT(NVTX_COUNTER_FLAG_NORMALIZE, NULL, 1)),
                      &fifth, 1);

    uint64_t fields =
        FLAGGED(STATIC, COUNTER_GROUP,
                ENTRY(FLAG(COUNTER), TYPE(UINT64), "received", .semantics = UNIT(0, "bytes", 1)),
                ENTRY(FLAG(COUNTER), TYPE(UINT64), "count", .semantics = UNIT(0, "packets", 1)));
    uint64_t net = counter("net", fields, 0, NULL), sample[] = {5, 6};
    nvtxCounterSample(domain, net, sample, sizeof sample);
    nvtxCounterSampleNoValue(domain, net, NVTX_COUNTER_SAMPLE_ZERO);

    uint64_t timed = FLAGGED(STATIC, COUNTER_GROUP, ENTRY(FLAG(TIMESTAMP), TYPE(INT64), "at"),
                             ENTRY(FLAG(COUNTER), TYPE(UINT64), "length"));
    nvtxCounterSample(domain, counter("queue", timed, 0, NULL), sample, sizeof sample);
}
