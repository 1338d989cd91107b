/* Loading a backend of NVTXW, registering things with it, and opening streams.
 * SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception */
#ifndef NVTXW_SETUP_HELPERS_API
#define NVTXW_SETUP_HELPERS_API

#include "nvtxw3_event_helpers.h"
#include "nvtxw3_loader.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Every default is zero, and each struct starts with its size. */
NVTX_INLINE_STATIC nvtxwResultCode_t nvtxideInitAttributes(void* attributes, size_t size) {
    if (!attributes)
        return NVTXW_RESULT_INVALID_ARGUMENT;
    memcpy(memset(attributes, 0, size), &size, sizeof size);
    return NVTXW_RESULT_SUCCESS;
}

/** These three set `structSize`, and the other fields to their defaults. */
NVTX_INLINE_STATIC nvtxwResultCode_t nvtxwSessionAttributesInit(nvtxwSessionAttributes_t* attr) {
    return nvtxideInitAttributes(attr, sizeof *attr);
}

NVTX_INLINE_STATIC nvtxwResultCode_t nvtxwDomainAttributesInit(nvtxwDomainAttributes_t* attr) {
    return nvtxideInitAttributes(attr, sizeof *attr);
}

NVTX_INLINE_STATIC nvtxwResultCode_t nvtxwStreamAttributesInit(nvtxwStreamAttributes_t* attr) {
    return nvtxideInitAttributes(attr, sizeof *attr);
}

/** `nvtxwLoad`, and then the backend's table. Without `moduleOut`, it stays loaded for good. */
NVTX_INLINE_STATIC nvtxwResultCode_t nvtxwLoadInterface(const char* library,
                                                        const nvtxwInterface_t** interfaceOut,
                                                        nvtxwModuleHandle_t* moduleOut) {
    nvtxwGetInterface_t entryPoint = NVTX_NULLPTR;
    nvtxwModuleHandle_t backend = NVTX_NULLPTR;
    const void* table = NVTX_NULLPTR;
    nvtxwResultCode_t result;
    if (!interfaceOut)
        return NVTXW_RESULT_INVALID_ARGUMENT;
    result = nvtxwLoad(library, &entryPoint, &backend);
    if (result == NVTXW_RESULT_SUCCESS) {
        result = entryPoint ? entryPoint(NVTXW_INTERFACE_VERSION, &table)
                            : NVTXW_RESULT_LIBRARY_LOAD_FAILED;
        if (result == NVTXW_RESULT_SUCCESS && !table)
            result = NVTXW_RESULT_INTERFACE_VERSION_NOT_SUPPORTED;
        if (result != NVTXW_RESULT_SUCCESS)
            nvtxwUnload(backend);
    }
    *interfaceOut = result == NVTXW_RESULT_SUCCESS
                        ? NVTX_STATIC_CAST(const nvtxwInterface_t*, table)
                        : NVTX_NULLPTR;
    if (moduleOut)
        *moduleOut = result == NVTXW_RESULT_SUCCESS ? backend : NVTX_NULLPTR;
    return result;
}

NVTX_INLINE_STATIC nvtxwResultCode_t
nvtxwLoadInterfaceDefault(const nvtxwInterface_t** interfaceOut, nvtxwModuleHandle_t* moduleOut) {
    return nvtxwLoadInterface(NVTX_NULLPTR, interfaceOut, moduleOut);
}

/** A name that is NULL or empty gives the default domain. */
NVTX_INLINE_STATIC nvtxwResultCode_t nvtxwDomainRegister(const nvtxwInterface_t* iface,
                                                         nvtxwSessionHandle_t session,
                                                         const char* domainName,
                                                         nvtxDomainHandle_t* domainOut) {
    nvtxwDomainAttributes_t named;
    if (!NVTXW_INTERFACE_HAS(iface, DomainRegister) || !session || !domainOut)
        return NVTXW_RESULT_INVALID_ARGUMENT;
    nvtxwDomainAttributesInit(&named);
    named.name = domainName;
    *domainOut = NVTX_NULLPTR;
    return iface->DomainRegister(session, &named, domainOut);
}

/** Category 0 means none, and cannot be named. */
NVTX_INLINE_STATIC nvtxwResultCode_t nvtxwCategoryRegister(const nvtxwInterface_t* iface,
                                                           nvtxDomainHandle_t domain,
                                                           uint32_t category, const char* name) {
    return NVTXW_INTERFACE_HAS(iface, CategoryRegister) && domain && category && name
               ? iface->CategoryRegister(domain, category, name)
               : NVTXW_RESULT_INVALID_ARGUMENT;
}

