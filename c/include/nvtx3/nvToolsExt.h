/* Part of nvtxide. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
 * Generated with cbindgen by `make headers`: edit crates/abi/src or crates/headergen/templates. */

#if defined(NVTXIDE_AS_SYSTEM_HEADER) || (defined(NVTX_AS_SYSTEM_HEADER) && !defined(NVTXIDE_QUIETS_NVIDIAS_HEADERS))
#ifdef _MSC_VER
#pragma system_header
#else
#pragma GCC system_header
#endif
#endif

/* NVTX's core: marks, ranges, domains and names. A call does nothing until a tool attaches.
 *
 *   NVTX_DISABLE       makes every call an empty inline function
 *   NVTX_NO_IMPL       gives plain declarations, for tools and for calls into the library
 *   NVTX_EXPORT_API    defines the functions as exported symbols */

#if defined(NVTX_VERSION) && NVTX_VERSION < 3
#error "NVIDIA's NVTX 2 header came first: put nvtxide's include folder before CUDA's"
#endif

#include "nvtxDetail/nvtxideMacros.h"

/* NVIDIA's header has the same guard, so whichever comes first supplies the core. */
#ifndef NVTX_VERSION
#define NVTXIDE_SUPPLIES_CORE
#define NVTOOLSEXT_H_

