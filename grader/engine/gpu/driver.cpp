#include "engine/gpu/driver.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <array>
#include <cstdlib>

namespace clinic::engine::gpu {
namespace {

constexpr const char* kNoDriver =
    "no NVIDIA driver is installed. If this machine has an NVIDIA GPU, install its driver; in a "
    "container, start that with the GPU passed in.";

std::string advice_on(const DriverError& error) {
  switch (error.code) {
    case CUDA_ERROR_SHARED_OBJECT_INIT_FAILED:
    case CUDA_ERROR_STUB_LIBRARY: return kNoDriver;
    case CUDA_ERROR_SHARED_OBJECT_SYMBOL_NOT_FOUND:
      return "the NVIDIA driver is too old. Install version 525 or newer.";
    case CUDA_ERROR_NO_DEVICE:
      if (const char* visible = std::getenv("CUDA_VISIBLE_DEVICES")) {
        return fmt::format("CUDA_VISIBLE_DEVICES=\"{}\" leaves no GPU visible. Unset it.", visible);
      }
      return "the NVIDIA driver finds no GPU. On a cluster, ask for one (--gpus=1 under Slurm).";
    case CUDA_ERROR_SYSTEM_DRIVER_MISMATCH:
      return "the NVIDIA driver's library and kernel module differ, as they do after an update. "
             "Restart the machine.";
    default:
      return fmt::format("the NVIDIA driver did not start ({}). See what nvidia-smi says.",
                         error.what());
  }
}

}  // namespace

void* driver_function(const char* name) {
  static void* const library = ::dlopen("libcuda.so.1", RTLD_LAZY);
  if (library == nullptr) throw DriverError(CUDA_ERROR_SHARED_OBJECT_INIT_FAILED, kNoDriver);
  void* address = ::dlsym(library, name);
  if (address == nullptr) throw DriverError(CUDA_ERROR_SHARED_OBJECT_SYMBOL_NOT_FOUND, name);
  return address;
}

void throw_driver_error(CUresult code, const char* call) {
  const char* meaning = nullptr;
  (void)Call<decltype(cuGetErrorString)>("cuGetErrorString").attempt(code, &meaning);
  throw DriverError(code, fmt::format("{} gave error {}, {}", call, static_cast<int>(code),
                                      meaning != nullptr ? meaning : "which has no name"));
}

CUdevice Driver::device(int index) const {
  CUdevice device = 0;
  cuDeviceGet(&device, index);
  return device;
}

int Driver::attribute(CUdevice device, CUdevice_attribute which) const {
  int value = 0;
  cuDeviceGetAttribute(&value, which, device);
  return value;
}

GpuSurvey survey_gpus() {
  GpuSurvey survey;
  try {
    (void)Call<decltype(cuDriverGetVersion)>("cuDriverGetVersion").attempt(&survey.driver_version);
    const Driver driver;
    driver.cuInit(0);
    int count = 0;
    driver.cuDeviceGetCount(&count);
    if (count == 0) throw_driver_error(CUDA_ERROR_NO_DEVICE, "cuDeviceGetCount");
    for (int index = 0; index < count; ++index) {
      const CUdevice device = driver.device(index);
      std::array<char, 256> name{};
      driver.cuDeviceGetName(name.data(), static_cast<int>(name.size()) - 1, device);
      survey.gpus.push_back(
          {name.data(),
           10 * driver.attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
               driver.attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)});
    }
  } catch (const DriverError& error) {
    survey.gpus.clear();
    survey.problem = advice_on(error);
  }
  return survey;
}

std::string trouble_opening(int index, const DriverError& error) {
  if (error.code == CUDA_ERROR_OUT_OF_MEMORY) return kOutOfMemory;
  const Driver driver;
  CUdevice device = 0;
  int mode = CU_COMPUTEMODE_DEFAULT;
  if (driver.cuDeviceGet.attempt(&device, index) == CUDA_SUCCESS) {
    (void)driver.cuDeviceGetAttribute.attempt(&mode, CU_DEVICE_ATTRIBUTE_COMPUTE_MODE, device);
  }
  if (mode == CU_COMPUTEMODE_PROHIBITED) return "in a compute mode that prohibits its use";
  if (error.code != CUDA_ERROR_DEVICE_UNAVAILABLE) {
    return fmt::format("unable to start ({})", error.what());
  }
  return mode == CU_COMPUTEMODE_DEFAULT ? "busy" : "in exclusive mode and held by another program";
}

}  // namespace clinic::engine::gpu
