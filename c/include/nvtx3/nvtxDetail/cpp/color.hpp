// The colour in which a tool draws an event.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef NVTXIDE_CPP_COLOR_HPP
#define NVTXIDE_CPP_COLOR_HPP

#include "config.hpp"

#include <cstdint>

NVTXIDE_CPP_BEGIN_VALUES

/// An opaque colour, by component.
struct rgb {
    using component_type = std::uint8_t;

    NVTXIDE_CPP_INLINE constexpr rgb(component_type r, component_type g, component_type b) noexcept
        : red{r}, green{g}, blue{b} {}

    component_type red;
    component_type green;
    component_type blue;
};

/// A colour with opacity, by component.
struct argb final : rgb {
    NVTXIDE_CPP_INLINE constexpr argb(component_type a, component_type r, component_type g,
                                      component_type b) noexcept
        : rgb{r, g, b}, alpha{a} {}

    component_type alpha;
};

class color {
  public:
    /// 0xAARRGGBB
    using value_type = std::uint32_t;

    NVTXIDE_CPP_INLINE constexpr explicit color(value_type packed) noexcept : packed_{packed} {}
    NVTXIDE_CPP_INLINE constexpr color(argb parts) noexcept : packed_{pack(parts.alpha, parts)} {}
    NVTXIDE_CPP_INLINE constexpr color(rgb parts) noexcept : packed_{pack(0xff, parts)} {}

    NVTXIDE_CPP_INLINE constexpr value_type get_value() const noexcept { return packed_; }
    NVTXIDE_CPP_INLINE constexpr nvtxColorType_t get_type() const noexcept {
        return NVTX_COLOR_ARGB;
    }

  private:
    NVTXIDE_CPP_INLINE static constexpr value_type pack(value_type alpha,
                                                        rgb const& parts) noexcept {
        return ((alpha * 256u + parts.red) * 256u + parts.green) * 256u + parts.blue;
    }

    value_type packed_;
};

NVTXIDE_CPP_END_VALUES

#endif
