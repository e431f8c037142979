// A GPU's answers to one suite, in a form small enough to keep.
#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <string>

#include "engine/conformance/probe.hpp"

namespace clinic::engine::conformance {

class Golden {
 public:
  // `origin` names the GPU and the compiler.
  explicit Golden(std::string origin) : origin_(std::move(origin)) {}

  // Throws `UserError` for text of another format.
  static Golden parse(std::string_view text);
  [[nodiscard]] std::string text() const;

  // For an exact probe this keeps a digest, and for any other the first threads' results.
  void keep(const Probe& probe, std::span<const Word> answer);

  // Empty if the simulator's answer agrees with the one kept.
  [[nodiscard]] std::string objection(const Probe& probe, const Answer& simulated) const;

  [[nodiscard]] std::size_t size() const { return entries_.size(); }

 private:
  std::string origin_;
  std::map<std::string, Words> entries_;
};

// Relative to the checkout.
std::filesystem::path golden_path(const Suite& suite);

}  // namespace clinic::engine::conformance
