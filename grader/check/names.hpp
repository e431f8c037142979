// The machine's addresses, ranks and lines, as the source has them.
#pragma once

#include <cstdint>
#include <string>

#include "check/finding.hpp"
#include "sim/run.hpp"

namespace clinic::check {

struct Names {
  const sim::Program& program;
  const sim::Program& debug_build;  // the same kernel with its debug information
  const sim::Memory& memory;
  const sim::Launch& launch;
  const sim::Ending& ending;

  // `access_size` stands in for an element size that is not known.
  [[nodiscard]] Element element(sim::Address address, unsigned access_size) const;

  // For `sim::Origin::Kind::local`. Empty if it has no name.
  [[nodiscard]] std::string local_element(std::uint64_t where) const;

  // The struct of a thread's own that the line declares, if any.
  [[nodiscard]] const ptx::SourceVariable* struct_declared_on(sim::Line line) const;

  // Whether the line has a volatile access.
  [[nodiscard]] bool is_volatile(sim::Line line) const;

  [[nodiscard]] SourceLine line(sim::Line line) const;
  [[nodiscard]] Site site(sim::Line line, sim::Thread thread,
                          std::optional<sim::Action> action = {}) const;
  [[nodiscard]] Site site(const sim::Party& party) const;
};

// Rounds down, so that the bytes before an array are its element -1.
constexpr std::int64_t floor_divide(std::int64_t a, std::int64_t b) {
  return a / b - (a % b < 0 ? 1 : 0);
}

}  // namespace clinic::check
