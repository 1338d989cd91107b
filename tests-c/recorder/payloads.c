/* The payload and counter extensions. */
#include "schemas.h"

static void mark(const char* name, uint64_t id, const void* payload, size_t size) {
    nvtxEventAttributes_t* attributes = named(name);
    nvtxPayloadMark(domain, attributes, id, payload, size);
}

static void fields(void) {
    nvtxPayloadEnum_t names[] = {{"read", 1, 1}, {"write", 2, 1}};
    nvtxPayloadEnumAttr_t modes = {
        .fieldMask = 28, .entries = names, .numEntries = 2, .sizeOfEnum = 4};
    uint64_t mode = nvtxPayloadEnumRegister(domain, &modes);
    uint64_t point = SCHEMA(STATIC, 0, ENTRY(0, TYPE(INT8), "x", ), ENTRY(0, TYPE(DOUBLE), "y", ));
    uint64_t either = SCHEMA(UNION, 0, ENTRY(0, TYPE(INT), "i", ), ENTRY(0, TYPE(FLOAT), "f", ));
    struct {
        int which;
        union {
            int i;
            float f;
        } either;
        char title[6];
        uint32_t color;
        struct {
            int8_t x;
            double y;
        } point;
        short list[3];
        int modes[2];
        const char* pointed;
        nvtxStringHandle_t handle;
        uint16_t half;
        long double precise;
        int secret;
    } all = {1,          {.f = 1.5f}, "title",
             0xff0000ff, {-1, 0.5},   {1, -2, 3},
             {2, 3},     "far",       nvtxDomainRegisterStringA(domain, "known"),
             0xc100,     0.75L,       9};
    uint64_t fixed = SCHEMA(
        STATIC, 1 << 24, ENTRY(0, TYPE(INT), "which", ), ENTRY(0, either, "either", LENGTH(0)),
        ENTRY(FLAG(EVENT_MESSAGE), TYPE(CSTRING), "title", LENGTH(6)),
        ENTRY(0, TYPE(COLOR_ARGB), "color", ), ENTRY(0, point, "point", ),
        ENTRY(FLAG(ARRAY_FIXED_SIZE), TYPE(SHORT), "list", LENGTH(3)),
        ENTRY(FLAG(ARRAY_FIXED_SIZE), mode, "modes", LENGTH(2)),
        ENTRY(0, TYPE(CSTRING), "pointed", ),
        ENTRY(0, TYPE(NVTX_REGISTERED_STRING_HANDLE), "handle", ),
        ENTRY(0, TYPE(FLOAT16), "half", ), ENTRY(0, TYPE(LONGDOUBLE), "precise", ),
        ENTRY(FLAG(HIDE), TYPE(INT), "secret", ));
    struct {
        uint16_t text[3];
        uint32_t count;
        uint8_t items[2];
        int64_t last;
    } varying = {{0x3b1, 'b', 0}, 2, {7, 8}, -9};
    uint64_t dynamic =
        SCHEMA(DYNAMIC, 0, ENTRY(FLAG(ARRAY_ZERO_TERMINATED), TYPE(CSTRING_UTF16), "text", ),
               ENTRY(0, TYPE(UINT32), "count", ),
               ENTRY(FLAG(ARRAY_LENGTH_INDEX), TYPE(UINT8), "items", LENGTH(1)),
               ENTRY(0, TYPE(INT64), "last", ));
    uint64_t cycle = SCHEMA(STATIC, 2 << 24, ENTRY(0, 2 << 24, "itself", ));
    assert(fixed == 1 << 24 && !nvtxPayloadSchemaRegister(domain, NULL));

    nvtxMarkPayload(domain, DATA(fixed, all));
    nvtxEventAttributes_t* both = named("both ends");
    nvtxPayloadRangePush(domain, both, dynamic, &varying, sizeof varying);
    nvtxRangePopPayload(domain, DATA(point, all.point));
    mark("too short", point, &all.point, 1);
    mark("cycle", cycle, &all, sizeof all);
    mark("no schema", 3 << 24, &all, sizeof all);
    mark("raw", NVTX_TYPE_PAYLOAD_SCHEMA_RAW, "\x01\xfe", 2);
}

static void counters(void) {
    uint64_t pair = SCHEMA(STATIC, 0, ENTRY(0, TYPE(INT), "used", ), ENTRY(0, TYPE(INT), "free", ));
    nvtxCounterAttr_t one = {.structSize = sizeof one, .schemaId = TYPE(INT64), .name = "queue"};
    nvtxCounterAttr_t group = {.structSize = sizeof group, .schemaId = pair, .name = "memory"};
    uint64_t queue = nvtxCounterRegister(domain, &one),
             memory = nvtxCounterRegister(domain, &group);
    int sample[] = {3, 4};
    int64_t values[] = {10, 11}, times[] = {nvtxTimestampGet() + 100000000000, 500};
    nvtxCounterBatch_t batch = {queue, values, sizeof values, 1ull << 32, times, sizeof times};
    nvtxCounterSampleInt64(domain, queue, -2);
    nvtxCounterSampleFloat64(domain, queue, 0.5);
    nvtxCounterSampleNoValue(domain, queue, NVTX_COUNTER_SAMPLE_ZERO);
    nvtxCounterSample(domain, memory, sample, sizeof sample);
    nvtxCounterBatchSubmit(domain, &batch);
}

