#include "report/trace/words.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "report/wording/wording.hpp"
#include "support/text.hpp"

namespace clinic::report::trace {

std::string value_text(const Value& value, const Array& array) {
  constexpr std::size_t kLongest = 7;
  if (value.state != Value::State::known) return value.state == Value::State::garbage ? "?" : "";
  const bool is_char = array.type && array.type->size == 1 &&
                       array.type->kind == engine::Element::Kind::signed_integer;
  if (is_char && value.number >= ' ' && value.number <= '~') {
    return fmt::format("'{}'", static_cast<char>(value.number));
  }
  if (array.type && array.type->kind != engine::Element::Kind::floating &&
      std::abs(value.number) < 1e10) {
    return fmt::format("{:.0f}", value.number);
  }
  if (std::string exact = fmt::format("{}", value.number); exact.size() <= kLongest) return exact;
  const bool is_moderate = std::abs(value.number) >= 0.01 && std::abs(value.number) < 1e4;
  return is_moderate ? fmt::format("{:.4g}", value.number) : fmt::format("{:.2g}", value.number);
}

std::string element_text(const Array& array, std::int64_t index) {
  if (array.is_scalar && index == 0) return array.name;
  if (!array.has_two_subscripts || array.row == 0) return fmt::format("{}[{}]", array.name, index);
  const std::int64_t column = (index % array.row + array.row) % array.row;
  return fmt::format("{}[{}][{}]", array.name, (index - column) / array.row, column);
}

std::string place_text(std::uint32_t rank, sim::Dim3 size) {
  const sim::Dim3 place = size.place(rank);
  if (size.z > 1) return fmt::format("{},{},{}", place.x, place.y, place.z);
  return size.y > 1 ? fmt::format("{},{}", place.x, place.y) : std::to_string(place.x);
}

std::string thread_text(const Trace& trace, sim::Thread thread) {
  return fmt::format("thread {} of block {}", place_text(thread.rank, trace.shape.block),
                     place_text(thread.block, trace.shape.grid));
}

std::string doing_text(const sim::Party& party) {
  using State = sim::ThreadState;
  std::string text = party.state == State::running      ? "still running"
                     : party.state == State::at_barrier ? "at the barrier"
                                                        : "in the warp-wide call";
  if (party.line) text += fmt::format(" on line {}", static_cast<int>(party.line.number));
  if (party.outer_line && party.outer_line != party.line) {
    text += fmt::format(", called from line {}", static_cast<int>(party.outer_line.number));
  }
  return text;
}

std::string party_text(const Trace& trace, const sim::Party& party) {
  return fmt::format("{} {}",
                     party.threads == 1
                         ? "thread " + place_text(party.first.rank, trace.shape.block)
                         : support::counted(party.threads, "thread"),
                     doing_text(party));
}

std::string finding_text(const check::Finding& finding) {
  return finding.line() ? fmt::format("Line {}: {}", *finding.line(), title_of(finding))
                        : title_of(finding);
}

std::string ranges_text(std::span<const std::int64_t> numbers) {
  std::vector<std::string> runs;
  for (std::size_t first = 0, last = 0; first < numbers.size(); first = ++last) {
    while (last + 1 < numbers.size() && numbers[last + 1] == numbers[last] + 1) ++last;
    runs.push_back(first == last ? std::to_string(numbers[first])
                                 : fmt::format("{}–{}", numbers[first], numbers[last]));
  }
  return support::listed(runs);
}

std::string window_text(const Trace& trace) {
  if (trace.threads.empty() || std::ssize(trace.threads) == trace.shape.threads()) return "";
  std::vector<std::int64_t> ids;
  for (const sim::Thread thread : trace.threads) ids.push_back(flat_id(trace, thread));
  return fmt::format("Showing {} of {} threads: {} {}.", ids.size(),
                     support::with_commas(trace.shape.threads()),
                     ids.size() == 1 ? "flat id" : "flat ids", ranges_text(ids));
}

std::string case_text(const Trace& trace) { return trace.host ? trace.host->text : trace.launch; }

std::string drawn_launch_text(const Trace& trace) {
  const clinic::trace::HostCall& call = trace.host.value();
  if (call.drawn_launch == 0) return "No kernel ran";
  return fmt::format("Launch {} of {}: {}", call.drawn_launch, call.launch_count, trace.launch);
}

std::optional<std::pair<std::size_t, std::int64_t>> left_wrong(const Trace& trace,
                                                               const Step& step) {
  if (!trace.subject || trace.subject->fault != check::Fault::wrong_output ||
      step.number != trace.telling_step) {
    return std::nullopt;
  }
  for (const clinic::trace::Output& output : trace.outputs) {
    if (!output.wrong.empty())
      return std::pair(output.device_array.value_or(output.array), output.wrong.front());
  }
  return std::nullopt;
}

std::int64_t flat_id(const Trace& trace, sim::Thread thread) {
  return thread.block * trace.shape.block.count() + thread.rank;
}

std::size_t place_of(const Trace& trace, sim::Thread thread) {
  return std::ranges::find(trace.threads, thread) - trace.threads.begin();
}

}  // namespace clinic::report::trace
