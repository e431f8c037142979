#include "engine/conformance/answers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <stdexcept>

#include "engine/single_launch.hpp"
#include "report/wording/wording.hpp"
#include "support/parallel.hpp"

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

std::string messages_of(const std::vector<check::Finding>& findings) {
  std::string text;
  for (const check::Finding& finding : findings) {
    text += fmt::format("\nline {}: {}", finding.line().value_or(0), report::message_of(finding));
  }
  return text;
}

std::string source_of(const Suite& suite, std::span<const Probe> probes) {
  std::string text = suite.prelude + std::string(kPrelude);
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

Launch launch_of(const Probe& probe, std::size_t which) {
  const Words unset(probe.shape.threads() * kResultsEach, 0xdeadbeefdeadbeef);
  Launch launch{.shape = probe.shape};
  launch.buffers.push_back(Buffer::of("in", Buffer::Role::input, draw_operands(probe)));
  launch.buffers.push_back(Buffer::of("out", Buffer::Role::output, unset));
  launch.arguments = {{.name = "in", .buffer = 0},
                      {.name = "out", .buffer = 1},
                      {.name = "which", .element = Element::of<int>(), .bits = which}};
  return launch;
}

// Every probe is a right program, so any finding is a problem.
Answer answer_in(const Outcome& outcome) {
  if (outcome.status != Outcome::Status::finished || !outcome.findings.empty()) {
    return {.problem =
                "it did not run cleanly: " + outcome.problem + messages_of(outcome.findings)};
  }
  Words results(outcome.buffers[1].size() / sizeof(Word));
  std::memcpy(results.data(), outcome.buffers[1].data(), outcome.buffers[1].size());
  return {.words = std::move(results)};
}

// Compiles the probes in batches. `load` turns a batch's build into a function that runs a launch.
template <class Load>
std::vector<Answer> ask(const Suite& suite, compile::Compiler& compiler, compile::Form form,
                        int arch, Load load) {
  std::vector<Answer> answers(suite.probes.size());
  const std::size_t batches = (answers.size() + suite.batch_size - 1) / suite.batch_size;
  support::parallel_for(batches, support::usable_cores(), [&](std::size_t batch) {
    const std::size_t first = batch * suite.batch_size;
    const auto probes =
        std::span(suite.probes).subspan(first, std::min(suite.batch_size, answers.size() - first));
    const compile::Build build = compiler.build({suite.name + ".cu", source_of(suite, probes)},
                                                {"probe", kParameters}, form, arch);
    if (build.status != compile::Build::Status::built) {
      throw std::runtime_error(fmt::format("the probes from {} on do not compile: {}{}",
                                           probes.front().name, build.problem,
                                           messages_of(build.errors)));
    }
    const auto run = load(build);
    for (std::size_t i = 0; i < probes.size(); ++i) {
      answers[first + i] = answer_in(run(launch_of(probes[i], i), i));
    }
  });
  return answers;
}

}  // namespace

std::string unfitness(compile::Compiler& compiler, Gpus& gpus) {
  if (!compiler.toolchain().problem.empty()) return compiler.toolchain().problem;
  const GpuSurvey& survey = gpus.survey();
  if (survey.gpus.empty()) return survey.problem;
  if (survey.gpus.front().arch < sim::kTarget.arch) {
    return survey.gpus.front().name + " lacks some instructions of sm_80. Use a newer GPU.";
  }
  return obstacle(survey, compiler.toolchain().cuda_version);
}

std::vector<Answer> ask_simulator(const Suite& suite, compile::Compiler& compiler,
                                  compile::Form form) {
  const auto load = [](const compile::Build& build) {
    // No answer may depend on the simulator's schedule, so the probes of a batch each get another.
    return [kernel = Kernel(build, {})](const Launch& launch, std::size_t probe) {
      return simulate(kernel, launch, {.schedule = probe});
    };
  };
  return ask(suite, compiler, form, sim::kTarget.arch, load);
}

std::vector<Answer> ask_gpu(const Suite& suite, compile::Compiler& compiler, Gpus& gpus) {
  const int arch = gpus.survey().gpus.at(0).arch;
  return ask(
      suite, compiler, compile::Form::optimised_cubin, arch, [&](const compile::Build& build) {
        LoadedGpuKernel loaded = gpus.load(build.cubin, build.kernel_name);
        if (!loaded.kernel) throw std::runtime_error(loaded.problem);
        return [kernel = std::move(loaded.kernel)](const Launch& launch, std::size_t /*probe*/) {
          return kernel->run(launch);
        };
      });
}

}  // namespace clinic::engine::conformance
