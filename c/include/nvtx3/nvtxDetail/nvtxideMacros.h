/* Part of nvtxide. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
 * Generated with cbindgen by `make headers`: edit crates/abi/src or crates/headergen/templates. */

#if defined(NVTX_AS_SYSTEM_HEADER) && !defined(NVTXIDE_QUIETS_NVIDIAS_HEADERS)
#pragma GCC system_header
#endif

/* The helper macros of NVTX's headers. Any of them may have come from an NVIDIA header already. */

#ifndef NVTXIDE_MACROS
#define NVTXIDE_MACROS

#include "nvtxideMode.h"

#ifndef NVTX_STDINT_TYPES_ALREADY_DEFINED
#include <stdint.h>
#endif
#include <stddef.h>

#define NVTXIDE_PASTE_TOKENS(left, right) left##right
#define NVTXIDE_PASTE(left, right) NVTXIDE_PASTE_TOKENS(left, right)

#ifndef NVTX_API
#define NVTX_API
#endif

#ifndef NVTX_DYNAMIC_EXPORT
#define NVTX_DYNAMIC_EXPORT __attribute__((visibility("default")))
#endif

#ifndef NVTX_EXPORT_UNMANGLED_FUNCTION_NAME
#define NVTX_EXPORT_UNMANGLED_FUNCTION_NAME
#endif

#ifndef NVTX_SET_NAME_MANGLING_OPTIONS
#define NVTX_SET_NAME_MANGLING_OPTIONS
#endif

#ifndef NVTX_INLINE_STATIC
#define NVTX_INLINE_STATIC static __inline__
#endif

#ifndef NVTX_NULLPTR
#if defined(__cplusplus) && __cplusplus >= 201103L
#define NVTX_NULLPTR nullptr
#else
#define NVTX_NULLPTR NULL
#endif
#endif

#ifndef NVTX_STATIC_CAST
#ifdef __cplusplus
#define NVTX_STATIC_CAST(type, value) (static_cast<type>(value))
#define NVTX_REINTERPRET_CAST(type, value) (reinterpret_cast<type>(value))
#else
#define NVTX_STATIC_CAST(type, value) ((type)(value))
#define NVTX_REINTERPRET_CAST(type, value) ((type)(value))
#endif
#endif

#ifndef NVTX_DECLSPEC
#if defined(NVTX_NO_IMPL)
#define NVTX_DECLSPEC
#elif defined(NVTX_EXPORT_API)
#define NVTX_DECLSPEC NVTX_DYNAMIC_EXPORT
#elif defined(NVTX_DISABLE) && !defined(__OPTIMIZE__)
#define NVTX_DECLSPEC NVTX_INLINE_STATIC __attribute__((always_inline))
#else
#define NVTX_DECLSPEC NVTX_INLINE_STATIC
#endif
#endif

#ifndef NVTX_VERSIONED_IDENTIFIER
#define NVTX_VERSIONED_IDENTIFIER(name) NVTXIDE_PASTE(name, _v3)
#endif

/* One copy per executable or shared library, however many files define it. */
#define NVTXIDE_PER_BINARY __attribute__((weak, visibility("hidden")))

#ifndef NVTX_LINKONCE_DEFINE_GLOBAL
#define __NVTX_LINKONCE_H__
#define NVTX_LINKONCE_DEFINE_GLOBAL NVTXIDE_PER_BINARY
#define NVTX_LINKONCE_FWDDECL_GLOBAL NVTXIDE_PER_BINARY extern
#ifdef __cplusplus
#define NVTX_LINKONCE_DEFINE_FUNCTION extern "C" __attribute__((visibility("hidden"))) inline
#else
#define NVTX_LINKONCE_DEFINE_FUNCTION NVTXIDE_PER_BINARY
#endif
#define NVTX_LINKONCE_FWDDECL_FUNCTION NVTX_LINKONCE_DEFINE_FUNCTION
#endif

#endif
