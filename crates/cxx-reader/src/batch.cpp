#include "batch.hpp"

#include "nvtxide-cxx-reader/src/lib.rs.h"

namespace nvtxide_bridge {
namespace {

void assign(std::string& to, rust::Str from) {
    std::string_view const text{from};
    if (to.capacity() > text.size() + 1024)
        std::string{text}.swap(to);
    else if (to != text)
        to = text;
}

template <typename T> std::optional<T> unless_negative(std::int64_t number) {
    return number < 0 ? std::nullopt : std::optional<T>{static_cast<T>(number)};
}

} // namespace

void Batch::add(Event const& from) {
    if (size_ == events_.size())
        events_.emplace_back();
    nvtxide::event& to = events_[size_++];
    to.kind = from.kind == Kind::Range  ? nvtxide::event_kind::range
              : from.kind == Kind::Mark ? nvtxide::event_kind::mark
                                        : nvtxide::event_kind::counter;
    assign(to.name, from.name);
    assign(to.domain, from.domain);
    to.category = from.category;
    assign(to.category_name, from.category_name);
    to.color = unless_negative<std::uint32_t>(from.color);
    if (to.payload.capacity() > 64)
        to.payload = decltype(to.payload){};
    to.payload.clear();
    to.start = nvtxide::nanoseconds{from.start_ns};
    to.end = unless_negative<nvtxide::nanoseconds>(from.end_ns);
    to.self = nvtxide::nanoseconds{from.self_ns};
    to.depth = from.depth;
    to.cut = from.cut;
    to.pid = from.pid;
    to.tid = from.tid;
    assign(to.thread, from.thread);
    assign(to.host, from.host);
    to.rank = unless_negative<std::uint32_t>(from.rank);
}

} // namespace nvtxide_bridge
