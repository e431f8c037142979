// The one device, which is the simulator's target.
#include <cstring>

#include "runtime/standin/link.hpp"

namespace clinic::runtime::standin {
namespace {

constexpr int kKilohertz = 1'000'000;

unsigned device_flags = cudaDeviceMapHost;
cudaFuncCache cache_preference = cudaFuncCachePreferNone;

cudaDeviceProp properties() {
  const sim::Target& target = sim::kTarget;
  cudaDeviceProp device{};
  std::strcpy(device.name, "Kernel Clinic simulator");
  device.major = target.arch / 10;
  device.multiProcessorCount = static_cast<int>(target.multiprocessors);
  device.totalGlobalMem = wire::kDeviceBytes;
  device.totalConstMem = 64 << 10;
  device.sharedMemPerBlock = target.shared_bytes;
  device.sharedMemPerBlockOptin = target.opt_in_shared_bytes;
  device.reservedSharedMemPerBlock = target.reserved_shared_bytes;
  device.sharedMemPerMultiprocessor = target.opt_in_shared_bytes + target.reserved_shared_bytes;
  device.regsPerBlock = device.regsPerMultiprocessor = static_cast<int>(target.registers);
  device.warpSize = 32;
  device.maxThreadsPerBlock = static_cast<int>(target.block_threads);
  std::memcpy(device.maxThreadsDim, target.block, sizeof target.block);
  std::memcpy(device.maxGridSize, target.grid, sizeof target.grid);
  device.memPitch = 0x7fffffff;
  device.maxThreadsPerMultiProcessor = static_cast<int>(target.warps) * device.warpSize;
  device.maxBlocksPerMultiProcessor = static_cast<int>(target.blocks);
  device.textureAlignment = wire::kPitchAlignment;
  device.texturePitchAlignment = 32;
  device.memoryBusWidth = 256;
  device.l2CacheSize = 4 << 20;
  device.asyncEngineCount = 2;
  device.canMapHostMemory = device.concurrentKernels = device.unifiedAddressing = 1;
  device.managedMemory = device.concurrentManagedAccess = device.hostRegisterSupported = 1;
  device.streamPrioritiesSupported = device.memoryPoolsSupported = 1;
  device.computePreemptionSupported = device.canUseHostPointerForRegisteredMem = 1;
  device.cooperativeLaunch = 1;
#if CUDART_VERSION < 13000
  device.clockRate = device.memoryClockRate = kKilohertz;
  device.deviceOverlap = 1;
  device.singleToDoublePrecisionPerfRatio = 2;
#endif
  return device;
}

// What is not listed is a feature that the device lacks.
size_t attribute_of(const cudaDeviceProp& device, cudaDeviceAttr attribute) {
  switch (attribute) {
    case cudaDevAttrComputeCapabilityMajor: return device.major;
    case cudaDevAttrMultiProcessorCount: return device.multiProcessorCount;
    case cudaDevAttrTotalConstantMemory: return device.totalConstMem;
    case cudaDevAttrMaxSharedMemoryPerBlock: return device.sharedMemPerBlock;
    case cudaDevAttrMaxSharedMemoryPerBlockOptin: return device.sharedMemPerBlockOptin;
    case cudaDevAttrReservedSharedMemoryPerBlock: return device.reservedSharedMemPerBlock;
    case cudaDevAttrMaxSharedMemoryPerMultiprocessor: return device.sharedMemPerMultiprocessor;
    case cudaDevAttrMaxRegistersPerBlock: return device.regsPerBlock;
    case cudaDevAttrMaxRegistersPerMultiprocessor: return device.regsPerMultiprocessor;
    case cudaDevAttrWarpSize: return device.warpSize;
    case cudaDevAttrMaxThreadsPerBlock: return device.maxThreadsPerBlock;
    case cudaDevAttrMaxBlockDimX: return device.maxThreadsDim[0];
    case cudaDevAttrMaxBlockDimY: return device.maxThreadsDim[1];
    case cudaDevAttrMaxBlockDimZ: return device.maxThreadsDim[2];
    case cudaDevAttrMaxGridDimX: return device.maxGridSize[0];
    case cudaDevAttrMaxGridDimY: return device.maxGridSize[1];
    case cudaDevAttrMaxGridDimZ: return device.maxGridSize[2];
    case cudaDevAttrMaxPitch: return device.memPitch;
    case cudaDevAttrMaxThreadsPerMultiProcessor: return device.maxThreadsPerMultiProcessor;
    case cudaDevAttrMaxBlocksPerMultiprocessor: return device.maxBlocksPerMultiProcessor;
    case cudaDevAttrTextureAlignment: return device.textureAlignment;
    case cudaDevAttrTexturePitchAlignment: return device.texturePitchAlignment;
    case cudaDevAttrGlobalMemoryBusWidth: return device.memoryBusWidth;
    case cudaDevAttrL2CacheSize: return device.l2CacheSize;
    case cudaDevAttrAsyncEngineCount: return device.asyncEngineCount;
    case cudaDevAttrClockRate:
    case cudaDevAttrMemoryClockRate: return kKilohertz;
    case cudaDevAttrSingleToDoublePrecisionPerfRatio: return 2;
    case cudaDevAttrComputePreemptionSupported:
    case cudaDevAttrCanUseHostPointerForRegisteredMem:
    case cudaDevAttrCooperativeLaunch:
    case cudaDevAttrGpuOverlap:
    case cudaDevAttrCanMapHostMemory:
    case cudaDevAttrConcurrentKernels:
    case cudaDevAttrUnifiedAddressing:
    case cudaDevAttrManagedMemory:
    case cudaDevAttrConcurrentManagedAccess:
    case cudaDevAttrHostRegisterSupported:
    case cudaDevAttrStreamPrioritiesSupported:
    case cudaDevAttrMemoryPoolsSupported: return 1;
    default: return 0;
  }
}

// Questions about the device are answered even after a kernel's fault.
template <class T, class Value>
cudaError_t give(T* into, const Value& value, int device = 0) {
  if (into == nullptr) return remember(cudaErrorInvalidValue);
  if (device != 0) return remember(cudaErrorInvalidDevice);
  *into = static_cast<T>(value);
  return cudaSuccess;
}

cudaError_t validity_of(cudaLimit limit) {
  if (static_cast<size_t>(limit) >= sizeof limits.values / sizeof(size_t))
    return cudaErrorInvalidValue;
  return limit == cudaLimitDevRuntimeSyncDepth ? cudaErrorUnsupportedLimit : cudaSuccess;
}

}  // namespace

extern "C" {

cudaError_t cudaGetDeviceCount(int* count) { return give(count, 1); }
cudaError_t cudaGetDevice(int* device) { return give(device, 0); }
cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp*) { return give(device, 0); }
cudaError_t cudaSetDevice(int device) {
  return finish(device == 0 ? cudaSuccess : cudaErrorInvalidDevice);
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* into, int device) {
  return give(into, properties(), device);
}
cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  if (attribute < 1 || attribute >= cudaDevAttrMax) return remember(cudaErrorInvalidValue);
  return give(value, attribute_of(properties(), attribute), device);
}
cudaError_t cudaDeviceCanAccessPeer(int* can, int device, int peer) {
  return give(can, 0, device | peer);
}
cudaError_t cudaDriverGetVersion(int* version) { return give(version, CUDART_VERSION); }
cudaError_t cudaRuntimeGetVersion(int* version) { return give(version, CUDART_VERSION); }

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  if (least != nullptr) *least = 0;
  if (greatest != nullptr) *greatest = -5;
  return finish();
}

