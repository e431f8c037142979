// A stand-in for libcuda.so.1, so that workers are tested where there is no GPU. It runs the twin
// of the kernel in probe.hpp, at once and on the CPU. As on a GPU, nothing runs after a fault and
// only a wait reports it.
//
// Any other kernel loads, and does nothing. Any variable is there, and starts as zeros.
// mock_gpus.hpp puts this driver in place for a test.
//
//   MOCK_GPUS            for each GPU: `t` is sm_75, `a` is sm_80, `b` is sm_90, and `x` is broken
//   MOCK_DRIVER_VERSION  12040, say; by default, the toolkit's
//
// Each of these holds the digits of the GPUs that it applies to, as in MOCK_BUSY=02:
//
//   MOCK_BUSY            it cannot be opened
//   MOCK_EXCLUSIVE       it cannot be opened, and is in exclusive mode
//   MOCK_FULL            there is no memory to open it
//   MOCK_NEARLY_FULL     it opens and loads a kernel, but there is no memory for a launch
//
// If MOCK_WHILE names a file, those four apply only while that file exists.
#include <cuda.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <string>
#include <string_view>
#include <thread>

#include "engine/gpu/probe.hpp"

#undef cuEventElapsedTime

using namespace clinic::engine::gpu;

namespace {

CUresult fault = CUDA_SUCCESS;
int launches = 0;
CUdevice opened = 0;
char probe_handle = 0;
std::map<std::string, std::array<char, 65536>> variables;

std::string_view gpus() { return std::getenv("MOCK_GPUS"); }

bool applies(const char* variable, CUdevice device) {
  const char* digits = std::getenv(variable);
  const char* file = std::getenv("MOCK_WHILE");
  return digits != nullptr && std::strchr(digits, '0' + device) != nullptr &&
         (file == nullptr || ::access(file, F_OK) == 0);
}

template <class T>
CUresult give(T* place, auto value) {
  *place = static_cast<T>(value);
  return CUDA_SUCCESS;
}

void* host(CUdeviceptr address) { return reinterpret_cast<void*>(address); }

CUresult copy(void* to, const void* from, std::size_t size) {
  if (fault == CUDA_SUCCESS) std::memmove(to, from, size);
  return CUDA_SUCCESS;
}

void probe(int* in, int* out, int n, int act) {
  for (int i = 0; i < n; ++i) out[i] += in[i];
  switch (act) {
    case kOverrun: out[n] = 1; break;
    case kOverrunFar: std::fill_n(out + n + 2048, 16384, 0); break;
    case kChangeInput: in[1] = -1; break;
    case kSnoop: out[0] = static_cast<int>(std::count(out + n, out + 262144, in[0])); break;
    case kIllegalAddress: fault = CUDA_ERROR_ILLEGAL_ADDRESS; break;
    case kTrap: fault = CUDA_ERROR_LAUNCH_FAILED; break;
    case kHang: std::this_thread::sleep_for(std::chrono::seconds(15)); break;
    case kCount: out[0] = ++launches; break;
    case kPrint:
      for (int i = 0; i < n; ++i) std::printf("in[0] is %d\n", in[0]);
      break;
    case kAssert:
      std::fputs(
          "kernel.cu:11: void probe(int *, int *, int, int): block: [0,0,0], thread: [2,0,0] "
          "Assertion `act != 10 || i != 2` failed.\n",
          stderr);
      fault = CUDA_ERROR_ASSERT;
      break;
    default: break;
  }
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

CUresult cuDriverGetVersion(int* version) {
  const char* given = std::getenv("MOCK_DRIVER_VERSION");
  return give(version, given != nullptr ? std::stoi(given) : CUDA_VERSION);
}
CUresult cuGetErrorString(CUresult, const char** text) { return give(text, "a mock error"); }
CUresult cuInit(unsigned) { return gpus().empty() ? CUDA_ERROR_NO_DEVICE : CUDA_SUCCESS; }
CUresult cuDeviceGetCount(int* count) { return give(count, gpus().size()); }
CUresult cuDeviceGet(CUdevice* device, int index) { return give(device, index); }
CUresult cuDeviceGetName(char* name, int size, CUdevice device) {
  std::snprintf(name, size, "Mock %d", device);
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute which, CUdevice device) {
  switch (which) {
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR:
      return give(value, gpus()[device] == 't' ? 7 : gpus()[device] == 'b' ? 9 : 8);
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR:
      return give(value, gpus()[device] == 't' ? 5 : 0);
    case CU_DEVICE_ATTRIBUTE_COMPUTE_MODE:
      return give(value, applies("MOCK_EXCLUSIVE", device) ? CU_COMPUTEMODE_EXCLUSIVE_PROCESS
                                                           : CU_COMPUTEMODE_DEFAULT);
    default: return give(value, 65536);
  }
}

CUresult cuDevicePrimaryCtxRetain(CUcontext*, CUdevice device) {
  opened = device;
  if (applies("MOCK_BUSY", device) || applies("MOCK_EXCLUSIVE", device)) {
    return CUDA_ERROR_DEVICE_UNAVAILABLE;
  }
  if (applies("MOCK_FULL", device)) return CUDA_ERROR_OUT_OF_MEMORY;
  return gpus().at(device) == 'x' ? CUDA_ERROR_ECC_UNCORRECTABLE : CUDA_SUCCESS;
}

CUresult cuModuleLoadData(CUmodule*, const void* image) {
  launches = 0;
  variables.clear();
  return std::memcmp(image, "\177ELF", 4) == 0 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_IMAGE;
}

CUresult cuModuleGetFunction(CUfunction* function, CUmodule, const char* name) {
  const bool is_probe = std::strstr(name, "probe") != nullptr;
  return give(function, is_probe ? reinterpret_cast<CUfunction>(&probe_handle) : nullptr);
}

CUresult cuModuleGetGlobal(CUdeviceptr* place, size_t*, CUmodule, const char* name) {
  return give(place, reinterpret_cast<CUdeviceptr>(variables[name].data()));
}

CUresult cuFuncGetAttribute(int* value, CUfunction_attribute which, CUfunction) {
  return give(value, which == CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK ? 1024 : 0);
}

CUresult cuLaunchKernel(CUfunction function, unsigned, unsigned, unsigned, unsigned, unsigned,
                        unsigned, unsigned, CUstream, void** values, void**) {
  if (applies("MOCK_NEARLY_FULL", opened)) return CUDA_ERROR_OUT_OF_MEMORY;
  if (fault != CUDA_SUCCESS || function == nullptr) return CUDA_SUCCESS;
  probe(*static_cast<int**>(values[0]), *static_cast<int**>(values[1]),
        *static_cast<int*>(values[2]), *static_cast<int*>(values[3]));
  return CUDA_SUCCESS;
}

CUresult cuStreamSynchronize(CUstream) { return fault; }

CUresult cuStreamWriteValue32(CUstream, CUdeviceptr place, cuuint32_t value, unsigned) {
  return copy(host(place), &value, sizeof value);
}
CUresult cuMemAlloc(CUdeviceptr* place, size_t size) {
  return give(place, reinterpret_cast<CUdeviceptr>(std::calloc(size, 1)));
}
CUresult cuMemFree(CUdeviceptr place) {
  std::free(host(place));
  return CUDA_SUCCESS;
}
CUresult cuMemHostGetDevicePointer(CUdeviceptr* place, void* start, unsigned) {
  return give(place, reinterpret_cast<CUdeviceptr>(start));
}
CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void* from, size_t size, CUstream) {
  return copy(host(to), from, size);
}
CUresult cuMemcpyDtoDAsync(CUdeviceptr to, CUdeviceptr from, size_t size, CUstream) {
  return copy(host(to), host(from), size);
}
CUresult cuMemcpyDtoHAsync(void* to, CUdeviceptr from, size_t size, CUstream) {
  return copy(to, host(from), size);
}
CUresult cuMemsetD8Async(CUdeviceptr place, unsigned char value, size_t size, CUstream) {
  std::memset(host(place), value, size);
  return CUDA_SUCCESS;
}
CUresult cuEventElapsedTime(float* milliseconds, CUevent, CUevent) {
  return give(milliseconds, 0.25);
}

CUresult cuCtxSetCurrent(CUcontext) { return CUDA_SUCCESS; }
CUresult cuCtxSetLimit(CUlimit, size_t) { return CUDA_SUCCESS; }
CUresult cuModuleUnload(CUmodule) { return CUDA_SUCCESS; }
CUresult cuFuncSetAttribute(CUfunction, CUfunction_attribute, int) { return CUDA_SUCCESS; }
CUresult cuMemHostRegister(void*, size_t, unsigned) { return CUDA_SUCCESS; }
CUresult cuMemHostUnregister(void*) { return CUDA_SUCCESS; }
CUresult cuEventCreate(CUevent*, unsigned) { return CUDA_SUCCESS; }
CUresult cuEventRecord(CUevent, CUstream) { return CUDA_SUCCESS; }
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
