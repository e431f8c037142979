#include "engine/gpu/worker.hpp"

#include <fmt/core.h>
#include <poll.h>

#include <cstdlib>
#include <thread>

#include "engine/gpu/executor.hpp"
#include "support/message.hpp"

namespace clinic::engine::gpu {
namespace {

using Clock = std::chrono::steady_clock;
using support::Channel;
using support::packed;
using support::Received;
using support::unpacked;

// A sleeping GPU takes seconds to wake, and a machine with eight of them much longer.
constexpr std::chrono::seconds kLongestStart{90};
constexpr int kPollMilliseconds = 50;

// The main thread may be deep in an endless kernel when the parent is killed.
void end_with(const Channel& parent) {
  std::thread([fd = parent.fd()] {
    pollfd end{fd, POLLRDHUP};
    while (::poll(&end, 1, -1) <= 0) {
    }
    ::_exit(0);
  }).detach();
}

void serve(Channel& parent) {
  // One stream needs one queue, and the usual eight take 40 ms longer to set up.
  ::setenv("CUDA_DEVICE_MAX_CONNECTIONS", "1", 0);
  end_with(parent);
  const Received orders = parent.receive();
  support::MessageReader in(orders.bytes);
  const int index = in.get<int>();
  const bool may_wait = in.get<bool>();
  const GpuSurvey survey = survey_gpus();
  if (!parent.send(packed(survey)) || survey.gpus.empty()) return;
  try {
    const Staging staging{support::Descriptor(support::Role::kAttachedFd)};
    Executor executor(index, may_wait, staging);
    parent.send(packed(Reply{}));
    while (const Received request = parent.receive()) {
      parent.send(packed(executor.execute(unpacked<Request>(request.bytes))));
    }
  } catch (const DriverError& error) {
    parent.send(packed(Reply{.error = error.code, .trouble = trouble_opening(index, error)}));
  }
}

const support::Role worker_role("gpu", serve);

Reply failure(std::string problem, CUresult error = CUDA_ERROR_UNKNOWN) {
  return {.error = error, .problem = std::move(problem), .spent = true};
}

Reply unavailable(std::string trouble) {
  return {.error = CUDA_ERROR_DEVICE_UNAVAILABLE, .spent = true, .trouble = std::move(trouble)};
}

}  // namespace

Worker::Worker(int index, Limits limits) : index_(index), limits_(limits) {
  for (std::size_t slot = Staging::kSlots; slot-- > 0;) free_slots_.push_back(slot);
}

void Worker::start() {
  process_.emplace(worker_role, staging_.fd());
  // A GPU that was taken last time is not waited for again.
  const Condition last = condition();
  const bool may_wait = last.opened || last.trouble.empty();
  process_->channel().send(support::MessageWriter().put(index_).put(may_wait).bytes());
  stage_ = Stage::started;
}

GpuSurvey Worker::survey() {
  stage_ = Stage::surveyed;
  const Received answer = process_->channel().receive(kLongestStart);
  if (answer) return unpacked<GpuSurvey>(answer.bytes);
  return {.problem = fmt::format("the NVIDIA driver {} as it started. See what nvidia-smi says.",
                                 answer.status == Received::Status::closed ? "crashed" : "hung")};
}

Worker::Condition Worker::condition() const {
  const std::scoped_lock lock(condition_mutex_);
  return condition_;
}

Reply Worker::open() {
  if (!process_) start();
  if (stage_ == Stage::started && survey().gpus.empty()) {
    return unavailable("no longer found by the driver");
  }
  if (std::exchange(stage_, Stage::open) == Stage::open) return {};
  const Received answer = process_->channel().receive(kLongestStart);
  if (!answer) return unavailable("not answering the driver");
  const auto reply = unpacked<Reply>(answer.bytes);
  return reply.error == 0 ? reply : unavailable(reply.trouble);
}

// Each launch has the whole of the patience.
Reply Worker::await_reply(std::size_t slot, std::chrono::milliseconds patience) {
  std::uint32_t launch = 0;
  auto deadline = Clock::now() + patience;
  for (pollfd reply{process_->channel().fd(), POLLIN}; ::poll(&reply, 1, kPollMilliseconds) <= 0;) {
    if (const std::uint32_t now = staging_.progress(slot); std::exchange(launch, now) != now) {
      deadline = Clock::now() + patience;
    } else if (Clock::now() > deadline) {
      return failure(fmt::format("the launch had not ended on the GPU after {:g} s",
                                 std::chrono::duration<double>(patience).count()),
                     CUDA_ERROR_LAUNCH_TIMEOUT);
    }
  }
  const Received answer = process_->channel().receive(kLongestStart);
  return answer ? unpacked<Reply>(answer.bytes) : failure("the process that had the GPU open died");
}

Worker::Lease::Lease(Worker& worker) : worker_(worker) {
  ++worker_.users_;
  std::unique_lock lock(worker_.slots_mutex_);
  worker_.slot_freed_.wait(lock, [&] { return !worker_.free_slots_.empty(); });
  slot_ = worker_.free_slots_.back();
  worker_.free_slots_.pop_back();
}

Worker::Lease::~Lease() {
  const std::scoped_lock lock(worker_.slots_mutex_);
  worker_.free_slots_.push_back(slot_);
  worker_.slot_freed_.notify_one();
  --worker_.users_;
}

Reply Worker::Lease::exchange(Request request, bool impatient) {
  request.slot = slot_;
  const std::string message = packed(request);
  const Staging& staging = worker_.staging_;
  staging.progress(slot_) = 0;

  const std::scoped_lock lock(worker_.process_mutex_);
  // Running out of memory may be one kernel's doing, so only a GPU that did not open is refused.
  if (const Condition last = worker_.condition(); !last.opened && last.is_shunned()) {
    return unavailable(last.trouble);
  }
  Reply reply = worker_.open();
  const bool opened = reply.error == 0;
  if (opened) {
    worker_.process_->channel().send(message);
    reply = worker_.await_reply(slot_, worker_.limits_.patience / (impatient ? 10 : 1));
  }
  failed_launch_ = staging.progress(slot_);
  if (reply.spent) worker_.process_.reset();
  if (reply.error != 0) staging.renew(slot_);
  const std::scoped_lock noting(worker_.condition_mutex_);
  worker_.condition_ = {opened, reply.trouble, Clock::now() + worker_.limits_.retry_after};
  return reply;
}

}  // namespace clinic::engine::gpu
