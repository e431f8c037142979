#include "device/gpu/faults.hpp"

#include <cuda.h>
#include <fmt/core.h>

#include <charconv>

#include "compile/job.hpp"
#include "device/gpu/image.hpp"
#include "device/gpu/staging.hpp"
#include "support/text.hpp"

namespace clinic::device::gpu {
namespace {

using check::Finding;
using check::Kind;
using support::between;
using support::with_commas;

Outcome stopped_by(Finding finding) {
  return {.status = Outcome::Status::stopped, .findings = {std::move(finding)}};
}

Outcome cannot_start(std::string title, std::string explanation) {
  return stopped_by({.kind = Kind::wrong_result,
                     .title = std::move(title),
                     .explanation = std::move(explanation),
                     .gpu_only = true});
}

Outcome block_too_large(std::int64_t threads, const Needs& needs) {
  // Registers are handed out eight a thread, to four warps at a time.
  if (std::cmp_less_equal(round_up(needs.registers, 8) * round_up(threads, 128),
                          needs.registers_available)) {
    return cannot_start(
        "the block is larger than __launch_bounds__ allows",
        fmt::format("The kernel promises blocks of at most {} threads, and this one has {}, so the "
                    "GPU does not start it.",
                    needs.most_threads, threads));
  }
  return cannot_start(
      fmt::format("too many registers for a block of {} threads", threads),
      fmt::format("Each thread takes {} registers and a block has {}, so the GPU starts no block "
                  "of more than {} threads.\nKeep fewer values at once, or put "
                  "__launch_bounds__(1024) before the kernel's name.",
                  needs.registers, with_commas(needs.registers_available), needs.most_threads));
}

// kernel.cu:5: void f(int *): block: [0,0,0], thread: [3,0,0] Assertion `i < n` failed.
Finding failed_assertion(std::string_view said) {
  Finding finding{Kind::wrong_result, "an assert failed on the GPU"};
  said = said.substr(0, said.find('\n'));
  const std::string_view condition = between(said, "Assertion `", "` failed");
  if (condition.empty()) return finding;
  finding.explanation = support::printable(fmt::format("{} is false in thread ({}) of block ({}).",
                                                       condition, between(said, "thread: [", "]"),
                                                       between(said, "block: [", "]")));
  const std::string_view number = between(said, ":", ":");
  int line = 0;
  std::from_chars(number.data(), number.data() + number.size(), line);
  if (line > 0 && compile::kStudentFileInPtx.ends_with(said.substr(0, said.find(':')))) {
    finding.line = line;
    finding.file = compile::kStudentFileInPtx;
  }
  return finding;
}

std::optional<Finding> finding_of(const Reply& reply) {
  switch (reply.error) {
    case CUDA_ERROR_ILLEGAL_ADDRESS:
      return Finding{Kind::out_of_bounds, "illegal address on the GPU",
                     "The kernel read or wrote far outside its buffers or its shared arrays, and "
                     "the GPU stopped it."};
    case CUDA_ERROR_MISALIGNED_ADDRESS:
      return Finding{Kind::out_of_bounds, "misaligned address on the GPU",
                     "An access of 2, 4, 8 or 16 bytes must start at a multiple of its size."};
    case CUDA_ERROR_INVALID_ADDRESS_SPACE:
      return Finding{Kind::out_of_bounds, "address in the wrong kind of memory",
                     "The GPU stopped the kernel. An atomic on a thread's own variable does this."};
    case CUDA_ERROR_HARDWARE_STACK_ERROR:
    case CUDA_ERROR_INVALID_PC:
      return Finding{Kind::out_of_bounds, "a thread's stack was overrun on the GPU",
                     "Look for deep recursion, or a write past the end of a local array."};
    case CUDA_ERROR_ASSERT: return failed_assertion(reply.said);
    case CUDA_ERROR_ILLEGAL_INSTRUCTION:
    case CUDA_ERROR_LAUNCH_FAILED:
      return Finding{Kind::wrong_result, "the kernel trapped on the GPU",
                     "It called __trap(), or did what the GPU forbids, such as a *_sync call whose "
                     "mask leaves out the caller."};
    default: return std::nullopt;
  }
}

}  // namespace

std::optional<Outcome> refusal_of(const Launch& launch, const Needs& needs) {
  if (image_size(launch) > Staging::kCapacity) {
    return Outcome{.problem = "the launch's buffers take more than the 1 GB that a GPU is given"};
  }
  const std::int64_t dynamic = launch.dynamic_shared;
  if (dynamic > needs.shared_available) {
    return Outcome{
        .problem = fmt::format("the launch needs {} bytes of shared memory, and this GPU has {}",
                               with_commas(dynamic), with_commas(needs.shared_available))};
  }
  if (needs.static_shared + dynamic > needs.shared_available) {
    return cannot_start(
        "too much shared memory for this GPU",
        fmt::format("The __shared__ arrays take {} bytes and the launch gives {} more, but a block "
                    "has {}.",
                    with_commas(needs.static_shared), with_commas(dynamic),
                    with_commas(needs.shared_available)));
  }
  const std::int64_t threads = launch.shape.block.count();
  if (threads > needs.most_threads) return block_too_large(threads, needs);
  return std::nullopt;
}

Outcome outcome_of_error(const Reply& reply) {
  Outcome outcome;
  if (std::optional<Finding> finding = finding_of(reply)) {
    outcome = stopped_by(std::move(*finding));
  } else {
    outcome.problem = reply.problem;
    // Ours, or that of a GPU which also drives a screen.
    if (reply.error == CUDA_ERROR_LAUNCH_TIMEOUT) outcome.status = Outcome::Status::overdue;
  }
  if (!reply.traces.empty()) outcome.printed = reply.traces.back().printed;
  return outcome;
}

}  // namespace clinic::device::gpu
