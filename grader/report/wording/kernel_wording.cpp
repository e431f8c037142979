// The words for what the simulator's checkers find, which depend on the threads and the element.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <span>

#include "report/wording/wording.hpp"
#include "support/text.hpp"

namespace clinic::report {
namespace {

using check::Fault;
using check::Finding;
using check::Site;
using check::Space;
using check::Threads;
using sim::place_text;

const Threads& threads_of(const Site& site) { return site.threads.value(); }

std::string threads_text(const Site& site) {
  const auto& [id, block, first, last, count, in_a_row, state] = threads_of(site);
  if (count == 1) return "thread " + place_text(first);
  if (in_a_row) return fmt::format("threads {} to {}", place_text(first), place_text(last));
  if (count == 2) return fmt::format("threads {} and {}", place_text(first), place_text(last));
  return fmt::format("{} threads from {} to {}", support::with_commas(count), place_text(first),
                     place_text(last));
}

std::string block_text(const Site& site) { return "block " + place_text(threads_of(site).block); }

std::string thread_of_block(const Site& site) {
  return threads_text(site) + " of " + block_text(site);
}

std::string_view verb_of(const Site& site) {
  constexpr std::array<std::string_view, 4> kVerbs{"reads", "writes", "atomically reads",
                                                   "atomically updates"};
  return kVerbs.at(static_cast<std::size_t>(site.action.value()));
}

std::string element_in_memory(const check::Element& element) {
  return fmt::format("{}, in {}", element.name, name_of(element.space));
}

// "threads (0,0,0) to (31,0,0) wait at the barrier on line 9", a line for each site from `first`.
std::string whereabouts(const Finding& finding, std::size_t first) {
  constexpr std::array<std::string_view, 3> kPlaces{"running", "at the barrier",
                                                    "in a warp-wide call"};
  const std::span sites = std::span(finding.sites).subspan(first);
  std::string text;
  for (const Site& site : sites.first(std::min(sites.size(), check::kMostSitesShown))) {
    const Threads& threads = threads_of(site);
    const bool runs = threads.state == sim::ThreadState::running;
    const char* verb = threads.count == 1 ? (runs ? "is" : "waits") : (runs ? "are" : "wait");
    text += fmt::format("\n{} {} {}{}", threads_text(site), verb,
                        kPlaces.at(static_cast<std::size_t>(threads.state)),
                        on_line(site.line, finding));
    if (!site.callers.empty() && site.callers.back() != site.line) {
      text += ", in the call" + on_line(site.callers.back(), finding);
    }
  }
  return sites.size() > check::kMostSitesShown ? text + "\nand others elsewhere" : text;
}

std::string race_advice(const Finding& race, bool same_block) {
  const Site& a = race.sites[0];
  const Site& b = race.sites[1];
  const int atomics = (is_atomic(*a.action) ? 1 : 0) + (is_atomic(*b.action) ? 1 : 0);
  if (atomics == 2)
    return " An atomic of block scope is atomic only among the threads of its own block.";
  const bool same_warp = same_block && threads_of(a).id.rank / sim::kWarpSize ==
                                           threads_of(b).id.rank / sim::kWarpSize;
  const std::string release_and_acquire =
      "cuda::atomic_ref, storing with cuda::memory_order_release and loading with "
      "cuda::memory_order_acquire.";
  if (race.fault == Fault::race_despite_lock) {
    return fmt::format(
        " A lock or flag orders {} between the first access and the atomic that follows it; a "
        "relaxed atomic orders nothing. Or reach that one flag through {}",
        same_block ? "them only with a fence" : "two blocks only with a __threadfence()",
        release_and_acquire);
  }
  if (race.fault == Fault::race_despite_volatile) {
    return same_warp
               ? " They share a warp, but a warp's threads need not move in step, and volatile "
                 "does not make them."
               : " A volatile access is not atomic, and orders nothing. If it is meant for a "
                 "flag, use " +
                     release_and_acquire;
  }
  if (!same_block)
    return " Blocks run in any order, and __syncthreads() does not reach from one to another.";
  if (atomics == 1) return " An atomic is safe only beside other atomics.";
  if (!same_warp) return "";
  return race.fault == Fault::race_despite_shuffle
             ? " They share a warp, but a warp's threads need not move in step, and a shuffle or "
               "vote orders no memory."
             : " They share a warp, but a warp's threads need not move in step.";
}

Wording race_wording(const Finding& race) {
  const Site& a = race.sites.at(0);
  const Site& b = race.sites.at(1);
  const bool same_block = threads_of(a).block == threads_of(b).block;
  const auto side = [&](const Site& site) {
    return fmt::format("{} {} it{}", same_block ? threads_text(site) : thread_of_block(site),
                       verb_of(site), a.line == b.line ? "" : on_line(site.line, race));
  };
  const std::string element = element_in_memory(race.element.value());
  if (race.fault == Fault::stale_load) {
    return {"stale read of " + element,
            fmt::format("{} through the read-only cache, after {}. That cache may keep the old "
                        "value, whatever barrier lies between. Use __ldg() and const __restrict__ "
                        "only on what the launch never writes.",
                        side(a), side(b))};
  }
  if (race.fault == Fault::unordered_atomics) {
    return {"the output depends on the order of the atomics on " + element,
            fmt::format("{} and {}, and either may come first. Each atomic is indivisible, but "
                        "atomics do not order the steps, even within a warp. Do it in one atomic, "
                        "or put a barrier between the step that reads and the step that writes.",
                        side(a), side(b))};
  }
  return {"race on " + element, fmt::format("{} and {}{}, and nothing orders the two.{}", side(a),
                                            side(b), same_block ? ", both in " + block_text(a) : "",
                                            race_advice(race, same_block))};
}

// Why the copy may not have landed, or why the other thread cannot know that it has.
std::string copy_advice(const Finding& finding, bool is_own) {
  const std::string wait = finding.sites.size() > 2 ? on_line(finding.sites[2].line, finding) : "";
  const std::string others =
      is_own
          ? ""
          : "\nA thread waits only for its own copies, and a plain barrier waits for none. So each "
            "thread must wait first, and the barrier must come after that. But if the other "
            "thread wants what was there before, only a barrier ahead of the copy is missing.";
  switch (finding.fault) {
    case Fault::race_with_copy:
      return fmt::format(
          "Nothing orders the two. The copy may land at any time from its start until the wait for "
          "it{}. So other threads need a barrier after that wait, not before it, to use what it "
          "brings. If they used what was there, they need one before the copy too.",
          wait);
    case Fault::copy_behind_barrier:
      return "The copy is tied to a cuda::barrier or a pipeline's stage, and has landed only once "
             "a "
             "wait for that has returned.";
    case Fault::copy_not_committed:
      return fmt::format(
          "The wait{} covers only groups that were committed, and this copy was in "
          "none. Commit before waiting.{}",
          wait, others);
    case Fault::copy_too_recent:
      return fmt::format(
          "The wait{} leaves the newest groups in flight, and this copy's is one of "
          "them. Leave fewer, or commit a group in every round, even an empty one.{}",
          wait, others);
    default:
      return (wait.empty() ? "Nothing has waited for the copy, so it may not have landed."
                           : fmt::format("The wait for the copy{} comes too late.", wait)) +
             others;
  }
}

Wording copy_wording(const Finding& finding) {
  const Site& access = finding.sites.at(0);
  const Site& copy = finding.sites.at(1);
  const bool is_own = threads_of(access).id == threads_of(copy).id;
  const bool same_block = threads_of(access).block == threads_of(copy).block;
  const std::string uses = fmt::format("{} it{}", verb_of(access), on_line(access.line, finding));
  const std::string copies =
      fmt::format("starts a copy {} it{}", writes(copy.action.value()) ? "to" : "from",
                  on_line(copy.line, finding));
  const std::string other = same_block ? threads_text(copy) : thread_of_block(copy);
  return {"race with an asynchronous copy on " + element_in_memory(finding.element.value()),
          fmt::format("{} {}, and {}. {}", thread_of_block(access), is_own ? copies : uses,
                      is_own ? uses : other + ' ' + copies, copy_advice(finding, is_own))};
}

// An mbarrier has an element, and the others a number.
Wording barrier_wording(const Finding& finding) {
  const Site& site = finding.sites.at(0);
  const auto worded = [&](std::string_view title, std::string_view text) {
    const auto fill = [&](std::string_view pattern) {
      return fmt::format(
          fmt::runtime(pattern), fmt::arg("count", finding.details.at(1)),
          fmt::arg("given", finding.details.at(2)),
          fmt::arg("barrier", finding.element ? "the barrier in " + finding.element->name
                                              : "barrier " + finding.details.at(0)),
          fmt::arg("thread", thread_of_block(site)), fmt::arg("block", block_text(site)));
    };
    return Wording{fill(title), fill(text) + whereabouts(finding, 1)};
  };
  switch (finding.fault) {
    case Fault::barrier_numbers_differ:
      return worded(
          "threads of {block} wait at barriers with different numbers",
          "A barrier with no count waits for the whole block, and any barrier waits for whole "
          "warps, so none of these can complete.");
    case Fault::barrier_lacks_threads:
      return worded(
          "{barrier} never completes",
          finding.element
              ? "Its phase needs {count} arrivals and has had {given}. Every other "
                "thread of {block} waits too, or has exited, and an exit is no arrival here."
              : "It waits for {count} threads, and {given} have come. Every other thread of "
                "{block} waits elsewhere, or has exited, and a warp that has exited does not count "
                "here.");
    case Fault::barrier_crowded:
      return worded(
          "too many arrivals at {barrier}",
          "It is for {count} threads. In {block}, more than that can come at once, or a warp comes "
          "again "
          "before it has completed, so which of them meet is left to chance. Give each group and "
          "each direction a number of its own.");
    case Fault::barrier_counts_differ:
      return worded("threads disagree on the count of {barrier}",
                    "{thread} says that it is for {count} threads, and others say {given}.");
    case Fault::bad_barrier_number:
      return worded("there is no {barrier}",
                    "{thread} uses it, but a block's barriers are numbered 0 to 15.");
    case Fault::bad_barrier_count:
      return worded("{barrier} cannot have a count of {given}",
                    finding.element ? "{thread} gives it that, and it must be from 1 to 1,048,575."
                                    : "{thread} gives it that. It counts whole warps, so it must "
                                      "be a positive multiple of 32.");
    case Fault::barrier_uninitialised:
      return worded("{barrier} is not initialised",
                    "{thread} uses it before init() has run, or after it was destroyed or "
                    "overwritten. Let one "
                    "thread call init(), and the block pass __syncthreads() before any uses it.");
    default:
      return worded(
          "too many arrivals at {barrier}",
          "{thread} makes {given} at once, where its phase has room for {count}. An arrival that "
          "counts for several must leave the last of them to complete the phase.");
  }
}

std::string extent_text(const check::Element& element) {
  const ptx::SourceVariable& variable = element.variable;
  if (variable.extents.size() < 2) {
    return support::counted(element.variable_bytes / variable.element_size, "element");
  }
  std::string text;
  for (const std::uint64_t extent : variable.extents) {
    text += (text.empty() ? "" : " x ") + std::to_string(extent);
  }
  return text + " elements";
}

std::string overrun_text(const check::Element& element, const std::string& act, std::int64_t size) {
  const std::string& variable = element.variable.name;
  if (element.variable_bytes == 0 && element.space == Space::dynamic_shared) {
    return fmt::format(
        "{} it, but {} is an extern array and the launch gives no dynamic shared memory.", act,
        variable);
  }
  if (static_cast<std::uint64_t>(element.offset) < element.variable_bytes) {
    return fmt::format("{} {} bytes from there, which runs past the end: {} has {}.", act, size,
                       variable, extent_text(element));
  }
  const std::int64_t below_wrap = (std::int64_t{1} << 32) - element.offset / size;
  return fmt::format("{} it, but {} has {}.{}", act, variable, extent_text(element),
                     below_wrap > 0 && below_wrap <= 1 << 20
                         ? " An unsigned index that goes below 0 wraps round to a number like this."
                         : "");
}

Wording stray_wording(const Finding& finding) {
  const Site& site = finding.sites.at(0);
  const check::Element& element = finding.element.value();
  const std::string act = fmt::format("{} {}", thread_of_block(site), verb_of(site));
  const char* access = writes(*site.action) ? "write" : "read";
  const std::string& size = finding.details.at(0);
  const bool misaligned = finding.fault == Fault::misaligned;
  if (finding.fault == Fault::full_heap) {
    return {fmt::format("{} through the null pointer that malloc() gave", access),
            fmt::format("{} it, but the malloc(){} found no room in the device's heap of {} bytes. "
                        "Test what malloc() returns, and free what is no longer needed. The host "
                        "can raise cudaLimitMallocHeapSize with cudaDeviceSetLimit().",
                        act, on_line(finding.sites.at(1).line, finding), finding.details.at(1))};
  }
  if (element.space == Space::local && element.name.empty()) {
    return {fmt::format("{} {} of a local variable", misaligned ? "misaligned" : "out-of-bounds",
                        access),
            misaligned
                ? fmt::format("{0} {1} bytes at once, at an address that is no multiple of {1}.",
                              act, size)
                : act + " outside the function's own arrays."};
  }
  if (element.space == Space::none) {
    return {
        fmt::format("{} through a {} pointer", access, element.address < 1 << 20 ? "null" : "wild"),
        act + " an address that lies in no buffer or array."};
  }
  const std::string& variable = element.variable.name;
  if (element.freed) {
    return {fmt::format("use of {} after it was freed", element.name),
            fmt::format("{} it, but {} is no longer there.", act, variable)};
  }
  if (finding.fault == Fault::write_to_input) {
    return {fmt::format("write to {}, which is read-only", element.name),
            fmt::format("{} it, but {} is an input and must stay as it is.", act, variable)};
  }
  if (misaligned) {
    return {"misaligned access to " + element_in_memory(element),
            fmt::format(
                "{0} {1} bytes at once, {2} into {3}. Such an access must start at a "
                "multiple of {1} bytes. The bytes are in bounds, but a pointer was cast to a wider "
                "type where that type cannot start. Take the first few elements one by one.",
                act, size, support::counted(element.offset, "byte"), variable)};
  }
  return {fmt::format("out-of-bounds {} of {}", access, element_in_memory(element)),
          overrun_text(element, act, std::stoi(size))};
}

std::string origin_text(const Finding& finding) {
  std::string text = finding.fault == Fault::half_overflow ? "A half overflows, past 65,504,"
                     : finding.fault == Fault::made_nan
                         ? "The output has a NaN, which starts"
                         : "The output has an infinity, which starts";
  for (std::size_t i = 0; i < finding.sites.size(); ++i) {
    const Site& site = finding.sites[i];
    text += fmt::format("{}{}, in {}: {} gives {}.", i == 0 ? "" : " Then",
                        on_line(site.line, finding), thread_of_block(site),
                        finding.details.at(2 * i), finding.details.at(2 * i + 1));
  }
  return text;
}

}  // namespace

Wording kernel_wording(const Finding& finding) {
  const Site& site = finding.sites.at(0);
  const std::string thread = thread_of_block(site);
  const std::string detail = finding.details.empty() ? "" : finding.details[0];
  const check::Element element = finding.element.value_or(check::Element{});
  const auto of_block = [&] { return "In " + block_text(site) + ":" + whereabouts(finding, 1); };
  const auto note = [&](std::string_view text) {
    return Wording{"", fmt::format(fmt::runtime(text), element.name, on_line(site.line, finding))};
  };
  switch (finding.fault) {
    case Fault::made_nan:
    case Fault::made_infinity:
    case Fault::half_overflow: return {"", origin_text(finding)};
    case Fault::same_value_stores:
      return note(
          "Several threads store the same value to {}{}. That is harmless here, but one would do.");
    case Fault::read_before_compare_and_swap:
      return note(
          "The plain read of {}{} may be stale. That is harmless here: the compare-and-swap after "
          "it checks the value.");
    case Fault::reader_without_fence:
      return note(
          "The access to {}{} follows an atomic that another thread published with a fence. Add a "
          "__threadfence() after that atomic too, so that the access cannot be moved before it.");
    case Fault::barrier_after_exit:
      return {"", fmt::format(
                      "The barrier{} is passed only because {} {} exited, and an exit counts as "
                      "arriving. With any work left for them it would be a fault, so let "
                      "every thread reach it.",
                      on_line(site.line, finding), thread,
                      threads_of(site).count == 1 ? "has" : "have")};
    case Fault::race:
    case Fault::race_despite_volatile:
    case Fault::unordered_atomics:
    case Fault::stale_load:
    case Fault::race_despite_lock:
    case Fault::race_despite_shuffle: return race_wording(finding);
    case Fault::race_with_copy:
    case Fault::copy_not_awaited:
    case Fault::copy_not_committed:
    case Fault::copy_too_recent:
    case Fault::copy_behind_barrier: return copy_wording(finding);
    case Fault::barrier_numbers_differ:
    case Fault::barrier_lacks_threads:
    case Fault::barrier_crowded:
    case Fault::barrier_counts_differ:
    case Fault::bad_barrier_number:
    case Fault::bad_barrier_count:
    case Fault::barrier_uninitialised:
    case Fault::barrier_over_arrival: return barrier_wording(finding);
    case Fault::unwritten_memory:
      return {
          "use of unwritten " + element_in_memory(element),
          thread +
              (sim::is_shared(element.address)
                   ? " reads it, and no thread of that block has written it. Each block has shared "
                     "memory of its own, which starts as garbage."
                   : " reads it, and nothing has written it. It starts as garbage, not as zero.")};
    case Fault::unwritten_copy:
      return {
          "use of unwritten " + element_in_memory(element),
          fmt::format("{0} copies it into {1}, a variable of its own, before anything has written "
                      "it. Other threads never see a copy. If they are to share it, declare {1} "
                      "as a reference, with &.",
                      thread, detail)};
    case Fault::unassigned_variable:
      return {detail.empty() ? "use of a variable that was never given a value"
                             : fmt::format("use of {}, which was never given a value", detail),
              thread + " reads it, and nothing has assigned it on the way there."};
    case Fault::absent_lane:
      return {"shuffle from a lane that is not there",
              fmt::format("{} asks for the value of lane {}, which has exited, is outside the mask "
                          "or lies past the end of the block.",
                          thread, detail)};
    case Fault::barriers_differ:
      return {fmt::format("threads of {} wait at different barriers", block_text(site)),
              "Every thread that is still running must reach the same barrier, by the same calls." +
                  whereabouts(finding, 0)};
    case Fault::mask_omits_caller:
      return {fmt::format("the mask of a {} leaves out its own caller", detail),
              fmt::format("{} gives the mask {}, which lacks its own lane, {}.", thread,
                          finding.details.at(1), threads_of(site).id.rank % sim::kWarpSize)};
    case Fault::mask_never_met:
      return {fmt::format("the mask of a {} names lanes that never arrive", detail),
              fmt::format("{} gives the mask {}, and waits for every running lane in it to make "
                          "the same call with the same mask. But:{}",
                          thread, finding.details.at(1), whereabouts(finding, 1))};
    case Fault::tile_of_partial_warp:
      return {"only part of a warp calls the tensor cores",
              fmt::format("The call is reached by {} alone. All 32 lanes of a warp must make the "
                          "same call together, so none may branch round it or exit before it, and "
                          "a block must be made of whole warps.",
                          thread)};
    case Fault::tile_pointers_differ:
      return {
          "the lanes of a warp give different pointers for one tile",
          fmt::format(
              "{} gives one pointer, and {} another. A warp moves one tile between its lanes, so "
              "work the pointer out from the warp's number, not the thread's.",
              thread, threads_text(finding.sites.at(1)))};
    case Fault::tile_strides_differ:
      return {"the lanes of a warp give different leading dimensions for one tile",
              fmt::format("{} gives {}, and {} gives {}. All 32 lanes must give the same.", thread,
                          detail, threads_text(finding.sites.at(1)), finding.details.at(1))};
    case Fault::tile_misaligned:
      return {"misaligned tile at " + element_in_memory(element),
              fmt::format("The warp of {} gives a pointer that is {} into {}. This tile must start "
                          "at a multiple of {} bytes.",
                          thread, support::counted(element.offset, "byte"), element.variable.name,
                          detail)};
    case Fault::tile_stride_misaligned:
      return {"misaligned leading dimension for the tile at " + element_in_memory(element),
              fmt::format("The warp of {} gives a leading dimension of {}. It must be a multiple "
                          "of {} elements, which is {} bytes. Pad the matrix to such a length.",
                          thread, detail, finding.details.at(1), finding.details.at(2))};
    case Fault::tile_in_local_memory:
      return {"a tile lies in a thread's own variable",
              thread +
                  " gives a pointer that no other lane can follow. A warp loads and stores "
                  "tiles only in global or shared memory."};
    case Fault::tile_row_misaligned:
      return {"misaligned row for ldmatrix at " + element_in_memory(element),
              fmt::format("{} gives an address that is {} into {}. Each row must start at a "
                          "multiple of {} bytes.",
                          thread, support::counted(element.offset, "byte"), element.variable.name,
                          detail)};
    case Fault::tile_row_not_shared:
      return {"ldmatrix reads outside shared memory",
              thread +
                  " gives the address of a row that is not in shared memory. Copy the matrix "
                  "there first."};
    case Fault::too_many_steps:
      return {"the kernel does not end", fmt::format("It was stopped after {} warp instructions, "
                                                     "far more than this launch should need. {}",
                                                     detail, of_block())};
    case Fault::endless_barrier_loop:
      return {
          "the loop round this barrier does not end",
          fmt::format("The threads of {} pass the barrier again and again, so they are not stuck "
                      "at it. Check that each round brings the loop's condition nearer to false.",
                      block_text(site))};
    case Fault::stack_overflow:
      return {"the recursion overflows the stack",
              fmt::format("{} is {} calls deep, and a thread's stack has {} bytes. Write the "
                          "recursion as a loop. The host can also raise cudaLimitStackSize with "
                          "cudaDeviceSetLimit().",
                          thread, detail, finding.details.at(1))};
    case Fault::output_flood:
      return {"the kernel floods its output",
              "It was stopped while calling printf again and again. " + of_block()};
    case Fault::standstill:
      return {"the kernel does not end",
              "Nothing changes any more, so it would go on like this for ever. " + of_block()};
    case Fault::endless_recursion:
      return {"the recursion does not end",
              thread + " goes on calling, far deeper than a GPU's stack reaches."};
    case Fault::trap:
      return {"the kernel stops itself", fmt::format("{} reaches {}, which ends the whole launch.",
                                                     thread, detail.empty() ? "a trap" : detail)};
    case Fault::failed_assert:
      return {"an assertion fails", fmt::format("`{}` is false in {}.", detail, thread)};
    default: return stray_wording(finding);
  }
}

}  // namespace clinic::report
