/* Part of nvtxide. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
 * Generated with cbindgen by `make headers`: edit crates/abi/src or crates/headergen/templates. */

#if defined(NVTXIDE_AS_SYSTEM_HEADER) || (defined(NVTX_AS_SYSTEM_HEADER) && !defined(NVTXIDE_QUIETS_NVIDIAS_HEADERS))
#ifdef _MSC_VER
#pragma system_header
#else
#pragma GCC system_header
#endif
#endif

/* Where this program allows tools to come from, and the tool that is linked into it. */

#ifndef NVTX_SUPPORT_ENV_VARS
#define NVTX_SUPPORT_ENV_VARS 1
#endif
#ifndef NVTX_SUPPORT_DYNAMIC_INJECTION_LIBRARY
#define NVTX_SUPPORT_DYNAMIC_INJECTION_LIBRARY 1
#endif
#ifndef NVTX_SUPPORT_ALREADY_INJECTED_LIBRARY
#define NVTX_SUPPORT_ALREADY_INJECTED_LIBRARY 0
#endif
#ifndef NVTX_SUPPORT_STATIC_INJECTION_LIBRARY
#if defined(_WIN32) || defined(__CYGWIN__)
#define NVTX_SUPPORT_STATIC_INJECTION_LIBRARY 0
#else
#define NVTX_SUPPORT_STATIC_INJECTION_LIBRARY 1
#endif
#endif
#ifndef NVTX_SUPPORT_CUDA_DRIVER_INJECTION_LIBRARY
#if NVTX_SUPPORT_DYNAMIC_INJECTION_LIBRARY && (defined(__linux__) || defined(_WIN32))
#define NVTX_SUPPORT_CUDA_DRIVER_INJECTION_LIBRARY 1
#else
#define NVTX_SUPPORT_CUDA_DRIVER_INJECTION_LIBRARY 0
#endif
#endif

#if NVTX_SUPPORT_ENV_VARS && NVTX_SUPPORT_DYNAMIC_INJECTION_LIBRARY
#define NVTXIDE_USES_ENVIRONMENT 1
#else
#define NVTXIDE_USES_ENVIRONMENT 0
#endif

/* libnvtxide.a refers to a static tool's variables, and may be taken only after gcc's -flto has run. */
#if defined(__ELF__) && defined(__GNUC__) && !defined(__clang__) && !defined(__NVCOMPILER) && !defined(__INTEL_COMPILER)
#define NVTXIDE_OUTLASTS_LTO __attribute__((externally_visible))
#else
#define NVTXIDE_OUTLASTS_LTO
#endif

#ifndef NVTX_DISABLE

#ifdef __cplusplus
extern "C" {
#endif

#if NVTX_SUPPORT_STATIC_INJECTION_LIBRARY
#if defined(NVTX_STATIC_INJECTION_IMPL) && !defined(__ELF__)
/* This file is the tool. Here even a weak reference to what it may lack would not link. */
extern NvtxInitializeInjectionNvtxFunc_t InitializeInjectionNvtx2_fnptr;
#define NVTXIDE_STATIC_CORE InitializeInjectionNvtx2_fnptr
#define NVTXIDE_STATIC_EXTENSION NVTX_NULLPTR
#elif defined(NVTX_STATIC_INJECTION_IMPL)
/* This file is the tool, and defines one of the two or both. */
extern NVTXIDE_OUTLASTS_LTO NvtxInitializeInjectionNvtxFunc_t InitializeInjectionNvtx2_fnptr;
extern NVTXIDE_OUTLASTS_LTO NvtxExtInitializeInjectionFunc_t InitializeInjectionNvtxExtension_fnptr;
static NvtxInitializeInjectionNvtxFunc_t nvtxideStaticCore
    __attribute__((weakref("InitializeInjectionNvtx2_fnptr"), unused));
static NvtxExtInitializeInjectionFunc_t nvtxideStaticExtension
    __attribute__((weakref("InitializeInjectionNvtxExtension_fnptr"), unused));
#define NVTXIDE_STATIC_CORE (&nvtxideStaticCore ? nvtxideStaticCore : NVTX_NULLPTR)
#define NVTXIDE_STATIC_EXTENSION (&nvtxideStaticExtension ? nvtxideStaticExtension : NVTX_NULLPTR)
#else
/* NULL, unless a tool's own definition overrides it. An NVIDIA header may have defined either
 * before this one, and the last line keeps one from doing so after. */
#ifdef NVTXIDE_SUPPLIES_CORE
extern NVTXIDE_PER_BINARY_DECLARED NvtxInitializeInjectionNvtxFunc_t InitializeInjectionNvtx2_fnptr;
NVTXIDE_PER_BINARY NVTXIDE_OUTLASTS_LTO NvtxInitializeInjectionNvtxFunc_t InitializeInjectionNvtx2_fnptr;
#endif
#ifndef NVTX_EXT_IMPL_H
extern NVTXIDE_PER_BINARY_DECLARED NvtxExtInitializeInjectionFunc_t InitializeInjectionNvtxExtension_fnptr;
NVTXIDE_PER_BINARY NVTXIDE_OUTLASTS_LTO NvtxExtInitializeInjectionFunc_t InitializeInjectionNvtxExtension_fnptr;
#endif
#define NVTXIDE_STATIC_CORE InitializeInjectionNvtx2_fnptr
#define NVTXIDE_STATIC_EXTENSION InitializeInjectionNvtxExtension_fnptr
#define NVTX_STATIC_INJECTION_IMPL
#endif

#else
#define NVTXIDE_STATIC_CORE NVTX_NULLPTR
#define NVTXIDE_STATIC_EXTENSION NVTX_NULLPTR
#endif

#ifdef __cplusplus
}
#endif

#endif
