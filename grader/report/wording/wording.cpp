#include "report/wording/wording.hpp"

#include <fmt/core.h>

#include <array>
#include <span>

#include "support/text.hpp"

namespace clinic::report {
namespace {

using check::Fault;
using check::Finding;
using check::Use;

// {0} to {5} stand for the finding's details.
// `kernel_wording` and `stream_wording` have the faults that are left out here.
std::optional<Wording> pattern_of(Fault fault) {
  const char* invalid = "the launch of {kernel} is invalid, so it never runs";
  const char* overrun = "{0} has {1}, and on the GPU the kernel wrote {2}.";
  const std::string direction =
      "It says {1}, but the destination, which comes first, is {2} and the source is {3}.";
  switch (fault) {
    case Fault::quoted: return {{"{0}", "{1}"}};

    case Fault::bad_dimension: return {{invalid, "{2} is {0}, and must be from 1 to {1}."}};
    case Fault::too_many_threads:
      return {{invalid, "A block has {0} threads, and a GPU allows at most {1}."}};
    case Fault::over_launch_bounds:
      return {{"the block is larger than __launch_bounds__ allows",
               "The kernel promises blocks of at most {1} threads, and this one has {0}, so a GPU "
               "does not start it."}};
    case Fault::too_many_registers:
      return {{"too many registers for a block of {0} threads",
               "Each thread takes {2} registers and a block has 65,536, so a GPU starts no block "
               "of more than {1} threads.\nKeep fewer values at once, or put "
               "__launch_bounds__(1024) before the kernel's name."}};
    case Fault::too_much_shared:
      return {{"too much shared memory for one block",
               "The launch asks for {0} bytes of dynamic shared memory, and beside the kernel's "
               "__shared__ arrays it may have {1}."}};
    case Fault::too_many_to_cooperate:
      return {{"too many blocks for a cooperative launch of {kernel}",
               "All its {0} blocks must run at once, and the GPU holds {1} of them, {2} on each "
               "multiprocessor. Size the grid with "
               "cudaOccupancyMaxActiveBlocksPerMultiprocessor(), and let each thread loop over the "
               "data."}};
    case Fault::grid_sync_in_plain_launch:
      return {{"grid.sync() needs a cooperative launch",
               "Only that is sure to run all the blocks at once. In any other launch the call is "
               "undefined, and may trap or hang. Launch {kernel} with "
               "cudaLaunchCooperativeKernel(), or split it into two launches."}};
    case Fault::constant_missing:
      return {{"there is no __constant__ variable called {0}",
               "The lab copies {1} to {0} before the launch. Declare it with __constant__, outside "
               "any function."}};
    case Fault::constant_is_const:
      return {{"{0} is declared const, so the lab cannot fill it",
               "The compiler may use a const variable's initial value in place of what is copied "
               "there. Keep __constant__, and remove const or constexpr."}};
    case Fault::constant_too_small:
      return {{"{0} is too small for the lab's values",
               "The lab copies {1} ({2}) to {0} before the launch, and it is declared with {3}."}};

    case Fault::gpu_illegal_address:
      return {{"illegal address on the GPU",
               "The kernel read or wrote far outside its buffers or its shared arrays, and the GPU "
               "stopped it."}};
    case Fault::gpu_misaligned_address:
      return {{"misaligned address on the GPU",
               "An access of 2, 4, 8 or 16 bytes must start at a multiple of its size."}};
    case Fault::gpu_wrong_address_space:
      return {{"address in the wrong kind of memory",
               "The GPU stopped the kernel. An atomic on a thread's own variable does this."}};
    case Fault::gpu_stack_overrun:
      return {{"a thread's stack was overrun on the GPU",
               "Look for deep recursion, or a write past the end of a local array."}};
    case Fault::gpu_trap:
      return {{"the kernel trapped on the GPU",
               "It called __trap(), or did what the GPU forbids, such as a *_sync call whose mask "
               "leaves out the caller."}};
    case Fault::gpu_assert:
      return {{"an assert failed on the GPU", "{0} is false in thread ({1}) of block ({2})."}};
    case Fault::gpu_wrote_before: return {{"write before the start of {0}", overrun}};
    case Fault::gpu_wrote_past: return {{"write past the end of {0}", overrun}};
    case Fault::gpu_changed_input:
      return {{"the input {0} was changed",
               "{0}[{1}] was {2}, and on the GPU the kernel left {3}. An input is read-only."}};

    case Fault::wrong_output: return {{"wrong output", "At {0}, {1}."}};
    case Fault::stale_variable:
      return {{"right only the first time: a launch leaves {0} changed",
               "A __device__ variable is given its first value when the program starts, and not at "
               "each launch. This launch is right by itself, but after another it gives: {1}.\n"
               "Keep what belongs to one launch in the kernel's arguments or in shared memory."}};
    case Fault::too_slow:
      return {{"the kernel takes far too long",
               "Its launches end, but those of the {1} check have by now run more than {0} warp "
               "instructions, which is all that a check may take."}};
    case Fault::too_much_work:
      return {
          {"right output, but one thread does far too much",
           "The busiest thread runs {0} instructions at {1}. The reference's runs about {2}, and "
           "the limit is {3}.\nThe budget: {4}"}};
    case Fault::over_limit:
      return {{"right output, but over the budget",
               "{3}{0} {1}, where the limit is {2}.\nThe budget: {4}"}};
    case Fault::not_fast_enough:
      return {
          {"not yet fast enough",
           "{2}\nTry: {3}\nThe estimate for an H100 is {0}, which is {1} times the reference's."}};
    case Fault::work_grows:
      return {{"right output, but one thread's work grows with the launch",
               "The busiest thread runs {0} instructions at {1}, and {2} at {3}. With 16 times the "
               "blocks it may grow by at most {4}.\nThe budget: {5}"}};

    case Fault::huge_allocation: return {{"{0} fails", "It asks for {1} bytes, which no GPU has."}};
    case Fault::foreign_free:
      return {{"{0} of memory that is not its own",
               "No call of CUDA's allocated what this points to."}};
    case Fault::double_free:
      return {
          {"{buffer} is freed twice", "The pointer still holds the address that it had before."}};
    case Fault::partial_free:
      return {{"{0} of a part of {buffer}",
               "It takes the very pointer that was allocated, and this one has moved."}};
    case Fault::wrong_kind_of_free: return {{"{0} of the wrong kind of memory", "This needs {1}."}};
    case Fault::no_direction:
      return {{"{0} in no direction", "Its direction is none of the cudaMemcpyKind values."}};
    case Fault::wrong_direction: return {{"{0} in the wrong direction", direction}};
    case Fault::no_device_side:
      return {{"{0} with no device memory on either side",
               direction +
                   " Pass the pointer that cudaMalloc set, and not its address. A __device__ or "
                   "__constant__ variable needs cudaMemcpyToSymbol or cudaMemcpyFromSymbol."}};
    case Fault::narrow_pitch:
      return {{"{0} of rows that are wider than their pitch",
               "A row has {2}, but the pitch of the {1} is {3}. Both count bytes."}};
    case Fault::copy_of_no_memory: return {{"{0} with {2}", "Its {1} points at no memory."}};
    case Fault::copy_after_free:
      return {{"{0} uses {buffer} after it was freed", "Its {1} is no longer there."}};
    case Fault::copy_outside:
      return {
          {"{0} runs outside {buffer}", "It covers {2} from byte {3} of its {1}, which has {4}."}};
    case Fault::copy_of_unwritten:
      return {{"{0} brings back unwritten memory",
               "Nothing has written {1} of those that it copies; the first is {2}. Device memory "
               "starts as garbage, not as zero.\nThis is harmless if the host never reads that "
               "part. If so, "
               "put // clinic: ignore on this line."}};
    case Fault::fill_of_no_memory:
      return {{"{0} of {1}",
               "It sets only memory that CUDA allocated. Pass the pointer, and not its address."}};
    case Fault::no_symbol:
      return {{"{0} is given no symbol",
               "It takes a __device__ or __constant__ variable itself: not its address, its name "
               "in quotes, one of its elements, or a pointer from cudaMalloc."}};
    case Fault::host_uses_device:
      return {{"the host uses {buffer}, which is device memory",
               "Only kernels can follow that pointer, so the program crashes. Use cudaMemcpy to "
               "read or write it, and cudaFree to free it."}};
    case Fault::host_uses_freed:
      return {{"the host uses {buffer} after it was freed",
               "With a GPU, that crashes or reads garbage."}};
    case Fault::registered_twice: return {{"{0} fails", "Some of that memory is pinned already."}};
    case Fault::not_registered:
      return {{"{0} fails", "It takes the very pointer that cudaHostRegister was given."}};
    case Fault::no_stream:
      return {{"{0} is given no stream",
               "That stream was never created, or has been destroyed. With a GPU the call fails or "
               "crashes."}};
    case Fault::call_in_host_function:
      return {{"{0} in a host function",
               "A host function or callback may make no call of CUDA's. With a GPU the call fails "
               "or hangs."}};
    case Fault::function_never_runs:
      return {{"",
               "The function that {0} queues never runs, because the program ends without waiting "
               "for its stream."}};
    case Fault::simulated_time:
      return {{"", "{0} measures the simulator, so its times say nothing of a GPU's."}};
    case Fault::count_for_bytes:
      return {{"",
               "{0} covers {1} bytes of {buffer}, which has {1} elements of {2} bytes each. Is a "
               "sizeof missing?"}};
    case Fault::bad_exit_status:
      return {{"the program exits with status {0}",
               "No kernel broke a rule, so look to what the program printed."}};
    case Fault::never_freed:
      return {{"the memory from this {0} is never freed",
               "A leak costs no points here, but a program that calls the function again and again "
               "would run out."}};
    case Fault::unwritten_output:
      return {{"{0} brings back unwritten memory",
               "Nothing has written {1} of those that it copies; the first is {2}. Device memory "
               "starts as garbage, not as zero."}};
    case Fault::no_room_in_lab:
      return {{"{0} asks for too much",
               "It asks for {1} bytes. Host code in a lab may hold {2} MB through CUDA, with its "
               "arguments. Check the size, and that a loop frees what it allocates."}};
    case Fault::too_many_calls:
      return {{"the host code makes too many calls",
               "It has made {1} calls of CUDA's in this one case. Look for a loop that never ends, "
               "or one that makes a call for each element."}};
    case Fault::too_much_device_work:
      return {{"the host code gives the device far too much to do",
               "Its launches and copies have taken more than {1} steps in this one case. Look for "
               "a loop that never ends, or a grid that is far too large."}};
    case Fault::argument_freed:
      return {{"the function frees {1}, which is its caller's",
               "Free only what the function itself allocates, and do not reset the device."}};
    case Fault::host_loop:
      return {
          {"the host code does not end",
           "It ran for {0} seconds on the CPU, and was stopped. Look for a loop whose condition "
           "never turns false."}};
    case Fault::host_flood:
      return {{"the host code prints without end", "It was stopped after {0} MB."}};
    case Fault::host_aborts:
      return {{"the host code aborts",
               "An assert failed, or nothing caught an exception. Host code in a lab has {0} MB of "
               "memory and one thread, and can open no file."}};
    case Fault::host_exits:
      return {{"the host code exits with status {0}",
               "The function must return to its caller. What it printed may say why it did not."}};
    case Fault::host_is_silent:
      return {{"the host code breaks its line to the grader",
               "It uses a file descriptor that is the CUDA runtime's."}};
    case Fault::host_wrote_outside: return {{"the host code writes outside {0}", "{0} has {1}."}};
    case Fault::host_changed_input:
      return {{"the function changes its input {0}",
               "{0}[{1}] is not what it was. Inputs are the caller's, and must stay as they are."}};
    case Fault::worked_out_on_host:
      return {{"right output, but worked out on the host",
               "The host code made up {0} bytes of what it gave to the device or left as the "
               "output, where {1} are allowed. Let kernels do the work, and the host only move the "
               "data."}};
    case Fault::crash:
      return {{"the program crashes: {0}",
               "This is in its own code on the host, and not in a kernel."}};
    default: return std::nullopt;
  }
}

Wording filled(const Wording& pattern, const Finding& finding) {
  std::vector<std::string> words = finding.details;
  words.resize(6);
  const auto fill = [&](const std::string& text) {
    return fmt::format(fmt::runtime(text), words[0], words[1], words[2], words[3], words[4],
                       words[5], fmt::arg("kernel", finding.kernel),
                       fmt::arg("buffer", finding.allocation ? finding.allocation->name : ""));
  };
  return {fill(pattern.title), fill(pattern.explanation)};
}

// What only some findings of a fault can tell.
void add_particulars(const Finding& finding, Wording& wording) {
  std::string& text = wording.explanation;
  const std::vector<std::string>& details = finding.details;
  switch (finding.fault) {
    case Fault::bad_dimension:
      if (details.at(0) == "0") text += " A division of integers rounds down.";
      return;
    case Fault::gpu_assert:
      if (details.at(0).empty()) text.clear();
      return;
    case Fault::gpu_wrote_before:
    case Fault::gpu_wrote_past:
      if (finding.count == 1) return;
      text.insert(text.size() - 1,
                  fmt::format(" and at least {} more, as far as {}",
                              support::with_commas(finding.count - 1), details.at(3)));
      return;
    case Fault::far_outside:
      text += fmt::format("\nIt lies far past the end of {}.", details.at(1));
      return;
    case Fault::null_argument:
      text += fmt::format("\nThe host passes a null pointer for {}.", details.at(1));
      return;
    case Fault::host_argument:
      wording.title = details.at(1) + " is a host pointer, which a kernel cannot use";
      text +=
          "\nA kernel reaches only what cudaMalloc and its like allocate. Copy the data there with "
          "cudaMemcpy, and pass that pointer.";
      return;
    case Fault::host_pointer:
      text +=
          "\nIt looks like a host pointer. Copying a struct or an array of pointers to the device "
          "does not copy what they point to.";
      return;
    default: return;
  }
}

std::string use_text(const Use& use, const Finding& finding) {
  const bool is_later = &use != finding.uses.data();
  const bool is_there = !is_later && use.line == finding.sites.at(0).line;
  const std::string where = is_there ? "" : on_line(use.line, finding);
  if (use.as == Use::As::copy) {
    return fmt::format("\n{}{} brings it to the host. That is harmless if the host never reads it.",
                       use.name, where);
  }
  const std::string fate = use.as == Use::As::branch    ? "decides a branch"
                           : use.as == Use::As::address ? "is used in an address"
                                                        : "ends up in " + use.name;
  return fmt::format("{} value {}{}.", is_later ? "\nIn a later launch the" : " The", fate, where);
}

// "thread (1,0,0) reaches line 4 by the call on line 9, within the call on line 20."
std::string callers_text(const Finding& finding) {
  if (finding.fault == Fault::barriers_differ || finding.fault == Fault::stack_overflow ||
      finding.kind == check::Kind::timeout)
    return "";
  const std::size_t sides = finding.kind == check::Kind::race ? 2 : 1;
  std::string text;
  for (const check::Site& site :
       std::span(finding.sites).first(std::min(sides, finding.sites.size()))) {
    if (site.callers.empty()) continue;
    text +=
        fmt::format("\n{} reaches line {}",
                    site.threads ? "thread " + sim::place_text(site.threads->first) : "The host",
                    site.line.number);
    for (const check::SourceLine& call : site.callers) {
      text += (&call == site.callers.data() ? " by the call" : ", within the call") +
              on_line(call, finding);
    }
    text += '.';
  }
  return text;
}

// A variable has no call that allocated it.
std::string allocation_text(const check::Allocation& buffer, const Finding& finding) {
  if (buffer.call.empty()) return "";
  std::string text = fmt::format(
      "\n{}{} is the {} from {}{}", buffer.name,
      buffer.kernel.empty() ? "" : fmt::format(", as {} calls it,", buffer.kernel),
      support::counted(buffer.bytes, "byte"), buffer.call, on_line(buffer.line, finding));
  if (buffer.pitch != 0) {
    text += fmt::format(", in rows of {} that start {} apart",
                        support::counted(buffer.width, "byte"), support::with_commas(buffer.pitch));
  }
  if (buffer.freed) text += ", which were freed" + on_line(*buffer.freed, finding);
  text += '.';
  for (const auto& [parameter, index] : buffer.pointers) {
    text += fmt::format(" {} points at {}[{}].", parameter, buffer.name, index);
  }
  return text;
}

}  // namespace

std::string_view name_of(check::Space space) {
  constexpr std::array<std::string_view, 6> kNames{"",
                                                   "global memory",
                                                   "constant memory",
                                                   "shared memory",
                                                   "dynamic shared memory",
                                                   "local memory"};
  return kNames.at(static_cast<std::size_t>(space));
}

std::string on_line(const check::SourceLine& line, const Finding& beside) {
  if (line.number == 0) return "";
  if (line.file == beside.file()) return fmt::format(" on line {}", line.number);
  return fmt::format(" at {}:{}", line.file, line.number);
}

Wording wording_of(const Finding& finding) {
  const std::optional<Wording> pattern = pattern_of(finding.fault);
  Wording wording = pattern                ? filled(*pattern, finding)
                    : finding.missing_wait ? stream_wording(finding)
                                           : kernel_wording(finding);
  if (is_harmless(finding.fault) || (wording.title.empty() && finding.fault != Fault::quoted))
    return wording;
  add_particulars(finding, wording);
  std::string& text = wording.explanation;
  const std::span uses(finding.uses);
  if (!uses.empty()) text += use_text(uses.front(), finding);
  if (finding.lone_mask) {
    text += fmt::format(
        "\n__activemask(){} follows a branch, so it need not name every lane that went the same "
        "way. Here it named only its caller. Take the mask from __ballot_sync() before the branch.",
        on_line(*finding.lone_mask, finding));
  }
  text += callers_text(finding);
  if (finding.allocation) text += allocation_text(*finding.allocation, finding);
  if (finding.launch) {
    text += fmt::format("\nThe launch is {}{}{}.", finding.kernel,
                        sim::launch_text(finding.launch->shape),
                        on_line(finding.launch->line, finding));
  }
  for (const Use& later : uses.subspan(uses.empty() ? 0 : 1)) text += use_text(later, finding);
  if (finding.unnoticed) {
    text +=
        "\nThe program never asks. Only cudaGetLastError() after a launch tells that it failed.";
  }
  return wording;
}

std::string message_of(const Finding& finding) {
  const auto [title, explanation] = wording_of(finding);
  return title + (title.empty() || explanation.empty() ? "" : ": ") + explanation;
}

std::vector<std::string> notes_with(std::vector<std::string> notes,
                                    std::span<const Finding> harmless) {
  for (const Finding& finding : harmless) notes.push_back(message_of(finding));
  return notes;
}

}  // namespace clinic::report
