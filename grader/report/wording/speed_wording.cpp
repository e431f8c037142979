#include "report/wording/speed_wording.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "cost/h100.hpp"
#include "support/text.hpp"

namespace clinic::report {
namespace {

using cost::Cause;
using cost::Tally;

double quotient(double amount, double count) { return count > 0 ? amount / count : 0; }
std::string percent_text(double share) { return fmt::format("{:.0f}%", 100 * share); }

// "4", "4.5"
std::string tenths_text(double value) {
  return value >= 100 ? amount_text(value) : fmt::format("{}", std::round(10 * value) / 10);
}

std::string bytes_text(double bytes) {
  if (bytes < 1e4) return support::counted(std::llround(bytes), "byte");
  return bytes < 1e6 ? fmt::format("{:.0f} KB", bytes / 1e3)
                     : fmt::format("{:.1f} MB", bytes / 1e6);
}

double idle_share(const Tally& counts) {
  return quotient(counts.idle_lanes, counts.instructions * sim::kWarpSize);
}

// The figures that the sentences below can name.
std::string filled(std::string_view text, const cost::Bottleneck& bottleneck) {
  static const cost::KernelProfile no_kernel;
  static const cost::LineProfile no_line;
  static const cost::HostCost no_calls;
  const auto& kernel = bottleneck.kernel != nullptr ? *bottleneck.kernel : no_kernel;
  const auto& line = bottleneck.line != nullptr ? *bottleneck.line : no_line;
  const auto& calls = bottleneck.calls != nullptr ? *bottleneck.calls : no_calls;
  const Tally& all = kernel.counts;
  const Tally& own = line.counts;
  const int number = bottleneck.place().number;
  std::uint64_t launches = kernel.launches;
  double of_kind = 0;
  if (bottleneck.whole != nullptr) {
    launches = 0;
    for (const cost::KernelProfile& one : bottleneck.whole->kernels) launches += one.launches;
    for (const cost::HostCost& one : bottleneck.whole->host)
      of_kind += one.kind == calls.kind ? one.microseconds : 0;
  }
  std::string result(text);
  for (const auto& [name, value] : std::initializer_list<std::pair<const char*, std::string>>{
           {"{line}", number == 0 ? "a line of a header" : fmt::format("line {}", number)},
           {"{kernel}", kernel.name.empty() ? "no kernel" : kernel.name},
           {"{blocks}", support::counted(kernel.shape.grid.count(), "block")},
           {"{threads}", support::counted(kernel.shape.block.count(), "thread")},
           {"{launches}", support::counted(launches, "launch")},
           {"{occupancy}", occupancy_text(kernel)},
           {"{sectors}", tenths_text(quotient(own.sectors, own.global_requests))},
           {"{ideal}", tenths_text(quotient(own.ideal_sectors, own.global_requests))},
           {"{request}", bytes_text(quotient(own.global_bytes, own.global_requests))},
           {"{rereads}", tenths_text(quotient(all.global_bytes, all.memory_bytes))},
           {"{bytes}", bytes_text(all.memory_bytes)},
           {"{conflict}", conflict_text(line.ways)},
           {"{reuse}", tenths_text(quotient(all.flops / sim::kWarpSize, all.shared_requests))},
           {"{local}", bytes_text(static_cast<double>(kernel.resources.local_bytes))},
           {"{registers}", std::to_string(kernel.resources.registers)},
           {"{contended}", amount_text(own.contended_atomics)},
           {"{space}", own.atomics > 0 && line.loads[cost::Unit::queue] == 0 ? "shared" : "global"},
           {"{idle}", percent_text(idle_share(all))},
           {"{instructions}", amount_text(all.instructions)},
           {"{calls}", calls.calls <= 1 ? "once" : support::counted(calls.calls, "time")},
           {"{copied}", bytes_text(static_cast<double>(calls.bytes))},
           {"{all}", duration_text(of_kind)},
           {"{time}", duration_text(calls.microseconds)}}) {
    result = support::replaced(result, name, value);
  }
  return result;
}

struct Sentences {
  const char* name;
  const char* diagnosis;
  const char* advice;
};

Sentences sentences_for(Cause cause) {
  switch (cause) {
    case Cause::few_blocks:
      return {"few-blocks",
              "Most of the GPU is idle: {kernel} has {blocks} for 132 multiprocessors, and {line} "
              "takes longest.",
              "Split the work among a few hundred blocks or more. Combine their results with "
              "atomics, or in a second launch."};
    case Cause::few_warps:
      return {
          "few-warps",
          "Too few warps hide the wait on {line}: {kernel} has only {blocks} of {threads}.",
          "Launch more threads, with less for each to do, as with smaller tiles. If the launch "
          "is fixed, give each thread several pieces of work that do not depend on each other."};
    case Cause::few_threads:
      return {"few-threads", "All of {kernel} is left to {threads}, and {line} takes longest.",
              "Share the work among a whole block of threads, or many blocks."};
    case Cause::single_file:
      return {
          "single-file", "Blocks go in single file: on {line} each waits for the one before it.",
          "Let each block leave its result without waiting, and combine the results afterwards."};
    case Cause::warp_calls:
      return {"warp-calls",
              "Shuffles, fences or reads of constant memory set the pace, most of all on {line}.",
              "Make fewer: work in registers first, and exchange once. Lanes that read constant "
              "memory should read the same place."};
    case Cause::other_calls:
      return {"other-calls", "The host calls CUDA {calls} on {line}, which takes about {time}.",
              "Make that call once, or not at all."};
    case Cause::small_blocks:
      return {"block-starts",
              "Starting blocks sets the pace: {kernel} has {blocks} of {threads}, and each does "
              "little.",
              "Give each block more to do: 256 threads or more, and several elements for each."};
    case Cause::uneven_blocks:
      return {"uneven-blocks",
              "A few blocks of {kernel} run long after the others have ended, mostly on {line}.",
              "Share their work out among all the blocks."};
    case Cause::occupancy:
      return {"occupancy", "Too few warps hide the wait on {line}: {kernel} has {occupancy}.",
              "Let more warps fit on a multiprocessor, or have each thread start several loads "
              "before it uses the first."};
    case Cause::narrow_loads:
      return {"narrow-loads",
              "Too few bytes are on their way at once: on {line} a warp asks for {request}, and "
              "then waits.",
              "Move 16 bytes with each access, as a float4 or uint4 does, or start several loads "
              "before you use the first, as an unrolled loop can."};
    case Cause::dependent_chain:
      return {"latency", "Warps mostly wait for their own earlier results, longest on {line}.",
              "Give each thread several pieces of work that do not depend on each other, and pass "
              "fewer barriers."};
    case Cause::scattered:
      return {"uncoalesced",
              "Global memory is used wastefully: a request on {line} touches {sectors} sectors, "
              "where {ideal} would do.",
              "Have neighbouring threads use neighbouring elements, if need be by way of shared "
              "memory. A thread that takes several neighbours should move them as one float4 or "
              "uint4."};
    case Cause::rereading:
      return {"rereading",
              "The same data is fetched again and again: threads ask global memory for each byte "
              "{rereads} times, most of all on {line}.",
              "Fetch a tile once into shared memory, and let each value that a thread loads serve "
              "several outputs."};
    case Cause::bandwidth:
      return {"bandwidth",
              "Memory's bandwidth sets the pace: {kernel} moves {bytes}, most of it on {line}.",
              "Only fewer bytes will help: use narrower types, or join this kernel with the one "
              "before or after it."};
    case Cause::bank_conflicts:
      return {"bank-conflicts", "Lanes queue for shared memory: there is {conflict} on {line}.",
              "Have a warp's lanes use different banks: pad the array's rows, or let neighbouring "
              "lanes take neighbouring words."};
    case Cause::unstaged_tiles:
      return {
          "unstaged-tiles",
          "The tensor cores wait for global memory: warps ask it for each byte {rereads} times, "
          "most of all on {line}.",
          "Have the block copy large tiles to shared memory, 16 bytes at a time, and give each "
          "warp several fragments of sums."};
    case Cause::tile_conflicts:
      return {
          "bank-conflicts", "Lanes queue for shared memory: there is {conflict} on {line}.",
          "Make the rows of a tile for the tensor cores an odd multiple of 16 bytes long, as by "
          "8 more halves. That spreads them over the banks and keeps them aligned."};
    case Cause::shared_traffic:
      return {"shared-memory",
              "Shared memory sets the pace, most of all on {line}: a thread does {reuse} "
              "floating-point operations for each access to it.",
              "Use each loaded value more often: give a thread more outputs to keep in registers, "
              "such as 8 rows by 4 columns. Once it has those, fill the tiles 16 bytes at a time."};
    case Cause::local_memory:
      return {"local-memory",
              "An array of each thread's own is in local memory ({local}), and {line} goes there "
              "for it.",
              "Index it only by constants, in loops that unroll, so that it can live in registers. "
              "Or move it to shared memory."};
    case Cause::spills:
      return {"spills",
              "Registers spill to local memory: {kernel} needs more than its {registers}.",
              "Keep fewer values in each thread at once, or loosen __launch_bounds__."};
    case Cause::contention:
      return {"contention",
              "Atomics queue for the same few addresses of {space} memory: {contended} of them on "
              "{line}.",
              "Sum within each thread, then each warp, then each block, and make one atomic for "
              "the block's sum."};
    case Cause::atomics:
      return {"atomics", "The sheer number of atomics sets the pace, most of all on {line}.",
              "Make fewer: sum in registers or in shared memory first."};
    case Cause::barriers:
      return {"barriers", "Barriers set the pace, most of all on {line}.",
              "Pass fewer: do more between them, and use shuffles within a warp."};
    case Cause::serial_calls:
      return {"serial-calls", "Threads take turns in printf or malloc, on {line}.",
              "Take the call out of the kernel."};
    case Cause::idle_lanes:
      return {"idle-lanes", "Warps run with {idle} of their lanes idle, longest on {line}.",
              "Give the lanes of a warp the same branch and the same number of turns, and make "
              "blocks a multiple of 32 threads."};
    case Cause::doubles:
      return {"double-precision",
              "Arithmetic in double precision sets the pace, most of all on {line}.",
              "Use float where it will do. Write 1.0f and sqrtf, since 1.0 and sqrt are double."};
    case Cause::tensor_cores:
      return {"tensor-cores", "The tensor cores set the pace, most of all on {line}.",
              "Overlap the loads that remain with them. Beyond that, only narrower types or fewer "
              "products will help."};
    case Cause::special_functions:
      return {"special-functions",
              "Divisions, roots, conversions and the like set the pace, most of all on {line}.",
              "Take them out of loops, keep to one type of number, multiply by a reciprocal, or "
              "use __expf and its kin where "
              "their error will do."};
    case Cause::instructions:
      return {"instructions",
              "Instructions set the pace: warps issue {instructions}, and {line} has the most to "
              "spare.",
              "Spend fewer on indices, guards and copies: unroll the loop, make sizes constants, "
              "join passes over the same values, and move 16 bytes at a time."};
    case Cause::arithmetic:
      return {"arithmetic", "Arithmetic sets the pace, on {line}, and little else is in its way.",
              "Overlap the loads that remain with it. Beyond that, only less arithmetic or the "
              "tensor cores will help."};
    case Cause::launches:
      return {"launches", "Launching costs as much as the work: {launches}, at 3 µs a launch.",
              "Do more in each launch: join small kernels into one, also from one turn of a loop "
              "to the next."};
    case Cause::waits:
      return {"waits",
              "The host waits for the device {calls} on {line}, and the GPU stands idle for about "
              "{time}.",
              "Leave the value on the device, where the next kernel can read it, and wait once at "
              "the end."};
    case Cause::transfers:
      return {"transfers",
              "{copied} cross between the host and the device on {line}, which takes about {time}.",
              "Keep the data on the device, and let kernels do the work."};
    case Cause::device_copies:
      return {"device-copies",
              "The device copies or fills memory {calls} on {line}, which takes about {time}.",
              "Swap pointers rather than copy, and let a kernel clear what it is about to use."};
    case Cause::allocations: break;
  }
  return {"allocations", "Allocating and freeing memory takes about {all}, most of it on {line}.",
          "Use memory that is there already, such as a parameter's or a __device__ variable."};
}

}  // namespace

SpeedWording wording_of(const cost::Bottleneck& bottleneck) {
  const auto [name, diagnosis, advice] = sentences_for(bottleneck.cause);
  return {name, filled(diagnosis, bottleneck), advice};
}

std::vector<std::string> remarks_on(const cost::LineProfile& line) {
  const Tally& counts = line.counts;
  std::vector<std::string> remarks;
  if (counts.global_requests > 0) {
    const std::string sectors = tenths_text(counts.sectors / counts.global_requests);
    remarks.push_back(fmt::format("{} sector{} a request (ideal {})", sectors,
                                  sectors == "1" ? "" : "s",
                                  tenths_text(counts.ideal_sectors / counts.global_requests)));
  }
  if (counts.shared_requests > 0) {
    remarks.push_back(line.ways > 1 ? fmt::format("{}-way conflict", line.ways)
                                    : "no bank conflict");
  }
  if (counts.atomics > 0) {
    remarks.push_back(fmt::format("{} of {} atomics contended",
                                  percent_text(counts.contended_atomics / counts.atomics),
                                  amount_text(counts.atomics)));
  }
  if (counts.local_requests > 0)
    remarks.emplace_back(line.line.number == 0 ? "spills" : "local memory");
  if (idle_share(counts) >= 0.1)
    remarks.push_back(percent_text(idle_share(counts)) + " of lanes idle");
  return remarks;
}

std::string occupancy_text(const cost::KernelProfile& kernel) {
  constexpr std::array kLimits{"", ", limited by registers", ", limited by shared memory",
                               ", limited by small blocks", ", limited by the size of a block"};
  const cost::Occupancy& occupancy = kernel.occupancy;
  const double room = cost::h100::kMultiprocessors * static_cast<double>(occupancy.blocks);
  const double filled = quotient(static_cast<double>(kernel.shape.grid.count()), room);
  const char* limit = kLimits.at(static_cast<std::size_t>(occupancy.limit));
  if (filled >= 0.995) return fmt::format("{} occupancy{}", percent_text(occupancy.share), limit);
  return fmt::format("{:.2g}% occupancy (a larger grid could have {}{})",
                     100 * filled * occupancy.share, percent_text(occupancy.share), limit);
}

std::string conflict_text(unsigned ways) {
  return fmt::format("{} {}-way conflict", ways == 8 || ways == 11 || ways == 18 ? "an" : "a",
                     ways);
}

std::string times_text(double times) { return fmt::format("{:.{}f}", times, times < 10 ? 2 : 0); }

std::string duration_text(double microseconds) {
  if (microseconds < 1000) return fmt::format("{:.1f} µs", microseconds);
  return microseconds < 1e6 ? fmt::format("{:.2f} ms", microseconds / 1000)
                            : fmt::format("{:.2f} s", microseconds / 1e6);
}

std::string amount_text(double amount) {
  if (amount < 1e6) return support::with_commas(std::llround(amount));
  return amount < 1e9 ? fmt::format("{:.1f} million", amount / 1e6)
                      : fmt::format("{:.1f} billion", amount / 1e9);
}

}  // namespace clinic::report