/** The path starts at the root scope. */
NVTX_INLINE_STATIC nvtxwResultCode_t nvtxwScopeRegister(const nvtxwInterface_t* iface,
                                                        nvtxDomainHandle_t domain,
                                                        const char* scopePath,
                                                        uint64_t* scopeIdOut) {
    nvtxScopeAttr_t scope;
    if (!NVTXW_INTERFACE_HAS(iface, ScopeRegister) || !domain || !scopeIdOut)
        return NVTXW_RESULT_INVALID_ARGUMENT;
    scope.structSize = sizeof scope;
    scope.path = scopePath;
    scope.parentScope = NVTX_SCOPE_ROOT;
    scope.scopeId = *scopeIdOut = NVTX_SCOPE_NONE;
    return iface->ScopeRegister(domain, &scope, scopeIdOut);
}

/** `timestampTypeId` is one of `NVTX_TIMESTAMP_TYPE_*`. */
NVTX_INLINE_STATIC nvtxwResultCode_t nvtxwTimeDomainRegister(const nvtxwInterface_t* iface,
                                                             nvtxDomainHandle_t domain,
                                                             uint64_t timestampTypeId,
                                                             uint64_t* timeDomainIdOut) {
    nvtxTimeDomainAttr_t timer = {0, 0, 0, 0, 0, 0};
    if (!NVTXW_INTERFACE_HAS(iface, TimeDomainRegister) || !domain || !timeDomainIdOut)
        return NVTXW_RESULT_INVALID_ARGUMENT;
    timer.timestampTypeId = timestampTypeId;
    *timeDomainIdOut = NVTX_TIME_DOMAIN_ID_NONE;
    return iface->TimeDomainRegister(domain, &timer, timeDomainIdOut);
}

/** `domain` and `scopePath` may be NULL, and `timeDomainId` 0. A path is registered as a scope. */
NVTX_INLINE_STATIC nvtxwResultCode_t nvtxwStreamOpen(const nvtxwInterface_t* iface,
                                                     nvtxwSessionHandle_t session,
                                                     const char* streamName,
                                                     nvtxDomainHandle_t domain,
                                                     const char* scopePath, uint64_t timeDomainId,
                                                     nvtxwStreamHandle_t* streamOut) {
    nvtxwResultCode_t result = NVTXW_RESULT_SUCCESS;
    nvtxwStreamAttributes_t stream;
    if (!NVTXW_INTERFACE_HAS(iface, StreamOpen) || !session || !streamOut)
        return NVTXW_RESULT_INVALID_ARGUMENT;
    *streamOut = NVTX_NULLPTR;
    nvtxwStreamAttributesInit(&stream);
    stream.name = streamName;
    stream.domain = domain;
    stream.timeDomainId = timeDomainId;
    if (scopePath && *scopePath) {
        if (!domain)
            result = nvtxwDomainRegister(iface, session, NVTX_NULLPTR, &domain);
        if (result == NVTXW_RESULT_SUCCESS)
            result = nvtxwScopeRegister(iface, domain, scopePath, &stream.scopeId);
    }
    return result == NVTXW_RESULT_SUCCESS ? iface->StreamOpen(session, &stream, streamOut) : result;
}

/** Registers all event schemas in `domain`, and opens a stream as `nvtxwStreamOpen` does. */
NVTX_INLINE_STATIC nvtxwResultCode_t
nvtxwEventWriterOpen(const nvtxwInterface_t* iface, nvtxwSessionHandle_t session,
                     const char* streamName, nvtxDomainHandle_t domain, const char* scopePath,
                     uint64_t timeDomainId, nvtxwEventWriter_t* writerOut) {
    nvtxwEventWriter_t writer;
    nvtxwResultCode_t result;
    if (!NVTXW_INTERFACE_HAS(iface, SchemaRegister) || !iface->StreamOpen || !session || !writerOut)
        return NVTXW_RESULT_INVALID_ARGUMENT;
    memset(writerOut, 0, sizeof *writerOut);
    writer.iface = iface;
    result =
        nvtxwEventSchemasRegister(iface, domain, NVTXW_EVENT_HELPER_SCHEMA_ALL, &writer.schemaIds);
    if (result == NVTXW_RESULT_SUCCESS)
        result = nvtxwStreamOpen(iface, session, streamName, domain, scopePath, timeDomainId,
                                 &writer.stream);
    if (result == NVTXW_RESULT_SUCCESS)
        *writerOut = writer;
    return result;
}

#ifdef __cplusplus
}
#endif

#endif