cudaError_t cudaGetDeviceFlags(unsigned* flags) { return give(flags, device_flags); }
cudaError_t cudaSetDeviceFlags(unsigned flags) {
  if ((flags & ~cudaDeviceMask) != 0) return finish(cudaErrorInvalidValue);
  return give(&device_flags, flags | cudaDeviceMapHost);
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* choice) {
  return give(choice, cache_preference);
}
cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache choice) {
  return give(&cache_preference, choice);
}
cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig) { return finish(); }

cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit) {
  if (const cudaError_t error = finish(validity_of(limit))) return error;
  return give(value, limits.values[limit]);
}
cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
  if (const cudaError_t error = finish(validity_of(limit))) return error;
  if (limit == cudaLimitMallocHeapSize && limits.heap_is_fixed)
    return finish(cudaErrorInvalidValue);
  return give(&limits.values[limit], value);
}

cudaError_t cudaDeviceSynchronize() { return tell(__func__, wire::WaitForDevice{}); }

cudaError_t cudaDeviceReset() {
  const cudaError_t error = ask(Call(__func__), wire::Reset{}).error();
  limits = {};
  return remember(error);
}

#if CUDART_VERSION < 13000
cudaError_t cudaThreadSynchronize() { return cudaDeviceSynchronize(); }
cudaError_t cudaThreadExit() { return cudaDeviceReset(); }
#endif

cudaError_t cudaCtxResetPersistingL2Cache() { return finish(); }
cudaError_t cudaProfilerStart() { return finish(); }
cudaError_t cudaProfilerStop() { return finish(); }

}  // extern "C"
}  // namespace clinic::runtime::standin
