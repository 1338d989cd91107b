// Reads nvtxide traces from C++17. Link libnvtxide_trace, the CMake target nvtxide::trace.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//     auto const step = nvtxide::trace{"run"}.stats().at("step");
//     for (nvtxide::event const& event : nvtxide::trace::own_recording().events()) ...
#ifndef NVTXIDE_TRACE_HPP
#define NVTXIDE_TRACE_HPP

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#pragma GCC visibility push(default)
namespace nvtxide {

/// Times count from the start of the trace, on one axis for all processes and hosts.
using nanoseconds = std::chrono::nanoseconds;

/// What every function here throws.
class error : public std::runtime_error {
  public:
    using std::runtime_error::runtime_error;
};

/// The default selects everything.
struct filter {
    /// Events that touch the window are kept, with their true times.
    std::optional<nanoseconds> from{}, to{};
    /// The default domain is "default".
    std::vector<std::string> domains{};
    std::vector<std::uint32_t> ranks{};
};

/// One value of a payload.
struct field {
    /// Empty for a plain number. Otherwise a path, such as `bytes`, `peer.rank` or `shape[1]`.
    std::string key;
    std::variant<std::monostate, std::uint64_t, std::int64_t, double, std::string> value;
};

enum class event_kind { range, mark, counter };

/// An event owns its text, so a copy may be kept.
struct event {
    event_kind kind{};
    std::string name;
    /// Empty for the default domain.
    std::string domain;
    /// 0 is no category.
    std::uint32_t category{};
    std::string category_name;
    /// 0xAARRGGBB
    std::optional<std::uint32_t> color;
    std::vector<field> payload;

    nanoseconds start{};
    /// None for a range never closed. For a mark or a counter, it equals `start`.
    std::optional<nanoseconds> end;
    /// The duration less that of the ranges pushed directly inside.
    nanoseconds self{};
    /// The number of ranges that were pushed in this thread and domain.
    std::uint32_t depth{};
    /// Whether only a part of the range was recorded.
    bool cut{};

    std::uint32_t pid{}, tid{};
    /// Empty for a thread that the program did not name.
    std::string thread;
    std::string host;
    std::optional<std::uint32_t> rank;

    /// Throws for a range never closed.
    nanoseconds duration() const;
    /// The payload's number under `key`, or by default the plain one. Throws if there is none.
    double number(std::string_view key = {}) const;
    /// The payload's string or enum name under `key`. Throws if there is none.
    std::string const& text(std::string_view key) const;
};

/// One pass over the events, in bounded memory, on the thread that asked for it. A range comes
/// when it closes, so after its children.
class event_stream {
  public:
    class iterator {
      public:
        using iterator_category = std::input_iterator_tag;
        using value_type = event;
        using difference_type = std::ptrdiff_t;
        using pointer = event const*;
        using reference = event const&;

        iterator() = default;

        /// Valid until the iterator moves on.
        reference operator*() const { return *stream_->current_; }
        pointer operator->() const { return stream_->current_; }

        iterator& operator++() {
            if (++stream_->current_ == stream_->batch_end_)
                stream_->refill();
            return *this;
        }
        void operator++(int) { ++*this; }

        bool operator==(iterator const& other) const { return at_end() == other.at_end(); }
        bool operator!=(iterator const& other) const { return !(*this == other); }

      private:
        friend event_stream;
        explicit iterator(event_stream* stream) : stream_{stream} {}
        bool at_end() const { return !stream_ || stream_->current_ == stream_->batch_end_; }

        event_stream* stream_{};
    };

    event_stream(event_stream&&) noexcept;
    event_stream& operator=(event_stream&&) noexcept;
    ~event_stream();

    iterator begin() { return iterator{this}; }
    iterator end() { return {}; }

  private:
    friend class trace;
    struct reading;
    explicit event_stream(std::unique_ptr<reading> source);
    void refill();

    std::unique_ptr<reading> reading_;
    event const* current_{};
    event const* batch_end_{};
};

/// The whole ranges of one name in one domain. The median and p99 are within 1%.
struct range_stats {
    std::string name;
    /// Empty for the default domain.
    std::string domain;
    std::uint64_t count{};
    nanoseconds total{}, self{}, mean{}, median{}, p99{}, min{}, max{};
};

struct statistics {
    /// The greatest total first.
    std::vector<range_stats> ranges;
    /// Ranges never closed, and pops or ends that matched no range.
    std::uint64_t unclosed{}, strays{};
    /// A sentence for each part of the trace that is missing or damaged.
    std::vector<std::string> losses;

    /// Throws if no such range was closed.
    range_stats at(std::string_view name, std::string_view domain = {}) const;
};

/// A trace as it was when opened. Copies are cheap, and may be read on different threads.
class trace {
  public:
    static constexpr int latest_run = 0;
    static constexpr int all_runs = -1;

    /// Opens the latest run of a trace folder, finished or still being written.
    explicit trace(std::string const& folder, filter const& selection = {});
    /// Opens the run with this number, counted from 1, or `all_runs`.
    trace(std::string const& folder, filter const& selection, int run);

    /// What this process has recorded so far. Throws if it is not being recorded.
    static trace own_recording(filter const& selection = {});

    trace(trace const& other);
    trace& operator=(trace const& other);
    ~trace();

    /// How many runs the folder holds.
    int run_count() const;
    event_stream events() const;
    /// Reads the trace on all cores.
    statistics stats() const;

  private:
    struct opened;
    std::unique_ptr<opened> opened_;
};

} // namespace nvtxide
#pragma GCC visibility pop

#endif