static uint64_t span_on(uint64_t clock) {
    nvtxSemanticsTime_t time = {{sizeof time, NVTX_SEMANTIC_ID_TIME_V1, 1, NULL}, clock};
    return SCHEMA(
        STATIC, 0, ENTRY(FLAG(EVENT_MESSAGE), TYPE(CSTRING), "name", LENGTH(8)),
        ENTRY(FLAG(TIMESTAMP) | FLAG(RANGE_BEGIN), TYPE(INT64), "begin", .semantics = &time.header),
        ENTRY(FLAG(TIMESTAMP) | FLAG(RANGE_END), TYPE(INT64), "end", .semantics = &time.header));
}

/* All times are relative to one second ago, before recording began. */
static void deferred(void) {
    int64_t then = nvtxTimestampGet() - 1000000000, wall = now_ns(CLOCK_REALTIME) + 100000000000;
    nvtxTimeDomainAttr_t unknown = {0};
    uint64_t device = nvtxTimeDomainRegister(domain, &unknown);
    struct {
        char name[8];
        int64_t begin, end;
    } own[] = {{"one", then, then + 100}, {"two", then + 50, then + 250}},
      on_device = {"device", 600, 700}, on_wall = {"wall", wall, wall + 400};
    nvtxEventBatch_t batch = {.eventSchemaId = span_on(NVTX_TIMESTAMP_TYPE_TOOL_PROVIDED),
                              .size = sizeof own,
                              .events = own};
    nvtxEventBatchSubmit(domain, &batch);
    nvtxTimeSyncPoint(domain, device, NVTX_TIMESTAMP_TYPE_TOOL_PROVIDED, 0, then);
    nvtxTimeSyncPoint(domain, NVTX_TIMESTAMP_TYPE_TOOL_PROVIDED, device, then + 2000, 1000);
    nvtxEventSubmit(domain, DATA(span_on(device), on_device));
    nvtxEventSubmit(domain, DATA(span_on(NVTX_TIMESTAMP_TYPE_CPU_CLOCK_GETTIME_REALTIME), on_wall));
}

static void layouts(void) {
    /* Five bytes, with no padding after them. */
    uint64_t inner = SCHEMA(DYNAMIC, 0, ENTRY(0, TYPE(INT32), "a", ), ENTRY(0, TYPE(INT8), "b", ));
    struct {
        int32_t a;
        int8_t b, next;
    } nested = {1, 2, 3};
    mark("nested", SCHEMA(DYNAMIC, 0, ENTRY(0, inner, "inner", ), ENTRY(0, TYPE(INT8), "next", )),
         &nested, sizeof nested);

    struct {
        int32_t count, last;
    } negative = {-1, 7};
    mark("negative length",
         SCHEMA(DYNAMIC, 0, ENTRY(0, TYPE(INT32), "count", ),
                ENTRY(FLAG(ARRAY_LENGTH_INDEX), TYPE(INT32), "items", LENGTH(0)),
                ENTRY(0, TYPE(INT32), "last", )),
         &negative, sizeof negative);

    struct {
        uint64_t id;
        int32_t last;
    } ranged = {5, 6};
    mark("range id",
         SCHEMA(STATIC, 0, ENTRY(FLAG(HIDE), TYPE(RANGE_ID), "id", ),
                ENTRY(0, TYPE(INT32), "last", )),
         &ranged, sizeof ranged);

    int32_t shape[] = {2, 2};
    int8_t cells[] = {1, 2, 3, 4, 5};
    nvtxPayloadData_t both[] = {
        {SCHEMA(STATIC, 0, ENTRY(FLAG(ARRAY_FIXED_SIZE), TYPE(INT32), "shape", LENGTH(2))),
         sizeof shape, shape},
        {SCHEMA(DYNAMIC, 0, ENTRY(FLAG(ARRAY_LENGTH_PAYLOAD_INDEX), TYPE(INT8), "cells", LENGTH(0)),
                ENTRY(0, TYPE(INT8), "last", )),
         sizeof cells, cells}};
    nvtxMarkPayload(domain, both, 2);
}

int main(int argc, char** argv) {
    domain = nvtxDomainCreateA("data");
    SCENARIO(fields);
    SCENARIO(layouts);
    SCENARIO(counters);
    SCENARIO(deferred);
    return 2;
}
