/* Counters through NVTXW.
 * SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception */
#ifndef NVTXW_COUNTER_HELPERS_API
#define NVTXW_COUNTER_HELPERS_API

#include "nvtxw3.h"

#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

/** `schemaId` is a numeric entry type or a registered schema. `semantics` may be NULL. */
NVTX_INLINE_STATIC nvtxwResultCode_t nvtxwCounterRegister(const nvtxwInterface_t* iface,
                                                          nvtxDomainHandle_t domain,
                                                          const char* name, uint64_t schemaId,
                                                          const nvtxSemanticsHeader_t* semantics,
                                                          uint64_t* counterIdOut) {
    nvtxCounterAttr_t counter;
    if (!NVTXW_INTERFACE_HAS(iface, CounterRegister) || !domain || !schemaId || !counterIdOut)
        return NVTXW_RESULT_INVALID_ARGUMENT;
    counter.structSize = sizeof counter;
    counter.schemaId = schemaId;
    counter.name = name;
    counter.description = NVTX_NULLPTR;
    counter.scopeId = NVTX_SCOPE_NONE;
    counter.semantics = semantics;
    counter.counterId = *counterIdOut = NVTX_COUNTER_ID_NONE;
    return iface->CounterRegister(domain, &counter, counterIdOut);
}

NVTX_INLINE_STATIC nvtxwResultCode_t nvtxwCounterInt64Register(
    const nvtxwInterface_t* iface, nvtxDomainHandle_t domain, const char* name,
    const nvtxSemanticsHeader_t* semantics, uint64_t* counterIdOut) {
    return nvtxwCounterRegister(iface, domain, name, NVTX_PAYLOAD_ENTRY_TYPE_INT64, semantics,
                                counterIdOut);
}

NVTX_INLINE_STATIC nvtxwResultCode_t nvtxwCounterFloat64Register(
    const nvtxwInterface_t* iface, nvtxDomainHandle_t domain, const char* name,
    const nvtxSemanticsHeader_t* semantics, uint64_t* counterIdOut) {
    return nvtxwCounterRegister(iface, domain, name, NVTX_PAYLOAD_ENTRY_TYPE_DOUBLE, semantics,
                                counterIdOut);
}

NVTX_INLINE_STATIC nvtxwResultCode_t nvtxwCounterInt64Write(const nvtxwInterface_t* iface,
                                                            nvtxwStreamHandle_t stream,
                                                            int64_t timestamp, uint64_t counterId,
                                                            int64_t value) {
    return NVTXW_INTERFACE_HAS(iface, CounterWrite) && stream
               ? iface->CounterWrite(stream, timestamp, counterId, &value, sizeof value)
               : NVTXW_RESULT_INVALID_ARGUMENT;
}

NVTX_INLINE_STATIC nvtxwResultCode_t nvtxwCounterFloat64Write(const nvtxwInterface_t* iface,
                                                              nvtxwStreamHandle_t stream,
                                                              int64_t timestamp, uint64_t counterId,
                                                              double value) {
    return NVTXW_INTERFACE_HAS(iface, CounterWrite) && stream
               ? iface->CounterWrite(stream, timestamp, counterId, &value, sizeof value)
               : NVTXW_RESULT_INVALID_ARGUMENT;
}

#ifdef __cplusplus
}
#endif

#endif
