// The functions of nvtxide/trace.hpp, over the bridge to Rust.
#include "batch.hpp"

#include "nvtxide-cxx-reader/src/lib.rs.h"

#include <algorithm>

namespace bridge = nvtxide_bridge;

namespace nvtxide {
namespace {

template <typename Call> auto rethrowing(Call call) try {
    return call();
} catch (rust::Error const& cause) {
    throw error{cause.what()};
}

std::string in_quotes(std::string_view text) { return '"' + std::string{text} + '"'; }

std::uint64_t bound(std::optional<nanoseconds> time, std::uint64_t otherwise) {
    if (time && time->count() < 0)
        throw error{"a filter's times count from the start of the trace, and cannot be negative"};
    return time ? static_cast<std::uint64_t>(time->count()) : otherwise;
}

template <typename T> T const* value_of(event const& event, std::string_view key) {
    auto const found = std::find_if(event.payload.begin(), event.payload.end(),
                                    [&](field const& field) { return field.key == key; });
    return found == event.payload.end() ? nullptr : std::get_if<T>(&found->value);
}

} // namespace

nanoseconds event::duration() const {
    if (!end)
        throw error{"the range " + in_quotes(name) + " was never closed"};
    return *end - start;
}

double event::number(std::string_view key) const {
    if (auto const* real = value_of<double>(*this, key))
        return *real;
    if (auto const* whole = value_of<std::int64_t>(*this, key))
        return static_cast<double>(*whole);
    if (auto const* natural = value_of<std::uint64_t>(*this, key))
        return static_cast<double>(*natural);
    throw error{"the payload of " + in_quotes(name) + " has no number " + in_quotes(key)};
}

std::string const& event::text(std::string_view key) const {
    if (auto const* string = value_of<std::string>(*this, key))
        return *string;
    throw error{"the payload of " + in_quotes(name) + " has no text " + in_quotes(key)};
}

struct event_stream::reading {
    rust::Box<bridge::Cursor> cursor;
    bridge::Batch batch{};
    bool has_more{true};
};

event_stream::event_stream(std::unique_ptr<reading> source) : reading_{std::move(source)} {
    refill();
}
event_stream::event_stream(event_stream&&) noexcept = default;
event_stream& event_stream::operator=(event_stream&&) noexcept = default;
event_stream::~event_stream() = default;

void event_stream::refill() {
    bridge::Batch& batch = reading_->batch;
    batch.clear();
    while (batch.begin() == batch.end() && reading_->has_more)
        reading_->has_more = rethrowing([&] { return reading_->cursor->step(batch); });
    current_ = batch.begin();
    batch_end_ = batch.end();
}

range_stats statistics::at(std::string_view name, std::string_view domain) const {
    std::string hint;
    for (range_stats const& range : ranges) {
        if (range.name == name && range.domain == domain)
            return range;
        if (range.name == name)
            hint = ", but one did in the domain " + in_quotes(range.domain);
    }
    throw error{"no range " + in_quotes(name) + " closed in the " +
                (domain.empty() ? "default domain" : "domain " + in_quotes(domain)) + hint};
}

struct trace::opened {
    rust::Box<bridge::Trace> reader;
};

trace::trace(std::string const& folder, filter const& selection)
    : trace{folder, selection, latest_run} {}

trace::trace(std::string const& folder, filter const& selection, int run) {
    bridge::Selection chosen{run,
                             bound(selection.from, 0),
                             bound(selection.to, UINT64_MAX),
                             {},
                             {selection.ranks.data(), selection.ranks.size()}};
    for (std::string const& domain : selection.domains)
        chosen.domains.push_back(rust::String::lossy(domain));
    rust::Slice<std::uint8_t const> const path{
        reinterpret_cast<std::uint8_t const*>(folder.c_str()), folder.size()};
    opened_ = std::make_unique<opened>(
        opened{rethrowing([&] { return bridge::open(path, std::move(chosen)); })});
}

trace::trace(trace const& other) : opened_{new opened{other.opened_->reader->share()}} {}
trace::~trace() = default;

trace& trace::operator=(trace const& other) {
    opened_->reader = other.opened_->reader->share();
    return *this;
}

trace trace::own_recording(filter const& selection) {
    rust::Vec<std::uint8_t> const file = rethrowing(bridge::own_recording);
    return trace{std::string(file.begin(), file.end()), selection};
}

int trace::run_count() const { return opened_->reader->run_count(); }

event_stream trace::events() const {
    return event_stream{
        std::make_unique<event_stream::reading>(event_stream::reading{opened_->reader->cursor()})};
}

statistics trace::stats() const {
    bridge::Statistics const read = opened_->reader->stats();
    statistics result{{}, read.unclosed, read.strays, {}};
    for (bridge::RangeStats const& range : read.ranges) {
        auto const ns = [&](std::size_t figure) { return nanoseconds{range.ns[figure]}; };
        result.ranges.push_back({std::string{range.name}, std::string{range.domain}, range.count,
                                 ns(0), ns(1), ns(2), ns(3), ns(4), ns(5), ns(6)});
    }
    for (rust::String const& loss : read.losses)
        result.losses.emplace_back(loss);
    return result;
}

} // namespace nvtxide
