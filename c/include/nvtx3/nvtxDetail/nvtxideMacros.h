/* Part of nvtxide. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
 * Generated with cbindgen by `make headers`: edit crates/abi/src or crates/headergen/templates. */

#if defined(NVTXIDE_AS_SYSTEM_HEADER) || (defined(NVTX_AS_SYSTEM_HEADER) && !defined(NVTXIDE_QUIETS_NVIDIAS_HEADERS))
#ifdef _MSC_VER
#pragma system_header
#else
#pragma GCC system_header
#endif
#endif

/* The helper macros of NVTX's headers. Any of them may have come from an NVIDIA header already. */

#ifndef NVTXIDE_MACROS
#define NVTXIDE_MACROS

#ifndef NVTX_STDINT_TYPES_ALREADY_DEFINED
#include <stdint.h>
#endif
#include <stddef.h>

#define NVTXIDE_PASTE_TOKENS(left, right) left##right
#define NVTXIDE_PASTE(left, right) NVTXIDE_PASTE_TOKENS(left, right)

#ifndef NVTX_API
#ifdef _WIN32
#define NVTX_API __stdcall
#else
#define NVTX_API
#endif
#endif

#ifndef NVTX_DYNAMIC_EXPORT
#ifdef _WIN32
#define NVTX_DYNAMIC_EXPORT __declspec(dllexport)
#else
#define NVTX_DYNAMIC_EXPORT __attribute__((visibility("default")))
#endif
#endif

#ifndef NVTX_EXPORT_UNMANGLED_FUNCTION_NAME
#if defined(_MSC_VER) && (defined(_M_IX86) || defined(_M_ARM64EC))
#define NVTX_EXPORT_UNMANGLED_FUNCTION_NAME __pragma(comment(linker, "/EXPORT:" __FUNCTION__ "=" __FUNCDNAME__))
#else
#define NVTX_EXPORT_UNMANGLED_FUNCTION_NAME
#endif
#endif

#ifndef NVTX_SET_NAME_MANGLING_OPTIONS
#define NVTX_SET_NAME_MANGLING_OPTIONS
#endif

#ifndef NVTX_INLINE_STATIC
#define NVTX_INLINE_STATIC static __inline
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
#elif defined(NVTX_DISABLE) && defined(__GNUC__) && !defined(__OPTIMIZE__)
#define NVTX_DECLSPEC NVTX_INLINE_STATIC __attribute__((always_inline))
#else
#define NVTX_DECLSPEC NVTX_INLINE_STATIC
#endif
#endif

#ifndef NVTX_VERSIONED_IDENTIFIER
#define NVTX_VERSIONED_IDENTIFIER(name) NVTXIDE_PASTE(name, _v3)
#endif

/* One copy per executable or shared library, however many files define it. */
#if defined(_WIN32) || defined(__CYGWIN__)
#define NVTXIDE_PER_BINARY __declspec(selectany)
#if defined(__GNUC__) && !defined(__clang__)
/* In C, gcc ignores it unless the first declaration has it. clang takes that for a definition. */
#define NVTXIDE_PER_BINARY_DECLARED NVTXIDE_PER_BINARY
#else
#define NVTXIDE_PER_BINARY_DECLARED
#endif
#define NVTXIDE_HIDDEN
#else
#define NVTXIDE_PER_BINARY __attribute__((weak, visibility("hidden")))
#define NVTXIDE_PER_BINARY_DECLARED NVTXIDE_PER_BINARY
#define NVTXIDE_HIDDEN __attribute__((visibility("hidden")))
#endif

#ifndef NVTX_LINKONCE_DEFINE_GLOBAL
#define __NVTX_LINKONCE_H__
#define NVTX_LINKONCE_DEFINE_GLOBAL NVTXIDE_PER_BINARY
#define NVTX_LINKONCE_FWDDECL_GLOBAL NVTXIDE_PER_BINARY_DECLARED extern
#if defined(__cplusplus)
#define NVTX_LINKONCE_DEFINE_FUNCTION extern "C" NVTXIDE_HIDDEN inline
#elif defined(_WIN32) || defined(__CYGWIN__)
#define NVTX_LINKONCE_DEFINE_FUNCTION NVTX_INLINE_STATIC
#else
#define NVTX_LINKONCE_DEFINE_FUNCTION NVTXIDE_PER_BINARY
#endif
#define NVTX_LINKONCE_FWDDECL_FUNCTION NVTX_LINKONCE_DEFINE_FUNCTION
#endif

#endif
