/* Counting and walking the arguments of a macro, up to 16.
 * SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception */
#ifndef NVTXIDE_PREPROCESSOR_H
#define NVTXIDE_PREPROCESSOR_H

#include "nvtxideMacros.h"

/* clang-format off */

/* Removes the parentheses of a list that follows it. */
#define NVTXIDE_PP_OPEN(...) __VA_ARGS__

#define NVTXIDE_PP_COUNT(...) \
    NVTXIDE_PP_17TH(__VA_ARGS__, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, ~)
#define NVTXIDE_PP_17TH(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, chosen, ...) chosen

/* The name STEM followed by the number of further arguments. */
#define NVTXIDE_PP_BY_COUNT(stem, ...) NVTXIDE_PASTE(stem, NVTXIDE_PP_COUNT(__VA_ARGS__))

/* f(x, item) for each item. */
#define NVTXIDE_PP_EACH(f, x, ...) NVTXIDE_PP_BY_COUNT(NVTXIDE_PP_EACH_, __VA_ARGS__)(f, x, __VA_ARGS__)
#define NVTXIDE_PP_EACH_1(f, x, item) f(x, item)
#define NVTXIDE_PP_EACH_2(f, x, item, ...) f(x, item) NVTXIDE_PP_EACH_1(f, x, __VA_ARGS__)
#define NVTXIDE_PP_EACH_3(f, x, item, ...) f(x, item) NVTXIDE_PP_EACH_2(f, x, __VA_ARGS__)
#define NVTXIDE_PP_EACH_4(f, x, item, ...) f(x, item) NVTXIDE_PP_EACH_3(f, x, __VA_ARGS__)
#define NVTXIDE_PP_EACH_5(f, x, item, ...) f(x, item) NVTXIDE_PP_EACH_4(f, x, __VA_ARGS__)
#define NVTXIDE_PP_EACH_6(f, x, item, ...) f(x, item) NVTXIDE_PP_EACH_5(f, x, __VA_ARGS__)
#define NVTXIDE_PP_EACH_7(f, x, item, ...) f(x, item) NVTXIDE_PP_EACH_6(f, x, __VA_ARGS__)
#define NVTXIDE_PP_EACH_8(f, x, item, ...) f(x, item) NVTXIDE_PP_EACH_7(f, x, __VA_ARGS__)
#define NVTXIDE_PP_EACH_9(f, x, item, ...) f(x, item) NVTXIDE_PP_EACH_8(f, x, __VA_ARGS__)
#define NVTXIDE_PP_EACH_10(f, x, item, ...) f(x, item) NVTXIDE_PP_EACH_9(f, x, __VA_ARGS__)
#define NVTXIDE_PP_EACH_11(f, x, item, ...) f(x, item) NVTXIDE_PP_EACH_10(f, x, __VA_ARGS__)
#define NVTXIDE_PP_EACH_12(f, x, item, ...) f(x, item) NVTXIDE_PP_EACH_11(f, x, __VA_ARGS__)
#define NVTXIDE_PP_EACH_13(f, x, item, ...) f(x, item) NVTXIDE_PP_EACH_12(f, x, __VA_ARGS__)
#define NVTXIDE_PP_EACH_14(f, x, item, ...) f(x, item) NVTXIDE_PP_EACH_13(f, x, __VA_ARGS__)
#define NVTXIDE_PP_EACH_15(f, x, item, ...) f(x, item) NVTXIDE_PP_EACH_14(f, x, __VA_ARGS__)
#define NVTXIDE_PP_EACH_16(f, x, item, ...) f(x, item) NVTXIDE_PP_EACH_15(f, x, __VA_ARGS__)

/* NVIDIA's names for these, under NVIDIA's guard: its extension headers use them. */
#ifndef NVTX_EXT_HELPER_MACROS_H
#define NVTX_EXT_HELPER_MACROS_H
#define NVTX_EXT_CONCAT(left, right) NVTXIDE_PASTE(left, right)
#define NVTX_EXT_NUM_ARGS(...) NVTXIDE_PP_COUNT(__VA_ARGS__)
#define NVTX_EXT_HELPER_UNUSED_ARGS(...) NVTXIDE_PP_EACH(NVTXIDE_PP_DISCARD, ~, __VA_ARGS__)
#define NVTXIDE_PP_DISCARD(unused, value) (void)value;
#endif

/* clang-format on */
#endif