#ifdef __cplusplus
extern "C" {
#endif

/**
 * The version to put into attribute structs.
 */
#define NVTX_VERSION 3

/**
 * Outcomes of looking for a tool. No function returns them.
 */
#define NVTX_SUCCESS 0

#define NVTX_FAIL 1

#define NVTX_ERR_INIT_LOAD_PROPERTY 2

#define NVTX_ERR_INIT_ACCESS_LIBRARY 3

#define NVTX_ERR_INIT_LOAD_LIBRARY 4

#define NVTX_ERR_INIT_MISSING_LIBRARY_ENTRY_POINT 5

#define NVTX_ERR_INIT_FAILED_LIBRARY_ENTRY_POINT 6

#define NVTX_ERR_NO_INJECTION_LIBRARY_AVAILABLE 7

/**
 * What push and pop return when no tool counts the depth.
 */
#define NVTX_NO_PUSH_POP_TRACKING -2

/**
 * A resource type holds its class in the upper 16 bits.
 */
#define NVTX_RESOURCE_CLASS_GENERIC 1

/**
 * Whether an event has a colour.
 */
typedef enum nvtxColorType_t {
    NVTX_COLOR_UNKNOWN = 0,
    NVTX_COLOR_ARGB = 1
} nvtxColorType_t;

/**
 * Which member of an `nvtxMessageValue_t` is set.
 */
typedef enum nvtxMessageType_t {
    NVTX_MESSAGE_UNKNOWN = 0,
    NVTX_MESSAGE_TYPE_ASCII = 1,
    NVTX_MESSAGE_TYPE_UNICODE = 2,
    NVTX_MESSAGE_TYPE_REGISTERED = 3
} nvtxMessageType_t;

/**
 * Which member of an event's `payload` is set.
 */
typedef enum nvtxPayloadType_t {
    NVTX_PAYLOAD_UNKNOWN = 0,
    NVTX_PAYLOAD_TYPE_UNSIGNED_INT64 = 1,
    NVTX_PAYLOAD_TYPE_INT64 = 2,
    NVTX_PAYLOAD_TYPE_DOUBLE = 3,
    NVTX_PAYLOAD_TYPE_UNSIGNED_INT32 = 4,
    NVTX_PAYLOAD_TYPE_INT32 = 5,
    NVTX_PAYLOAD_TYPE_FLOAT = 6
} nvtxPayloadType_t;

/**
 * Resources that belong to no particular API.
 */
typedef enum nvtxResourceGenericType_t {
    NVTX_RESOURCE_TYPE_UNKNOWN = 0,
    NVTX_RESOURCE_TYPE_GENERIC_POINTER = 65537,
    NVTX_RESOURCE_TYPE_GENERIC_HANDLE = 65538,
    NVTX_RESOURCE_TYPE_GENERIC_THREAD_NATIVE = 65539,
    NVTX_RESOURCE_TYPE_GENERIC_THREAD_POSIX = 65540
} nvtxResourceGenericType_t;

typedef struct nvtxDomainRegistration_st nvtxDomainRegistration_st;

typedef struct nvtxResourceHandle nvtxResourceHandle;

typedef struct nvtxStringRegistration_st nvtxStringRegistration_st;

/**
 * Pairs the start of a range with its end. 0 stands for no range.
 */
typedef uint64_t nvtxRangeId_t;

typedef struct nvtxDomainRegistration_st nvtxDomainRegistration;

/**
 * A namespace for events, categories and strings. NULL is the default domain.
 */
typedef nvtxDomainRegistration *nvtxDomainHandle_t;

typedef struct nvtxStringRegistration_st nvtxStringRegistration;

/**
 * A string that the tool has already copied.
 */
typedef nvtxStringRegistration *nvtxStringHandle_t;

/**
 * A name. The text need only live until the call returns.
 */
typedef union nvtxMessageValue_t {
    const char *ascii;
    const wchar_t *unicode;
    nvtxStringHandle_t registered;
} nvtxMessageValue_t;

/**
 * Describes a mark or a range. Zero it, set `version` and `size`, then the fields you need.
 */
typedef struct nvtxEventAttributes_v2 {
    /**
     * `NVTX_VERSION`.
     */
    uint16_t version;
    /**
     * `NVTX_EVENT_ATTRIB_STRUCT_SIZE`.
     */
    uint16_t size;
    /**
     * A number of your choice that groups events. 0 is no category.
     */
    uint32_t category;
    /**
     * An `nvtxColorType_t`.
     */
    int32_t colorType;
    /**
     * 0xAARRGGBB.
     */
    uint32_t color;
    /**
     * An `nvtxPayloadType_t`, or `NVTX_PAYLOAD_TYPE_EXT`.
     */
    int32_t payloadType;
    /**
     * With `NVTX_PAYLOAD_TYPE_EXT`, the number of payloads.
     */
    int32_t reserved0;
    /**
     * A number to keep with the event.
     */
    union payload_t {
        uint64_t ullValue;
        int64_t llValue;
        double dValue;
        uint32_t uiValue;
        int32_t iValue;
        float fValue;
    } payload;
    /**
     * An `nvtxMessageType_t`.
     */
    int32_t messageType;
    union nvtxMessageValue_t message;
} nvtxEventAttributes_v2;

typedef struct nvtxEventAttributes_v2 nvtxEventAttributes_t;

/**
 * Gives a name to an object of the program.
 */
typedef struct nvtxResourceAttributes_v0 {
    /**
     * `NVTX_VERSION`.
     */
    uint16_t version;
    /**
     * `NVTX_RESOURCE_ATTRIB_STRUCT_SIZE`.
     */
    uint16_t size;
    /**
     * One of `NVTX_RESOURCE_TYPE_*`.
     */
    int32_t identifierType;
    /**
     * The object's address or number.
     */
    union identifier_t {
        const void *pValue;
        uint64_t ullValue;
    } identifier;
    /**
     * An `nvtxMessageType_t`.
     */
    int32_t messageType;
    union nvtxMessageValue_t message;
} nvtxResourceAttributes_v0;

typedef struct nvtxResourceAttributes_v0 nvtxResourceAttributes_t;

/**
 * A named resource.
 */
typedef struct nvtxResourceHandle *nvtxResourceHandle_t;

#define NVTX_EVENT_ATTRIB_STRUCT_SIZE NVTX_STATIC_CAST(uint16_t, sizeof(nvtxEventAttributes_t))
#define NVTX_RESOURCE_ATTRIB_STRUCT_SIZE NVTX_STATIC_CAST(uint16_t, sizeof(nvtxResourceAttributes_t))
#define NVTX_RESOURCE_MAKE_TYPE(CLASS, INDEX) \
    (NVTX_STATIC_CAST(uint32_t, NVTX_RESOURCE_CLASS_##CLASS) << 16 | NVTX_STATIC_CAST(uint32_t, INDEX))

/**
 * Notes an instant, with attributes.
 */
NVTX_DECLSPEC void NVTX_API nvtxMarkEx(const nvtxEventAttributes_t *eventAttrib);

/**
 * Notes an instant.
 */
NVTX_DECLSPEC void NVTX_API nvtxMarkA(const char *message);

/**
 * `nvtxMarkA` for a wide string.
 */
NVTX_DECLSPEC void NVTX_API nvtxMarkW(const wchar_t *message);

/**
 * `nvtxRangeStartA` with attributes.
 */
NVTX_DECLSPEC nvtxRangeId_t NVTX_API nvtxRangeStartEx(const nvtxEventAttributes_t *eventAttrib);

/**
 * Opens a range that may overlap others and end on any thread.
 * Returns the id to end it with.
 */
NVTX_DECLSPEC nvtxRangeId_t NVTX_API nvtxRangeStartA(const char *message);

/**
 * `nvtxRangeStartA` for a wide string.
 */
NVTX_DECLSPEC nvtxRangeId_t NVTX_API nvtxRangeStartW(const wchar_t *message);

/**
 * Closes a range that was started.
 */
NVTX_DECLSPEC void NVTX_API nvtxRangeEnd(nvtxRangeId_t id);

/**
 * `nvtxRangePushA` with attributes.
 */
NVTX_DECLSPEC int NVTX_API nvtxRangePushEx(const nvtxEventAttributes_t *eventAttrib);

/**
 * Opens a range nested in the thread's current one.
 * Returns its depth from 0, or a negative number if no tool counts.
 */
NVTX_DECLSPEC int NVTX_API nvtxRangePushA(const char *message);

/**
 * `nvtxRangePushA` for a wide string.
 */
NVTX_DECLSPEC int NVTX_API nvtxRangePushW(const wchar_t *message);

/**
 * Closes the thread's innermost range. Returns its depth, or a negative number.
 */
NVTX_DECLSPEC int NVTX_API nvtxRangePop(void);

/**
 * Names a category of the default domain.
 */
NVTX_DECLSPEC void NVTX_API nvtxNameCategoryA(uint32_t category, const char *name);

/**
 * `nvtxNameCategoryA` for a wide string.
 */
NVTX_DECLSPEC void NVTX_API nvtxNameCategoryW(uint32_t category, const wchar_t *name);

/**
 * Names the thread with this kernel id.
 */
NVTX_DECLSPEC void NVTX_API nvtxNameOsThreadA(uint32_t threadId, const char *name);

/**
 * `nvtxNameOsThreadA` for a wide string.
 */
NVTX_DECLSPEC void NVTX_API nvtxNameOsThreadW(uint32_t threadId, const wchar_t *name);

/**
 * `nvtxMarkEx` in a domain.
 */
NVTX_DECLSPEC void NVTX_API nvtxDomainMarkEx(nvtxDomainHandle_t domain, const nvtxEventAttributes_t *eventAttrib);

/**
 * `nvtxRangeStartEx` in a domain.
 */
NVTX_DECLSPEC nvtxRangeId_t NVTX_API nvtxDomainRangeStartEx(nvtxDomainHandle_t domain, const nvtxEventAttributes_t *eventAttrib);

/**
 * `nvtxRangeEnd` in a domain.
 */
NVTX_DECLSPEC void NVTX_API nvtxDomainRangeEnd(nvtxDomainHandle_t domain, nvtxRangeId_t id);

/**
 * `nvtxRangePushEx` in a domain. Each domain nests on its own.
 */
NVTX_DECLSPEC int NVTX_API nvtxDomainRangePushEx(nvtxDomainHandle_t domain, const nvtxEventAttributes_t *eventAttrib);

/**
 * `nvtxRangePop` in a domain.
 */
NVTX_DECLSPEC int NVTX_API nvtxDomainRangePop(nvtxDomainHandle_t domain);

/**
 * Names an object of the program.
 */
NVTX_DECLSPEC nvtxResourceHandle_t NVTX_API nvtxDomainResourceCreate(nvtxDomainHandle_t domain, nvtxResourceAttributes_t *attribs);

/**
 * Takes that name back.
 */
NVTX_DECLSPEC void NVTX_API nvtxDomainResourceDestroy(nvtxResourceHandle_t resource);

/**
 * Names a category of a domain.
 */
NVTX_DECLSPEC void NVTX_API nvtxDomainNameCategoryA(nvtxDomainHandle_t domain, uint32_t category, const char *name);

/**
 * `nvtxDomainNameCategoryA` for a wide string.
 */
NVTX_DECLSPEC void NVTX_API nvtxDomainNameCategoryW(nvtxDomainHandle_t domain, uint32_t category, const wchar_t *name);

/**
 * Hands a string to the tool once, so that events can use the handle instead.
 */
NVTX_DECLSPEC nvtxStringHandle_t NVTX_API nvtxDomainRegisterStringA(nvtxDomainHandle_t domain, const char *string);

/**
 * `nvtxDomainRegisterStringA` for a wide string.
 */
NVTX_DECLSPEC nvtxStringHandle_t NVTX_API nvtxDomainRegisterStringW(nvtxDomainHandle_t domain, const wchar_t *string);

/**
 * Makes a domain, which keeps a library's annotations apart from the rest.
 */
NVTX_DECLSPEC nvtxDomainHandle_t NVTX_API nvtxDomainCreateA(const char *name);

/**
 * `nvtxDomainCreateA` for a wide string.
 */
NVTX_DECLSPEC nvtxDomainHandle_t NVTX_API nvtxDomainCreateW(const wchar_t *name);

/**
 * Ends the use of a domain.
 */
NVTX_DECLSPEC void NVTX_API nvtxDomainDestroy(nvtxDomainHandle_t domain);

/**
 * Attaches the tool now, which else happens in the first call. Pass NULL.
 */
NVTX_DECLSPEC void NVTX_API nvtxInitialize(const void *reserved);

#ifdef UNICODE
#define nvtxMark nvtxMarkW
#define nvtxRangeStart nvtxRangeStartW
#define nvtxRangePush nvtxRangePushW
#define nvtxNameCategory nvtxNameCategoryW
#define nvtxNameOsThread nvtxNameOsThreadW
#define nvtxDomainNameCategory nvtxDomainNameCategoryW
#define nvtxDomainRegisterString nvtxDomainRegisterStringW
#define nvtxDomainCreate nvtxDomainCreateW
#else
#define nvtxMark nvtxMarkA
#define nvtxRangeStart nvtxRangeStartA
#define nvtxRangePush nvtxRangePushA
#define nvtxNameCategory nvtxNameCategoryA
#define nvtxNameOsThread nvtxNameOsThreadA
#define nvtxDomainNameCategory nvtxDomainNameCategoryA
#define nvtxDomainRegisterString nvtxDomainRegisterStringA
#define nvtxDomainCreate nvtxDomainCreateA
#endif

#ifdef __cplusplus
}
#endif

#include "nvtxDetail/nvtxTypes.h"

#ifndef NVTX_NO_IMPL
#include "nvtxDetail/nvtxideBinding.h"

#ifdef __cplusplus
extern "C" {
#endif
/* For the rest of this file. Nothing else keeps gcc's -Winline from blaming the caller. */
#if defined(__GNUC__) && !defined(__clang__) && defined(__OPTIMIZE__) && __INCLUDE_LEVEL__ > 0
#pragma GCC system_header
#endif


NVTX_DECLSPEC void NVTX_API nvtxMarkEx(const nvtxEventAttributes_t *eventAttrib) {
    (void)eventAttrib;
    NVTXIDE_CALL(NVTXIDE_MODULE_CORE, 1, nvtxMarkEx_impl_fntype, (eventAttrib))
}

NVTX_DECLSPEC void NVTX_API nvtxMarkA(const char *message) {
    (void)message;
    NVTXIDE_CALL(NVTXIDE_MODULE_CORE, 2, nvtxMarkA_impl_fntype, (message))
}

NVTX_DECLSPEC void NVTX_API nvtxMarkW(const wchar_t *message) {
    (void)message;
    NVTXIDE_CALL(NVTXIDE_MODULE_CORE, 3, nvtxMarkW_impl_fntype, (message))
}

NVTX_DECLSPEC nvtxRangeId_t NVTX_API nvtxRangeStartEx(const nvtxEventAttributes_t *eventAttrib) {
    (void)eventAttrib;
    NVTXIDE_RETURN(NVTXIDE_MODULE_CORE, 4, nvtxRangeStartEx_impl_fntype, (eventAttrib), 0)
}

NVTX_DECLSPEC nvtxRangeId_t NVTX_API nvtxRangeStartA(const char *message) {
    (void)message;
    NVTXIDE_RETURN(NVTXIDE_MODULE_CORE, 5, nvtxRangeStartA_impl_fntype, (message), 0)
}

NVTX_DECLSPEC nvtxRangeId_t NVTX_API nvtxRangeStartW(const wchar_t *message) {
    (void)message;
    NVTXIDE_RETURN(NVTXIDE_MODULE_CORE, 6, nvtxRangeStartW_impl_fntype, (message), 0)
}

NVTX_DECLSPEC void NVTX_API nvtxRangeEnd(nvtxRangeId_t id) {
    (void)id;
    NVTXIDE_CALL(NVTXIDE_MODULE_CORE, 7, nvtxRangeEnd_impl_fntype, (id))
}

NVTX_DECLSPEC int NVTX_API nvtxRangePushEx(const nvtxEventAttributes_t *eventAttrib) {
    (void)eventAttrib;
    NVTXIDE_RETURN(NVTXIDE_MODULE_CORE, 8, nvtxRangePushEx_impl_fntype, (eventAttrib), NVTX_NO_PUSH_POP_TRACKING)
}

NVTX_DECLSPEC int NVTX_API nvtxRangePushA(const char *message) {
    (void)message;
    NVTXIDE_RETURN(NVTXIDE_MODULE_CORE, 9, nvtxRangePushA_impl_fntype, (message), NVTX_NO_PUSH_POP_TRACKING)
}

NVTX_DECLSPEC int NVTX_API nvtxRangePushW(const wchar_t *message) {
    (void)message;
    NVTXIDE_RETURN(NVTXIDE_MODULE_CORE, 10, nvtxRangePushW_impl_fntype, (message), NVTX_NO_PUSH_POP_TRACKING)
}

NVTX_DECLSPEC int NVTX_API nvtxRangePop(void) {
    NVTXIDE_RETURN(NVTXIDE_MODULE_CORE, 11, nvtxRangePop_impl_fntype, (), NVTX_NO_PUSH_POP_TRACKING)
}

NVTX_DECLSPEC void NVTX_API nvtxNameCategoryA(uint32_t category, const char *name) {
    (void)category;
    (void)name;
    NVTXIDE_CALL(NVTXIDE_MODULE_CORE, 12, nvtxNameCategoryA_impl_fntype, (category, name))
}

NVTX_DECLSPEC void NVTX_API nvtxNameCategoryW(uint32_t category, const wchar_t *name) {
    (void)category;
    (void)name;
    NVTXIDE_CALL(NVTXIDE_MODULE_CORE, 13, nvtxNameCategoryW_impl_fntype, (category, name))
}

NVTX_DECLSPEC void NVTX_API nvtxNameOsThreadA(uint32_t threadId, const char *name) {
    (void)threadId;
    (void)name;
    NVTXIDE_CALL(NVTXIDE_MODULE_CORE, 14, nvtxNameOsThreadA_impl_fntype, (threadId, name))
}

NVTX_DECLSPEC void NVTX_API nvtxNameOsThreadW(uint32_t threadId, const wchar_t *name) {
    (void)threadId;
    (void)name;
    NVTXIDE_CALL(NVTXIDE_MODULE_CORE, 15, nvtxNameOsThreadW_impl_fntype, (threadId, name))
}

NVTX_DECLSPEC void NVTX_API nvtxDomainMarkEx(nvtxDomainHandle_t domain, const nvtxEventAttributes_t *eventAttrib) {
    (void)domain;
    (void)eventAttrib;
    NVTXIDE_CALL(NVTXIDE_MODULE_CORE2, 1, nvtxDomainMarkEx_impl_fntype, (domain, eventAttrib))
}

NVTX_DECLSPEC nvtxRangeId_t NVTX_API nvtxDomainRangeStartEx(nvtxDomainHandle_t domain, const nvtxEventAttributes_t *eventAttrib) {
    (void)domain;
    (void)eventAttrib;
    NVTXIDE_RETURN(NVTXIDE_MODULE_CORE2, 2, nvtxDomainRangeStartEx_impl_fntype, (domain, eventAttrib), 0)
}

NVTX_DECLSPEC void NVTX_API nvtxDomainRangeEnd(nvtxDomainHandle_t domain, nvtxRangeId_t id) {
    (void)domain;
    (void)id;
    NVTXIDE_CALL(NVTXIDE_MODULE_CORE2, 3, nvtxDomainRangeEnd_impl_fntype, (domain, id))
}

NVTX_DECLSPEC int NVTX_API nvtxDomainRangePushEx(nvtxDomainHandle_t domain, const nvtxEventAttributes_t *eventAttrib) {
    (void)domain;
    (void)eventAttrib;
    NVTXIDE_RETURN(NVTXIDE_MODULE_CORE2, 4, nvtxDomainRangePushEx_impl_fntype, (domain, eventAttrib), NVTX_NO_PUSH_POP_TRACKING)
}

NVTX_DECLSPEC int NVTX_API nvtxDomainRangePop(nvtxDomainHandle_t domain) {
    (void)domain;
    NVTXIDE_RETURN(NVTXIDE_MODULE_CORE2, 5, nvtxDomainRangePop_impl_fntype, (domain), NVTX_NO_PUSH_POP_TRACKING)
}

NVTX_DECLSPEC nvtxResourceHandle_t NVTX_API nvtxDomainResourceCreate(nvtxDomainHandle_t domain, nvtxResourceAttributes_t *attribs) {
    (void)domain;
    (void)attribs;
    NVTXIDE_RETURN(NVTXIDE_MODULE_CORE2, 6, nvtxDomainResourceCreate_impl_fntype, (domain, attribs), NVTX_NULLPTR)
}

NVTX_DECLSPEC void NVTX_API nvtxDomainResourceDestroy(nvtxResourceHandle_t resource) {
    (void)resource;
    NVTXIDE_CALL(NVTXIDE_MODULE_CORE2, 7, nvtxDomainResourceDestroy_impl_fntype, (resource))
}

NVTX_DECLSPEC void NVTX_API nvtxDomainNameCategoryA(nvtxDomainHandle_t domain, uint32_t category, const char *name) {
    (void)domain;
    (void)category;
    (void)name;
    NVTXIDE_CALL(NVTXIDE_MODULE_CORE2, 8, nvtxDomainNameCategoryA_impl_fntype, (domain, category, name))
}

NVTX_DECLSPEC void NVTX_API nvtxDomainNameCategoryW(nvtxDomainHandle_t domain, uint32_t category, const wchar_t *name) {
    (void)domain;
    (void)category;
    (void)name;
    NVTXIDE_CALL(NVTXIDE_MODULE_CORE2, 9, nvtxDomainNameCategoryW_impl_fntype, (domain, category, name))
}

NVTX_DECLSPEC nvtxStringHandle_t NVTX_API nvtxDomainRegisterStringA(nvtxDomainHandle_t domain, const char *string) {
    (void)domain;
    (void)string;
    NVTXIDE_RETURN(NVTXIDE_MODULE_CORE2, 10, nvtxDomainRegisterStringA_impl_fntype, (domain, string), NVTX_NULLPTR)
}

NVTX_DECLSPEC nvtxStringHandle_t NVTX_API nvtxDomainRegisterStringW(nvtxDomainHandle_t domain, const wchar_t *string) {
    (void)domain;
    (void)string;
    NVTXIDE_RETURN(NVTXIDE_MODULE_CORE2, 11, nvtxDomainRegisterStringW_impl_fntype, (domain, string), NVTX_NULLPTR)
}

NVTX_DECLSPEC nvtxDomainHandle_t NVTX_API nvtxDomainCreateA(const char *name) {
    (void)name;
    NVTXIDE_RETURN(NVTXIDE_MODULE_CORE2, 12, nvtxDomainCreateA_impl_fntype, (name), NVTX_NULLPTR)
}

NVTX_DECLSPEC nvtxDomainHandle_t NVTX_API nvtxDomainCreateW(const wchar_t *name) {
    (void)name;
    NVTXIDE_RETURN(NVTXIDE_MODULE_CORE2, 13, nvtxDomainCreateW_impl_fntype, (name), NVTX_NULLPTR)
}

NVTX_DECLSPEC void NVTX_API nvtxDomainDestroy(nvtxDomainHandle_t domain) {
    (void)domain;
    NVTXIDE_CALL(NVTXIDE_MODULE_CORE2, 14, nvtxDomainDestroy_impl_fntype, (domain))
}

NVTX_DECLSPEC void NVTX_API nvtxInitialize(const void *reserved) {
    (void)reserved;
    NVTXIDE_CALL(NVTXIDE_MODULE_CORE2, 15, nvtxInitialize_impl_fntype, (reserved))
}

/* The slots under the names that NVIDIA's CUDA, OpenCL and sync headers use, so that those can
 * follow this one. */
typedef struct nvtxideNamedSlots {
    NvtxFunctionPointer before127[127];
    nvtxNameCuDeviceA_fakeimpl_fntype nvtxNameCuDeviceA_impl_fnptr;
    nvtxNameCuDeviceW_fakeimpl_fntype nvtxNameCuDeviceW_impl_fnptr;
    nvtxNameCuContextA_fakeimpl_fntype nvtxNameCuContextA_impl_fnptr;
    nvtxNameCuContextW_fakeimpl_fntype nvtxNameCuContextW_impl_fnptr;
    nvtxNameCuStreamA_fakeimpl_fntype nvtxNameCuStreamA_impl_fnptr;
    nvtxNameCuStreamW_fakeimpl_fntype nvtxNameCuStreamW_impl_fnptr;
    nvtxNameCuEventA_fakeimpl_fntype nvtxNameCuEventA_impl_fnptr;
    nvtxNameCuEventW_fakeimpl_fntype nvtxNameCuEventW_impl_fnptr;
    NvtxFunctionPointer before190[55];
    nvtxNameClDeviceA_fakeimpl_fntype nvtxNameClDeviceA_impl_fnptr;
    nvtxNameClDeviceW_fakeimpl_fntype nvtxNameClDeviceW_impl_fnptr;
    nvtxNameClContextA_fakeimpl_fntype nvtxNameClContextA_impl_fnptr;
    nvtxNameClContextW_fakeimpl_fntype nvtxNameClContextW_impl_fnptr;
    nvtxNameClCommandQueueA_fakeimpl_fntype nvtxNameClCommandQueueA_impl_fnptr;
    nvtxNameClCommandQueueW_fakeimpl_fntype nvtxNameClCommandQueueW_impl_fnptr;
    nvtxNameClMemObjectA_fakeimpl_fntype nvtxNameClMemObjectA_impl_fnptr;
    nvtxNameClMemObjectW_fakeimpl_fntype nvtxNameClMemObjectW_impl_fnptr;
    nvtxNameClSamplerA_fakeimpl_fntype nvtxNameClSamplerA_impl_fnptr;
    nvtxNameClSamplerW_fakeimpl_fntype nvtxNameClSamplerW_impl_fnptr;
    nvtxNameClProgramA_fakeimpl_fntype nvtxNameClProgramA_impl_fnptr;
    nvtxNameClProgramW_fakeimpl_fntype nvtxNameClProgramW_impl_fnptr;
    nvtxNameClEventA_fakeimpl_fntype nvtxNameClEventA_impl_fnptr;
    nvtxNameClEventW_fakeimpl_fntype nvtxNameClEventW_impl_fnptr;
    NvtxFunctionPointer before253[49];
    nvtxNameCudaDeviceA_fakeimpl_fntype nvtxNameCudaDeviceA_impl_fnptr;
    nvtxNameCudaDeviceW_fakeimpl_fntype nvtxNameCudaDeviceW_impl_fnptr;
    nvtxNameCudaStreamA_fakeimpl_fntype nvtxNameCudaStreamA_impl_fnptr;
    nvtxNameCudaStreamW_fakeimpl_fntype nvtxNameCudaStreamW_impl_fnptr;
    nvtxNameCudaEventA_fakeimpl_fntype nvtxNameCudaEventA_impl_fnptr;
    nvtxNameCudaEventW_fakeimpl_fntype nvtxNameCudaEventW_impl_fnptr;
    NvtxFunctionPointer before379[120];
    nvtxDomainSyncUserCreate_fakeimpl_fntype nvtxDomainSyncUserCreate_impl_fnptr;
    nvtxDomainSyncUserDestroy_fakeimpl_fntype nvtxDomainSyncUserDestroy_impl_fnptr;
    nvtxDomainSyncUserAcquireStart_fakeimpl_fntype nvtxDomainSyncUserAcquireStart_impl_fnptr;
    nvtxDomainSyncUserAcquireFailed_fakeimpl_fntype nvtxDomainSyncUserAcquireFailed_impl_fnptr;
    nvtxDomainSyncUserAcquireSuccess_fakeimpl_fntype nvtxDomainSyncUserAcquireSuccess_impl_fnptr;
    nvtxDomainSyncUserReleasing_fakeimpl_fntype nvtxDomainSyncUserReleasing_impl_fnptr;
} nvtxideNamedSlots;

#ifndef NVTX_DISABLE
NVTX_INLINE_STATIC const nvtxideNamedSlots* nvtxideGetNamedSlots(void) {
    static const nvtxideTable none = {{0}, {{0}}};
    const nvtxideTable* table = nvtxideIsLive(NVTXIDE_MODULE_CORE) ? nvtxideBoundTable() : &none;
    return NVTX_REINTERPRET_CAST(const nvtxideNamedSlots*, table->slots);
}
#define nvtxGlobals_v3 (*nvtxideGetNamedSlots())

/* True once it is known that no tool is attached. */
#define NVTXIDE_IS_IDLE() (nvtxideGate(NVTXIDE_MODULE_CORE) == NVTXIDE_GATE_IDLE)
#endif

#ifdef __cplusplus
}
#endif
#endif

#endif
