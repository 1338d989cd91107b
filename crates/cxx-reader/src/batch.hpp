// The events of one step of a reading. Their strings' memory serves again in the next step.
#pragma once

#include <nvtxide/trace.hpp>
#include <rust/cxx.h>

namespace nvtxide_bridge {

struct Event;

class Batch {
  public:
    void add(Event const& event);

    // These add to the payload of the last event.
    void add_null(rust::Str key) { add_field(key, std::monostate{}); }
    void add_unsigned(rust::Str key, std::uint64_t value) { add_field(key, value); }
    void add_signed(rust::Str key, std::int64_t value) { add_field(key, value); }
    void add_real(rust::Str key, double value) { add_field(key, value); }
    void add_text(rust::Str key, rust::Str value) { add_field(key, std::string{value}); }

    // Drops the places that the last step did not use, which may each hold a long text.
    void clear() {
        events_.resize(size_);
        size_ = 0;
    }
    nvtxide::event const* begin() const { return events_.data(); }
    nvtxide::event const* end() const { return events_.data() + size_; }

  private:
    template <typename T> void add_field(rust::Str key, T value) {
        events_.at(size_ - 1).payload.push_back({std::string{key}, std::move(value)});
    }

    std::vector<nvtxide::event> events_;
    std::size_t size_{};
};

} // namespace nvtxide_bridge
