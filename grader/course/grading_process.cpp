#include "course/grading_process.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <condition_variable>
#include <csignal>
#include <map>
#include <thread>

#include "course/record.hpp"
#include "lab/own_labs.hpp"
#include "support/child.hpp"
#include "support/error.hpp"
#include "support/message.hpp"
#include "support/resources.hpp"
#include "support/text.hpp"

namespace clinic::course {
namespace {

using support::packed;
using support::unpacked;

// What the process takes before its first job, and what each ordinary job adds.
constexpr std::uint64_t kBaseMemory = 256 << 20;
constexpr std::uint64_t kJobMemory = 128 << 20;
constexpr std::uint64_t kBaseDescriptors = 48;
constexpr std::uint64_t kJobDescriptors = 16;

struct GradeQuestion {
  std::uint64_t number = 0;
  std::string lab;  // empty to ask for the `Machine`
  std::string name;
  std::string bytes;
  std::uint64_t seed = 0;
  unsigned threads = 0;

  static auto fields(auto& self) {
    return std::tie(self.number, self.lab, self.name, self.bytes, self.seed, self.threads);
  }
};

struct GradeAnswer {
  std::uint64_t number = 0;
  std::string bytes;
  std::string error;  // of a `support::UserError`

  static auto fields(auto& self) { return std::tie(self.number, self.bytes, self.error); }
};

GradeAnswer answer_to(const GradeQuestion& question, grade::Grader& grader) {
  try {
    if (question.lab.empty()) {
      const compile::Toolchain& toolchain = grader.toolchain();
      return {question.number, packed(GradingProcess::Machine{grader.gpu_names(), toolchain.problem,
                                                              toolchain.confined})};
    }
    return {question.number,
            to_stored({.program = grader_hash(question.lab),
                       .result = grader.grade({.lab = &lab::find_lab(question.lab),
                                               .source = {question.name, question.bytes},
                                               .seed = question.seed,
                                               .threads = question.threads})})};
  } catch (const support::UserError& error) {
    return {question.number, "", error.what()};
  }
}

// Each question has a thread. It ends with its parent, in the middle of them if need be.
void serve_grades(support::Channel& parent) {
  const std::string root = parent.receive().bytes;
  // The parent's, whatever has been done to the workbook since.
  for (const auto& own : unpacked<std::vector<lab::OwnLab>>(parent.receive().bytes)) lab::load(own);
  grade::Grader grader(lab::Workbook(root),
                       {unpacked<grade::Backend>(parent.receive().bytes), true});
  std::mutex sending;
  while (const support::Received received = parent.receive()) {
    std::thread([&, question = unpacked<GradeQuestion>(received.bytes)] {
      const std::string answer = packed(answer_to(question, grader));
      const std::lock_guard lock(sending);
      parent.send(answer);
    }).detach();
  }
  ::_exit(0);
}

const support::Role grading_role("grade", serve_grades);

}  // namespace

// One process, from its start to its death.
class GradingProcess::Life {
 public:
  explicit Life(const GradingProcess& owner) : memory_(owner.memory_) {
    child_.channel().send(owner.workbook_.root().string());
    child_.channel().send(packed(lab::own_labs()));
    child_.channel().send(packed(owner.backend_));
    watcher_ = std::jthread([this] { watch_memory(); });
    try {
      listener_ = std::jthread([this] { listen(); });
    } catch (const std::system_error&) {
      end("");
      throw;
    }
  }
  Life(const Life&) = delete;
  Life& operator=(const Life&) = delete;
  ~Life() { end(""); }

  // None if the process ends first. Throws `support::UserError`.
  std::optional<std::string> ask(GradeQuestion question) {
    std::unique_lock lock(mutex_);
    question.number = ++questions_;
    lock.unlock();
    send(question);
    lock.lock();
    news_.wait(lock, [&] { return death_ || answers_.contains(question.number); });
    auto answer = answers_.extract(question.number);
    if (!answer) return std::nullopt;
    if (!answer.mapped().error.empty()) throw support::UserError(answer.mapped().error);
    return std::move(answer.mapped().bytes);
  }

