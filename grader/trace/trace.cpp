#include "trace/trace.hpp"

#include <algorithm>

namespace clinic::trace {

const sim::Party* Halt::party_of(sim::Thread thread) const {
  const auto party = std::ranges::find_if(parties, [&](const sim::Party& one) {
    return sim::has_lane(one.lanes.at(thread.rank / sim::kWarpSize), thread.rank % sim::kWarpSize);
  });
  return thread.block != block || party == parties.end() ? nullptr : &*party;
}

Drawback Trace::drawback() const {
  if (host || !subject) return Drawback::none;
  const auto is_idle = [](const Step& step) { return step.touches.empty(); };
  const auto is_right = [](const Output& output) { return output.wrong.empty(); };
  if (subject->fault == check::Fault::wrong_output && std::ranges::all_of(steps, is_idle)) {
    return Drawback::no_access;
  }
  const bool is_lucky = subject->kind == check::Kind::race && !outputs.empty() &&
                        std::ranges::all_of(outputs, is_right);
  return is_lucky ? Drawback::lucky_race : Drawback::none;
}

}  // namespace clinic::trace
