// Checks on tag types: the structs that name a domain, a category or a registered string.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef NVTXIDE_CPP_TAGS_HPP
#define NVTXIDE_CPP_TAGS_HPP

#include "config.hpp"

#include <cstdint>
#include <string>
#include <type_traits>

NVTXIDE_CPP_BEGIN_VALUES
namespace detail {

template <typename T>
using is_text = std::integral_constant<bool, std::is_convertible<T, char const*>::value ||
                                                 std::is_convertible<T, wchar_t const*>::value>;

template <typename Tag> is_text<decltype(Tag::name)> check_name(int);
template <typename Tag> std::false_type check_name(...);

template <typename Tag> is_text<decltype(Tag::message)> check_message(int);
template <typename Tag> std::false_type check_message(...);

template <typename Tag>
std::is_same<typename std::decay<decltype(Tag::id)>::type, std::uint32_t> check_id(int);
template <typename Tag> std::false_type check_id(...);

#if defined(NVTX3_USE_CHECKED_OVERLOADS_FOR_GET) && !NVTX3_USE_CHECKED_OVERLOADS_FOR_GET
template <typename Check> using passes = std::true_type;
#else
template <typename Check> using passes = std::integral_constant<bool, Check::value>;
#endif

template <typename Tag> using has_name = passes<decltype(check_name<Tag>(0))>;
template <typename Tag> using has_message = passes<decltype(check_message<Tag>(0))>;
template <typename Tag> using has_id = passes<decltype(check_id<Tag>(0))>;

} // namespace detail
NVTXIDE_CPP_END_VALUES

#endif