  std::optional<std::string> death() {
    const std::lock_guard lock(mutex_);
    return death_;
  }

 private:
  void send(const GradeQuestion& question) {
    const std::lock_guard lock(sending_);
    child_.channel().send(packed(question));
  }

  void end(const std::string& cause) {
    const std::lock_guard lock(mutex_);  // Or the listener could take this kill for a crash.
    ::kill(-child_.id(), SIGKILL);
    if (!death_) death_ = cause;
    news_.notify_all();
  }

  void listen() {
    while (const support::Received received = child_.channel().receive()) {
      auto answer = unpacked<GradeAnswer>(received.bytes);
      const std::lock_guard lock(mutex_);
      answers_[answer.number] = std::move(answer);
      news_.notify_all();
    }
    end("The grader crashed or was killed while it graded this file, also on a second try.");
  }

  // Looking takes longer where the machine has many processes, and never over a tenth of a core.
  void watch_memory() {
    using Clock = std::chrono::steady_clock;
    for (;;) {
      const Clock::time_point start = Clock::now();
      if (support::memory_held_by(child_.id()) > memory_) {
        return end(
            fmt::format("Grading this file alone takes more than the batch's {} MB. Give it "
                        "more with --memory.",
                        support::with_commas(memory_ >> 20)));
      }
      const auto pause =
          std::max<Clock::duration>(std::chrono::milliseconds(50), 10 * (Clock::now() - start));
      std::unique_lock lock(mutex_);
      if (news_.wait_for(lock, pause, [&] { return death_.has_value(); })) return;
    }
  }

  std::uint64_t memory_;
  support::Child child_{grading_role};
  std::mutex sending_;
  std::mutex mutex_;
  std::condition_variable news_;
  std::uint64_t questions_ = 0;
  std::map<std::uint64_t, GradeAnswer> answers_;
  std::optional<std::string> death_;
  std::jthread watcher_;
  std::jthread listener_;
};

unsigned jobs_that_fit(std::uint64_t memory, std::uint64_t descriptors) {
  const auto fit = [](std::uint64_t have, std::uint64_t base, std::uint64_t each) {
    return std::max(have, base + each) / each - base / each;
  };
  return std::min(fit(memory, kBaseMemory, kJobMemory),
                  fit(descriptors, kBaseDescriptors, kJobDescriptors));
}

GradingProcess::GradingProcess(lab::Workbook workbook, grade::Backend backend, std::uint64_t memory)
    : workbook_(std::move(workbook)),
      backend_(backend),
      memory_(memory),
      life_(std::make_unique<Life>(*this)) {
  const auto answer = life_->ask({});
  if (!answer) {
    throw support::UserError(
        fmt::format("the grader's process did not start, or not within {} MB. The doctor command "
                    "checks this machine.",
                    support::with_commas(memory >> 20)));
  }
  machine_ = unpacked<Machine>(*answer);
}

GradingProcess::~GradingProcess() = default;

grade::Result GradingProcess::grade(const grade::Request& request) {
  const GradeQuestion question{
      0, request.lab->id, request.source.name, request.source.bytes, request.seed, request.threads};
  std::unique_lock queue(queue_);
  std::shared_lock together(turn_);
  queue.unlock();
  std::optional<std::string> answer = life_->ask(question);
  together.unlock();
  if (answer) return from_stored(*answer).value().result;

  queue.lock();
  const std::lock_guard alone(turn_);
  std::string problem;
  try {
    // A new process holds nothing of the files before, so all of its memory is this one's.
    life_ = std::make_unique<Life>(*this);
    answer = life_->ask(question);
    if (answer) return from_stored(*answer).value().result;
    problem = life_->death().value();
    life_ = std::make_unique<Life>(*this);
  } catch (const std::system_error& error) {
    if (problem.empty())
      problem = fmt::format("The grader could not be started again: {}.", error.what());
  }
  return {.lab = request.lab->id,
          .file = request.source.name,
          .seed = request.seed,
          .problem = problem};
}

}  // namespace clinic::course
