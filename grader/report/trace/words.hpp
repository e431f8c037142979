// How figures and the page name what a trace holds.
#pragma once

#include <span>
#include <string>

#include "trace/trace.hpp"

namespace clinic::report::trace {

using clinic::trace::Array;
using clinic::trace::Mark;
using clinic::trace::Step;
using clinic::trace::Touch;
using clinic::trace::Trace;
using clinic::trace::Value;

// Short enough for a cell. Garbage is "?", and what is not known is nothing.
std::string value_text(const Value& value, const Array& array);

// "tile[3][16]"
std::string element_text(const Array& array, std::int64_t index);

// "3", or "3,1" in two dimensions
std::string place_text(std::uint32_t rank, sim::Dim3 size);

// "thread 3,1 of block 0"
std::string thread_text(const Trace& trace, sim::Thread thread);

// "at the barrier on line 9"
std::string doing_text(const sim::Party& party);

// "2 threads at the barrier on line 9"
std::string party_text(const Trace& trace, const sim::Party& party);

// "Line 9: race on s[0], in shared memory"
std::string finding_text(const check::Finding& finding);

// "0–3, 8 and 9", of ascending numbers
std::string ranges_text(std::span<const std::int64_t> numbers);

// Which threads are drawn. Empty if all of them are.
std::string window_text(const Trace& trace);

// The launch, or the call of a host function.
std::string case_text(const Trace& trace);

// Of host code: "Launch 2 of 3: scan<<<3, 256>>>"
std::string drawn_launch_text(const Trace& trace);

// The array and index of the first wrong element, if a wrong output is the first finding and this
// step is the last that could have put it right.
std::optional<std::pair<std::size_t, std::int64_t>> left_wrong(const Trace& trace,
                                                               const Step& step);

std::int64_t flat_id(const Trace& trace, sim::Thread thread);

// Its index in `Trace::threads`.
std::size_t place_of(const Trace& trace, sim::Thread thread);

}  // namespace clinic::report::trace
