/* Part of nvtxide. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
 * Generated with cbindgen by `make headers`: edit crates/abi/src or crates/headergen/templates. */

#if defined(NVTXIDE_AS_SYSTEM_HEADER) || (defined(NVTX_AS_SYSTEM_HEADER) && !defined(NVTXIDE_QUIETS_NVIDIAS_HEADERS))
#ifdef _MSC_VER
#pragma system_header
#else
#pragma GCC system_header
#endif
#endif

/* Events of locks that the program implements itself. */

#include "nvToolsExt.h"

/* The guards are those of NVIDIA's header, so that either may come first. */
#ifndef NVTOOLSEXT_SYNC_V3
#define NVTOOLSEXT_SYNC_V3
#define NVTOOLSEXT_SYNC_H_

#ifndef NVTX_NO_IMPL
#include "nvtxDetail/nvtxideBinding.h"
#endif

#ifdef __cplusplus
extern "C" {
#endif

#define NVTX_RESOURCE_CLASS_SYNC_OS 2

#define NVTX_RESOURCE_CLASS_SYNC_PTHREAD 3

/**
 * POSIX thread primitives, as resource types.
 */
typedef enum nvtxResourceSyncPosixThreadType_t {
    NVTX_RESOURCE_TYPE_SYNC_PTHREAD_MUTEX = 196609,
    NVTX_RESOURCE_TYPE_SYNC_PTHREAD_CONDITION = 196610,
    NVTX_RESOURCE_TYPE_SYNC_PTHREAD_RWLOCK = 196611,
    NVTX_RESOURCE_TYPE_SYNC_PTHREAD_BARRIER = 196612,
    NVTX_RESOURCE_TYPE_SYNC_PTHREAD_SPINLOCK = 196613,
    NVTX_RESOURCE_TYPE_SYNC_PTHREAD_ONCE = 196614
} nvtxResourceSyncPosixThreadType_t;

/**
 * Windows primitives, as resource types.
 */
typedef enum nvtxResourceSyncWindowsType_t {
    NVTX_RESOURCE_TYPE_SYNC_WINDOWS_MUTEX = 131073,
    NVTX_RESOURCE_TYPE_SYNC_WINDOWS_SEMAPHORE = 131074,
    NVTX_RESOURCE_TYPE_SYNC_WINDOWS_EVENT = 131075,
    NVTX_RESOURCE_TYPE_SYNC_WINDOWS_CRITICAL_SECTION = 131076,
    NVTX_RESOURCE_TYPE_SYNC_WINDOWS_SRWLOCK = 131077
} nvtxResourceSyncWindowsType_t;

/**
 * Linux primitives, as resource types.
 */
typedef enum nvtxResourceSyncLinuxType_t {
    NVTX_RESOURCE_TYPE_SYNC_LINUX_MUTEX = 131073,
    NVTX_RESOURCE_TYPE_SYNC_LINUX_FUTEX = 131074,
    NVTX_RESOURCE_TYPE_SYNC_LINUX_SEMAPHORE = 131075,
    NVTX_RESOURCE_TYPE_SYNC_LINUX_COMPLETION = 131076,
    NVTX_RESOURCE_TYPE_SYNC_LINUX_SPINLOCK = 131077,
    NVTX_RESOURCE_TYPE_SYNC_LINUX_SEQLOCK = 131078,
    NVTX_RESOURCE_TYPE_SYNC_LINUX_RCU = 131079
} nvtxResourceSyncLinuxType_t;

typedef struct nvtxSyncUser nvtxSyncUser;

typedef enum nvtxResourceSyncLinuxType_t nvtxResourceSyncAndroidType_t;

/**
 * A lock or other primitive that the program implements itself.
 */
typedef struct nvtxSyncUser *nvtxSyncUser_t;

/**
 * Names such a primitive.
 */
typedef struct nvtxSyncUserAttributes_v0 {
    /**
     * `NVTX_VERSION`.
     */
    uint16_t version;
    /**
     * `NVTX_SYNCUSER_ATTRIB_STRUCT_SIZE`.
     */
    uint16_t size;
    /**
     * An `nvtxMessageType_t`.
     */
    int32_t messageType;
    nvtxMessageValue_t message;
} nvtxSyncUserAttributes_v0;

typedef struct nvtxSyncUserAttributes_v0 nvtxSyncUserAttributes_t;

#define NVTX_SYNCUSER_ATTRIB_STRUCT_SIZE NVTX_STATIC_CAST(uint16_t, sizeof(nvtxSyncUserAttributes_t))

/**
 * Introduces a lock of the program's own making.
 */
NVTX_DECLSPEC nvtxSyncUser_t NVTX_API nvtxDomainSyncUserCreate(nvtxDomainHandle_t domain, const nvtxSyncUserAttributes_t *attribs);

/**
 * The lock is gone.
 */
NVTX_DECLSPEC void NVTX_API nvtxDomainSyncUserDestroy(nvtxSyncUser_t handle);

/**
 * This thread begins to wait for the lock.
 */
NVTX_DECLSPEC void NVTX_API nvtxDomainSyncUserAcquireStart(nvtxSyncUser_t handle);

/**
 * This thread gave up waiting.
 */
NVTX_DECLSPEC void NVTX_API nvtxDomainSyncUserAcquireFailed(nvtxSyncUser_t handle);

/**
 * This thread now holds the lock.
 */
NVTX_DECLSPEC void NVTX_API nvtxDomainSyncUserAcquireSuccess(nvtxSyncUser_t handle);

/**
 * This thread is about to let the lock go.
 */
NVTX_DECLSPEC void NVTX_API nvtxDomainSyncUserReleasing(nvtxSyncUser_t handle);

#ifndef NVTX_NO_IMPL
typedef nvtxSyncUser_t (NVTX_API *nvtxDomainSyncUserCreate_impl_fntype)(nvtxDomainHandle_t domain, const nvtxSyncUserAttributes_t *attribs);
typedef void (NVTX_API *nvtxDomainSyncUserDestroy_impl_fntype)(nvtxSyncUser_t handle);
typedef void (NVTX_API *nvtxDomainSyncUserAcquireStart_impl_fntype)(nvtxSyncUser_t handle);
typedef void (NVTX_API *nvtxDomainSyncUserAcquireFailed_impl_fntype)(nvtxSyncUser_t handle);
typedef void (NVTX_API *nvtxDomainSyncUserAcquireSuccess_impl_fntype)(nvtxSyncUser_t handle);
typedef void (NVTX_API *nvtxDomainSyncUserReleasing_impl_fntype)(nvtxSyncUser_t handle);
/* For the rest of this file. Nothing else keeps gcc's -Winline from blaming the caller. */
#if defined(__GNUC__) && !defined(__clang__) && defined(__OPTIMIZE__) && __INCLUDE_LEVEL__ > 0
#pragma GCC system_header
#endif


NVTX_DECLSPEC nvtxSyncUser_t NVTX_API nvtxDomainSyncUserCreate(nvtxDomainHandle_t domain, const nvtxSyncUserAttributes_t *attribs) {
    (void)domain;
    (void)attribs;
    NVTXIDE_RETURN(NVTXIDE_MODULE_SYNC, 1, nvtxDomainSyncUserCreate_impl_fntype, (domain, attribs), NVTX_NULLPTR)
}

NVTX_DECLSPEC void NVTX_API nvtxDomainSyncUserDestroy(nvtxSyncUser_t handle) {
    (void)handle;
    NVTXIDE_CALL(NVTXIDE_MODULE_SYNC, 2, nvtxDomainSyncUserDestroy_impl_fntype, (handle))
}

NVTX_DECLSPEC void NVTX_API nvtxDomainSyncUserAcquireStart(nvtxSyncUser_t handle) {
    (void)handle;
    NVTXIDE_CALL(NVTXIDE_MODULE_SYNC, 3, nvtxDomainSyncUserAcquireStart_impl_fntype, (handle))
}

NVTX_DECLSPEC void NVTX_API nvtxDomainSyncUserAcquireFailed(nvtxSyncUser_t handle) {
    (void)handle;
    NVTXIDE_CALL(NVTXIDE_MODULE_SYNC, 4, nvtxDomainSyncUserAcquireFailed_impl_fntype, (handle))
}

NVTX_DECLSPEC void NVTX_API nvtxDomainSyncUserAcquireSuccess(nvtxSyncUser_t handle) {
    (void)handle;
    NVTXIDE_CALL(NVTXIDE_MODULE_SYNC, 5, nvtxDomainSyncUserAcquireSuccess_impl_fntype, (handle))
}

NVTX_DECLSPEC void NVTX_API nvtxDomainSyncUserReleasing(nvtxSyncUser_t handle) {
    (void)handle;
    NVTXIDE_CALL(NVTXIDE_MODULE_SYNC, 6, nvtxDomainSyncUserReleasing_impl_fntype, (handle))
}
#endif

#ifdef __cplusplus
}
#endif

#endif
