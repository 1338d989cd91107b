// How the C++ API reaches NVTX in this translation unit, and what the compiler offers.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef NVTXIDE_CPP_CONFIG_HPP
#define NVTXIDE_CPP_CONFIG_HPP

#include "../../nvToolsExt.h"

// The linker keeps one copy of each inline function. So code that calls NVTX lives in a namespace
// named after its binding, where neither another binding's copy nor NVIDIA's can replace it.
#if defined(NVTX_DISABLE)
#define NVTXIDE_CPP_BINDING disabled_binding
#elif defined(NVTX_NO_IMPL)
#define NVTXIDE_CPP_BINDING declared_binding
#elif !defined(NVTXIDE_IS_IDLE)
#define NVTXIDE_CPP_BINDING nvidia_binding
#else
#define NVTXIDE_CPP_BINDING inline_binding
#endif

#ifdef NVTX3_CPP_REQUIRE_EXPLICIT_VERSION
#define NVTXIDE_CPP_V1 namespace v1
#else
#define NVTXIDE_CPP_V1 inline namespace v1
#endif

// clang-format off
// Plain values are the same types under every binding, so objects can pass them to each other.
#define NVTXIDE_CPP_BEGIN_VALUES namespace nvtx3 { NVTXIDE_CPP_V1 { inline namespace nvtxide_abi1 {
#define NVTXIDE_CPP_END_VALUES } } }
#define NVTXIDE_CPP_BEGIN_CALLS NVTXIDE_CPP_BEGIN_VALUES inline namespace NVTXIDE_CPP_BINDING {
#define NVTXIDE_CPP_END_CALLS } NVTXIDE_CPP_END_VALUES
// clang-format on

// NVTXIDE_CPP_MAY_HAVE_TOOL() guards all the work of an annotation, and NVTXIDE_CPP_TOOL_PATH
// keeps that work out of the annotated function. It is hidden because each shared object learns
// by its own first call that no tool is attached. It is not `cold`: the compiler would then also
// optimise the user's code for size on the very path that gets profiled.
#if defined(NVTX_DISABLE)
#define NVTXIDE_CPP_MAY_HAVE_TOOL() false
#define NVTXIDE_CPP_TOOL_PATH inline
#elif defined(NVTXIDE_IS_IDLE) && defined(__GNUC__)
#define NVTXIDE_CPP_MAY_HAVE_TOOL() __builtin_expect(!NVTXIDE_IS_IDLE(), 0)
#define NVTXIDE_CPP_TOOL_PATH __attribute__((noinline)) NVTXIDE_HIDDEN
#else
#define NVTXIDE_CPP_MAY_HAVE_TOOL() true
#define NVTXIDE_CPP_TOOL_PATH inline
#endif

// NVTXIDE_CPP_REGISTERS marks a constructor that names something to the tool. Disabled, it is
// constexpr, so that a static needs no guard and no code.
#ifdef NVTX_DISABLE
#define NVTXIDE_CPP_ENABLED false
#define NVTXIDE_CPP_REGISTERS NVTXIDE_CPP_INLINE constexpr
#else
#define NVTXIDE_CPP_ENABLED true
#define NVTXIDE_CPP_REGISTERS NVTXIDE_CPP_INLINE
#endif

// Leaves no function behind in a disabled build, even when nothing is optimised.
#if defined(NVTX_DISABLE) && defined(__GNUC__) && !defined(__OPTIMIZE__)
#define NVTXIDE_CPP_INLINE __attribute__((always_inline)) inline
#else
#define NVTXIDE_CPP_INLINE inline
#endif

#if defined(__cpp_constexpr) && __cpp_constexpr >= 201304L
#define NVTXIDE_CPP_CONSTEXPR14 constexpr
#else
#define NVTXIDE_CPP_CONSTEXPR14
#endif

#if __cplusplus >= 202002L
#define NVTX3_CONSTEXPR_IF_CPP20 constexpr
#else
#define NVTX3_CONSTEXPR_IF_CPP20
#endif

#if __cplusplus >= 201703L
#define NVTX3_V1_NO_DISCARD [[nodiscard]]
#else
#define NVTX3_V1_NO_DISCARD
#endif

// For types whose objects are made only for what their constructors do.
#ifdef __GNUC__
#define NVTXIDE_CPP_MAYBE_UNUSED __attribute__((unused))
#else
#define NVTXIDE_CPP_MAYBE_UNUSED
#endif

// A program may turn these checks into run-time ones, so the code after one must compile anyway.
#ifdef NVTX3_STATIC_ASSERT
#define NVTXIDE_CPP_REQUIRE(condition, reason) NVTX3_STATIC_ASSERT(condition, reason)
#else
#define NVTXIDE_CPP_REQUIRE(condition, reason) static_assert(condition, reason)
#endif

// Before C++26 the reason still shows, since compilers quote the line of a deleted function.
#if defined(__cpp_deleted_function) && __cplusplus > 202302L
#define NVTXIDE_CPP_REFUSE(reason) = delete (reason)
#else
#define NVTXIDE_CPP_REFUSE(reason) = delete
#endif

#endif
