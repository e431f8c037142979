#include "engine/conformance/batch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <stdexcept>

#include "engine/conformance/operands.hpp"
#include "report/wording/wording.hpp"

namespace clinic::engine::conformance {
namespace {

constexpr const char* kParameters =
    "const unsigned long long* in, unsigned long long* out, int which";

constexpr std::string_view kPrelude = R"(
using Word = unsigned long long;
struct __align__(16) Cell { Word low, high; };
__shared__ Cell shared_cells[256];

__device__ unsigned block_size() { return blockDim.x * blockDim.y * blockDim.z; }
__device__ unsigned thread_rank() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}
template <class T> __device__ T from_bits(Word bits) {
  T value;
  memcpy(&value, &bits, sizeof value);
  return value;
}
template <class T> __device__ Word bits_of(T value) {
  Word bits = 0;
  memcpy(&bits, &value, sizeof value);
  return bits;
}
)";

Buffer buffer_of(std::string name, Buffer::Role role, const Words& words) {
  const auto bytes = std::as_bytes(std::span(words));
  return {.name = std::move(name),
          .element = Element::of<Word>(),
          .role = role,
          .bytes = {bytes.begin(), bytes.end()}};
}

std::string messages_of(const std::vector<check::Finding>& findings) {
  std::string text;
  for (const check::Finding& finding : findings) {
    text += fmt::format("\nline {}: {}", finding.line().value_or(0), report::message_of(finding));
  }
  return text;
}

}  // namespace

std::string Batch::source() const {
  std::string text = suite->prelude + std::string(kPrelude);
  std::string cases;
  for (std::size_t i = 0; i < probes.size(); ++i) {
    text += fmt::format(
        "\n// {}\n{}__device__ __noinline__ void probe_{}(Word a, Word b, Word c, Word d, Word* "
        "out) {{\n  {}\n}}\n",
        probes[i].name, probes[i].definitions, i, probes[i].body);
    cases += fmt::format("    case {0}: return probe_{0}(in[0], in[1], in[2], in[3], out);\n", i);
  }
  return text + fmt::format(R"(
__global__ void probe({}) {{
  const unsigned block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  const unsigned thread = block * block_size() + thread_rank();
  in += {} * thread;
  out += {} * thread;
  switch (which) {{
{}  }}
}}
)",
                            kParameters, kOperandsEach, kResultsEach, cases);
}

compile::Build Batch::build(compile::Compiler& compiler, compile::Form form, int arch) const {
  compile::Build built =
      compiler.build({suite->name + ".cu", source()}, {"probe", kParameters}, form, arch);
  if (built.status == compile::Build::Status::built) return built;
  throw std::runtime_error(fmt::format("the probes from {} on do not compile: {}{}",
                                       probes.front().name, built.problem,
                                       messages_of(built.errors)));
}

Answer Batch::run(std::size_t probe, const std::function<Outcome(const Launch&)>& on_device) const {
  Words results(probes[probe].shape.threads() * kResultsEach, 0xdeadbeefdeadbeef);
  Launch launch{.shape = probes[probe].shape};
  launch.buffers.push_back(buffer_of("in", Buffer::Role::input, draw_operands(probes[probe])));
  launch.buffers.push_back(buffer_of("out", Buffer::Role::output, results));
  launch.arguments = {{.name = "in", .buffer = 0},
                      {.name = "out", .buffer = 1},
                      {.name = "which", .element = Element::of<int>(), .bits = probe}};
  const Outcome outcome = on_device(launch);
  if (outcome.status != Outcome::Status::finished || !outcome.findings.empty()) {
    return {.problem =
                "it did not run cleanly: " + outcome.problem + messages_of(outcome.findings)};
  }
  std::memcpy(results.data(), outcome.buffers[1].data(), outcome.buffers[1].size());
  return {.words = std::move(results)};
}

std::vector<Batch> batches_of(const Suite& suite) {
  std::vector<Batch> batches;
  for (std::span rest(suite.probes); !rest.empty();) {
    const std::size_t count = std::min(suite.batch_size, rest.size());
    batches.push_back({&suite, rest.first(count)});
    rest = rest.subspan(count);
  }
  return batches;
}

}  // namespace clinic::engine::conformance
