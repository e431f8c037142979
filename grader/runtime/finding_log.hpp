// Everything found so far. It lives in `clinic`, so no crash of the program's can lose it.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "report/program.hpp"
#include "runtime/progress.hpp"
#include "runtime/source_lines.hpp"
#include "sim/memory.hpp"

namespace clinic::runtime {

// Thrown when the program cannot usefully go on. The log already says why.
struct Stop {};

class FindingLog {
 public:
  // A comment can waive a finding of `check`, but none of a lab's.
  enum class Waivers { heeded, ignored };
  explicit FindingLog(Waivers waivers = Waivers::heeded, Progress* progress = nullptr)
      : source_(waivers == Waivers::heeded), progress_(progress) {}

  // One cause is one finding, however many launches show it. One that is waived is a note.
  void add(const check::Finding& finding);
  void note(const std::string& text);
  void note(const check::Finding& suspicion);

  // Shows the user a finding of a launch that is still running. It must also be added in the end.
  void show(const check::Finding& finding);

  // While the host may be acting on values that `--sample` left unknown, a finding is only a note.
  void set_doubtful(bool is_doubtful) { is_doubtful_ = is_doubtful; }

  // The first reason why some of the program was not judged is kept, and so is the one that
  // stopped it.
  void cannot_judge(const std::string& problem);
  [[noreturn]] void give_up(const std::string& problem);

  // A call that failed is a finding unless the program asks for the error and gets over it.
  void add_unless_handled(const check::Finding& finding) { add_to(unseen_, finding); }
  void error_seen();

  // A program that copies nothing back has no other output than the buffers that its kernels write.
  void add_unless_copied_back(const check::Finding& finding) { add_to(left_on_device_, finding); }
  void copied_back() { copied_back_ = true; }

  // What a launch writes may have the NaNs and infinities that it read, and those that it made.
  void pass_on_origins(std::span<const sim::Address> read, std::span<const sim::Address> written,
                       std::span<const check::Finding> notes);

  // The host has got these bytes. Where a NaN or an infinity among them was made becomes a note.
  void output_seen(const sim::Region& region, std::uint64_t offset, std::uint64_t size);

  // In place of that, for a lab, which knows which of its output is wrong.
  std::vector<check::Finding> take_origins() { return std::exchange(origins_, {}); }

  // A buffer that was copied only in part by mistake: what was left unwritten there counts anyway.
  void confirm_unwritten_in(sim::Address buffer);

  SourceLines& source() { return source_; }

  void count_launch(std::uint64_t blocks) {
    ++result_.launches;
    result_.blocks += blocks;
  }
  void count_skipped(std::uint64_t blocks) {
    ++result_.partial_launches;
    result_.skipped_blocks += blocks;
  }
  [[nodiscard]] std::uint64_t launches() const { return result_.launches; }

  // `failure` is how the program ended, if that was badly. It is a finding where nothing else
  // explains it. After that, or a wrong output, a call that failed is one too.
  report::ProgramResult close(const std::optional<check::Finding>& failure, bool is_wrong = false);

 private:
  using Findings = std::vector<check::Finding>;

  void add_to(Findings& list, const check::Finding& finding);

  report::ProgramResult result_;
  SourceLines source_;
  Progress* progress_;
  bool is_doubtful_ = false;
  Findings shown_;
  Findings doubtful_;
  Findings waived_;
  Findings suspicions_;
  Findings findings_;
  Findings harmless_;
  Findings origins_;  // of NaNs and infinities, which may do no harm
  std::map<sim::Address, Findings> buffers_origins_;
  Findings unseen_;
  Findings seen_;
  Findings left_on_device_;
  bool copied_back_ = false;
};

// With the labs that teach it.
report::ProgramFinding with_labs(const check::Finding& finding);

}  // namespace clinic::runtime
