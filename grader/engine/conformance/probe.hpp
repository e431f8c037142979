// A probe is a little device code that both devices must answer alike.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "sim/alu/modifiers.hpp"
#include "sim/shape.hpp"

namespace clinic::engine::conformance {

using Word = std::uint64_t;
using Words = std::vector<Word>;
using sim::alu::Scalar;

// Words for each thread, used or not.
inline constexpr std::size_t kOperandsEach = 4;
inline constexpr std::size_t kResultsEach = 2;

// PTX has no 8-bit registers. A wider one shows how an instruction extends its result, and that it
// ignores the bits above its operand.
constexpr unsigned register_width(Scalar type) { return width(type) == 8 ? 32 : width(type); }

struct Operand {
  enum class Draw : std::uint8_t {
    any,
    small,      // shift counts, bit places, lanes and orders
    clustered,  // neighbours often agree, as votes and matches need
  };
  Scalar type = Scalar::none;
  Draw draw = Draw::any;
};

// Two results agree if they are within any one of these of each other.
struct Tolerance {
  double ulps = 0;
  double relative = 0;
  double absolute = 0;

  [[nodiscard]] bool exact() const { return ulps == 0 && relative == 0 && absolute == 0; }
};

struct Rule {
  Tolerance tolerance;
  bool any_nan = false;  // one NaN is as good as another; always so where there is a tolerance
  // A finite first operand of greater magnitude has no stated result, and is not drawn.
  double largest = std::numeric_limits<double>::infinity();
};

struct Probe {
  std::string name;  // unique in its suite
  // Statements that each thread runs. They see its operands `a`, `b`, `c` and `d`, and store its
  // results in `out[0]` and `out[1]`, all of type `Word`. See answers.cpp for what else they may
  // use.
  std::string body;
  std::string definitions;  // that the body needs
  std::vector<Operand> operands;
  std::vector<Scalar> results;
  Rule rule;
  sim::Shape shape{16, 256};
};

// kOperandsEach words for each thread. Every other thread gets a pair of edge values, until all
// pairs are used; the rest are random. They depend on the probe's name and types alone, and are
// built from bits so that every machine draws the same.
Words draw_operands(const Probe& probe);

struct Answer {
  Words words;          // kResultsEach for each thread
  std::string problem;  // why there are none
};

struct Suite {
  std::string name;
  std::string prelude;
  std::size_t batch_size = 1;  // probes compiled together
  std::vector<Probe> probes;
};

Suite integer_forms();
Suite floating_forms();
Suite comparison_forms();
Suite conversion_forms();
Suite memory_forms();
Suite warp_forms();
Suite matrix_forms();
Suite asynchronous_forms();
Suite maths_calls();
Suite intrinsic_calls();
Suite collective_calls();
Suite language_calls();
Suite random_kernels();

inline constexpr std::array kSuites{
    integer_forms,    floating_forms, comparison_forms,   conversion_forms, memory_forms,
    warp_forms,       matrix_forms,   asynchronous_forms, maths_calls,      intrinsic_calls,
    collective_calls, language_calls, random_kernels,
};

}  // namespace clinic::engine::conformance
