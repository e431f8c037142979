#include "engine/gpu/executor.hpp"

#include <algorithm>
#include <cstring>
#include <limits>
#include <thread>

#include "engine/gpu/image.hpp"
#include "support/text.hpp"

namespace clinic::engine::gpu {
namespace {

using support::contains;

constexpr CUstream kStream = nullptr;
constexpr std::size_t kMargin = std::size_t{16} << 20;  // on each side of the work area
constexpr std::size_t kMemoryStep = std::size_t{128} << 20;
constexpr std::size_t kPinStep = std::size_t{4} << 20;
constexpr int kDefaultStack = 1024;
constexpr int kTimings = 5;
constexpr float kLongestTiming = 20'000;  // microseconds; a kernel this slow is steady at once

// A GPU in exclusive mode stays taken until the worker before us is quite gone.
CUcontext open_context(const Driver& driver, CUdevice device, bool may_wait) {
  CUcontext context = nullptr;
  for (int tries = 0; may_wait && tries < 20; ++tries) {
    const CUresult code = driver.cuDevicePrimaryCtxRetain.attempt(&context, device);
    if (code == CUDA_SUCCESS) return context;
    if (code != CUDA_ERROR_DEVICE_UNAVAILABLE) break;
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  }
  driver.cuDevicePrimaryCtxRetain(&context, device);
  return context;
}

}  // namespace

Executor::Executor(int index, bool may_wait, const Staging& staging)
    : staging_(staging), device_(driver_.device(index)) {
  driver_.cuCtxSetCurrent(open_context(driver_, device_, may_wait));
  driver_.cuEventCreate(&started_, CU_EVENT_DEFAULT);
  driver_.cuEventCreate(&ended_, CU_EVENT_DEFAULT);
}

Reply Executor::execute(const Request& request) {
  Reply reply;
  try {
    LoadedModule module(driver_, request);
    bool grows_stack = false;
    for (const std::string& kernel : request.kernels) {
      const auto attribute = [&](auto which) { return module.attribute(kernel, which); };
      reply.needs.push_back({.registers = attribute(CU_FUNC_ATTRIBUTE_NUM_REGS),
                             .static_shared = attribute(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES),
                             .most_threads = attribute(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
                             .shared_available = driver_.attribute(
                                 device_, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN)});
      grows_stack |= attribute(CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES) > kDefaultStack;
    }
    if (request.launches.empty()) return reply;
    run_launches(request, module, reply.traces);
    // The driver grows every thread's stack for such a kernel, and would leave it so for the next.
    if (grows_stack) driver_.cuCtxSetLimit(CU_LIMIT_STACK_SIZE, kDefaultStack);
    // Nothing but the end of the context empties the device's heap.
    reply.spent = contains(request.cubin, std::string_view("\0malloc\0", 8));
  } catch (const DriverError& error) {
    reply.error = error.code;
    reply.problem = error.what();
    if (error.code == CUDA_ERROR_OUT_OF_MEMORY) reply.trouble = kOutOfMemory;
    reply.said = said_.take();
    reply.spent = true;
    if (!reply.traces.empty()) reply.traces.back().printed = printed_.take();
  }
  return reply;
}

void Executor::run_launches(const Request& request, LoadedModule& module,
                            std::vector<LaunchLog>& traces) {
  std::size_t total = 0;
  std::size_t largest = 0;
  for (const PackedLaunch& launch : request.launches) {
    total += launch.image_size;
    largest = std::max(largest, launch.image_size);
  }
  const std::size_t used = total + kMargin + largest + kMargin;
  const CUdeviceptr store = reserve(used);
  const CUdeviceptr work = store + total + kMargin;
  const std::optional<CUdeviceptr> progress = pin(request.slot, total).progress;
  const bool one_by_one = request.timed || module.leaves_traces() || !progress;
  std::byte* const images = staging_.images(request.slot).data();

  driver_.cuMemcpyHtoDAsync(store, images, total, kStream);
  CUdeviceptr image = store;
  for (std::uint32_t index = 0; const PackedLaunch& launch : request.launches) {
    LaunchLog& trace = traces.emplace_back();
    if (one_by_one) {
      staging_.progress(request.slot) = index++;
    } else {
      driver_.cuStreamWriteValue32(kStream, *progress, index++, CU_STREAM_WRITE_VALUE_DEFAULT);
    }
    if (request.timed) {
      trace.microseconds = best_time(launch, module, image, work);
    } else {
      enqueue(launch, module, image, work, false);
    }
    driver_.cuMemcpyDtoDAsync(image, work, launch.image_size, kStream);
    image += launch.image_size;
    if (one_by_one) {
      driver_.cuStreamSynchronize(kStream);
      trace.printed = printed_.take();
    }
  }
  driver_.cuMemcpyDtoHAsync(images, store, total, kStream);
  driver_.cuMemsetD8Async(store, 0, used, kStream);
  driver_.cuStreamSynchronize(kStream);
}

void Executor::enqueue(const PackedLaunch& launch, LoadedModule& module, CUdeviceptr image,
                       CUdeviceptr work, bool timed) {
  module.prepare(launch);
  driver_.cuMemcpyDtoDAsync(work, image, launch.image_size, kStream);
  // The clock starts at the first kernel, so that filling a lab's constants is not timed.
  const auto first = std::ranges::find(launch.steps, PackedStep::Kind::kernel, &PackedStep::kind);
  const auto enqueue_one = [&](const PackedStep& step) { enqueue_step(step, module, work); };
  std::for_each(launch.steps.begin(), first, enqueue_one);
  if (timed) driver_.cuEventRecord(started_, kStream);
  std::for_each(first, launch.steps.end(), enqueue_one);
  if (timed) driver_.cuEventRecord(ended_, kStream);
}

void Executor::enqueue_step(const PackedStep& step, const LoadedModule& module, CUdeviceptr work) {
  const auto at = [&](const PackedAddress& address) -> CUdeviceptr {
    return (address.variable.empty() ? work : module.address_of(address.variable)) + address.offset;
  };
  switch (step.kind) {
    case PackedStep::Kind::copy:
      if (step.size != 0) driver_.cuMemcpyDtoDAsync(at(step.to), at(step.from), step.size, kStream);
      break;
    case PackedStep::Kind::fill:
      if (step.size != 0) driver_.cuMemsetD8Async(at(step.to), step.value, step.size, kStream);
      break;
    case PackedStep::Kind::wait: driver_.cuStreamSynchronize(kStream); break;
    case PackedStep::Kind::pointer: {
      // The driver has read memory that is not pinned by the time that the call returns.
      const CUdeviceptr target = at(step.from);
      driver_.cuMemcpyHtoDAsync(at(step.to), &target, sizeof target, kStream);
      break;
    }
    case PackedStep::Kind::kernel: {
      std::vector<std::string> arguments = step.arguments;
      for (const PackedStep::Pointer& pointer : step.pointers) {
        const CUdeviceptr target = at(pointer.target);
        std::memcpy(&arguments[pointer.argument][pointer.offset], &target, sizeof target);
      }
      std::vector<void*> values;
      for (std::string& argument : arguments) values.push_back(argument.data());
      const auto& [grid, block] = step.shape;
      driver_.cuLaunchKernel(module.function(step.kernel), grid.x, grid.y, grid.z, block.x, block.y,
                             block.z, step.dynamic_shared, kStream, values.data(), nullptr);
      break;
    }
  }
}

// The work area and the printing are left as by the last launch alone.
float Executor::best_time(const PackedLaunch& launch, LoadedModule& module, CUdeviceptr image,
                          CUdeviceptr work) {
  float best = std::numeric_limits<float>::max();
  for (int round = 0; round < kTimings && (round == 0 || best < kLongestTiming); ++round) {
    printed_.take();
    enqueue(launch, module, image, work, true);
    driver_.cuStreamSynchronize(kStream);
    float milliseconds = 0;
    driver_.cuEventElapsedTime(&milliseconds, started_, ended_);
    best = std::min(best, 1000 * milliseconds);
  }
  return best;
}

const Executor::Pin& Executor::pin(std::size_t slot, std::size_t size) {
  Pin& pin = pins_.at(slot);
  size = round_up(Staging::kHeaderSize + size, kPinStep);
  if (size <= pin.size) return pin;
  void* const start = staging_.start(slot);
  if (pin.progress) driver_.cuMemHostUnregister(start);
  pin = {size};
  if (driver_.cuMemHostRegister.attempt(start, size, CU_MEMHOSTREGISTER_DEVICEMAP) ==
      CUDA_SUCCESS) {
    driver_.cuMemHostGetDevicePointer(&pin.progress.emplace(), start, 0);
  }
  return pin;
}

CUdeviceptr Executor::reserve(std::size_t size) {
  if (size <= memory_size_) return memory_;
  if (memory_ != 0) driver_.cuMemFree(memory_);
  memory_size_ = round_up(size, kMemoryStep);
  driver_.cuMemAlloc(&memory_, memory_size_);
  return memory_;
}

}  // namespace clinic::engine::gpu
