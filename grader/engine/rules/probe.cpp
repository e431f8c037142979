#include "engine/rules/probe.hpp"

#include <doctest/doctest.h>
#include <fmt/core.h>

#include <cstring>
#include <numeric>

#include "compile/compiler.hpp"

namespace clinic::engine {
namespace {

constexpr std::size_t kElements = 64;

std::vector<int> ints_of(const Bytes& bytes) {
  std::vector<int> values(kElements);
  std::memcpy(values.data(), bytes.data(), bytes.size());
  return values;
}

Probed launch(const Kernel& kernel, const Probe& probe, const LaunchOptions& options) {
  std::vector<int> counting(kElements);
  std::iota(counting.begin(), counting.end(), 0);
  const Launch launch{probe.shape,
                      probe.dynamic_shared,
                      {Buffer::of("out", Buffer::Role::output, std::vector(kElements, -1)),
                       Buffer::of("in", Buffer::Role::input, counting),
                       Buffer::of("data", Buffer::Role::inout, std::vector(kElements, 0))},
                      {{"out", 0}, {"in", 1}, {"data", 2}}};
  return {simulate(kernel, launch, options)};
}

}  // namespace

Kernel build(const Probe& probe) {
  static compile::Compiler compiler;
  const compile::Signature signature{"probe", "int* out, const int* in, int* data"};
  const std::string text = fmt::format(
      "#line 1000\n{}\n__global__ void probe({}) {{\nconst int t = threadIdx.x, b = blockIdx.x;\n"
      "#line 1\n{}\n}}\n",
      probe.prelude, signature.parameters, probe.body);
  const compile::Build built =
      compiler.build({"probe.cu", text}, signature, compile::Form::debug_ptx);
  INFO((built.errors.empty() ? built.problem : report::message_of(built.errors.front())));
  REQUIRE(built.status == compile::Build::Status::built);
  return {built, {}};
}

std::vector<int> Probed::out() const { return ints_of(buffers.at(0)); }
std::vector<int> Probed::data() const { return ints_of(buffers.at(2)); }

std::string Probed::verdict() const {
  std::string text = problem;
  for (const check::Finding& finding : findings) {
    text += fmt::format("{}@{}: {}\n", name_of(finding.kind), finding.line().value_or(0),
                        report::message_of(finding));
  }
  return text;
}

Probed run(const Probe& probe, const LaunchOptions& options) {
  return launch(build(probe), probe, options);
}

void expect_clean(const Probe& probe) {
  const Kernel kernel = build(probe);
  for (std::uint64_t schedule = 0; schedule < 4; ++schedule) {
    const Probed probed = launch(kernel, probe, {.schedule = schedule});
    INFO(probe.body, "\n", probed.verdict());
    CHECK(probed.verdict().empty());
    CHECK(probed.status == Outcome::Status::finished);
  }
}

void expect_finding(const Probe& probe, const std::vector<std::string>& parts) {
  const Kernel kernel = build(probe);
  const Probed first = launch(kernel, probe, {});
  const std::string verdict = first.verdict();
  INFO(probe.body, "\n", verdict);
  REQUIRE(first.findings.size() == 1);
  for (const std::string& part : parts)
    CHECK_MESSAGE(verdict.find(part) != std::string::npos, part);
  for (std::uint64_t schedule = 1; schedule < 3; ++schedule) {
    const Probed other = launch(kernel, probe, {.schedule = schedule});
    REQUIRE_FALSE(other.findings.empty());
    CHECK(other.findings.front().kind == first.findings.front().kind);
  }
}

}  // namespace clinic::engine
