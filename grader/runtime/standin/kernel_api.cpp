// What nvcc's generated code calls to register and launch kernels, and the calls about kernels.
#include <cstring>

#include "runtime/standin/link.hpp"

namespace clinic::runtime::standin {
namespace {

// The toolkit declares this in fatbinary_section.h.
struct FatBinaryWrapper {
  static constexpr int kMagic = 0x466243b1;
  int magic;
  int version;
  const Word* data;  // the magic with the header's size at the top, and then the size of the rest
};

struct Configuration {
  Call call;
  dim3 grid;
  dim3 block;
  size_t shared = 0;
  cudaStream_t stream = nullptr;
};

// A launch's arguments may themselves launch kernels. The one that was popped last stays in place.
constexpr int kDeepestLaunch = 16;
thread_local Configuration configurations[kDeepestLaunch];
thread_local int configured = 0;
thread_local const Call* chevrons = nullptr;

Bytes text_of(const char* text) { return {text, std::strlen(text)}; }

cudaError_t launch(const char* name, const void* function, dim3 grid, dim3 block, void** arguments,
                   size_t shared, cudaStream_t stream, bool is_cooperative = false) {
  // Here the innermost line of the user's would be the kernel's definition.
  const Call call = chevrons != nullptr ? *chevrons : Call(name);
  chevrons = nullptr;
  const Answer kernel = ask(call, wire::ListParameters{word_of(function)});
  if (kernel.error() != cudaSuccess) return finish(kernel.error());

  const Word* sizes = kernel.items<Word>();
  size_t size = 0;
  for (size_t i = 0; i < kernel.count<Word>(); ++i) size += sizes[i];
  char* packed = static_cast<char*>(__builtin_alloca(size));
  for (size_t i = 0, at = 0; i < kernel.count<Word>(); at += sizes[i++]) {
    std::memcpy(packed + at, arguments[i], sizes[i]);
  }
  const Answer answer = ask(call,
                            wire::Launch{word_of(function),
                                         {grid.x, grid.y, grid.z},
                                         {block.x, block.y, block.z},
                                         shared,
                                         limits.values[cudaLimitStackSize],
                                         limits.values[cudaLimitMallocHeapSize],
                                         stream_of(stream),
                                         is_cooperative},
                            {packed, size});
  if (answer.first != 0) limits.heap_is_fixed = true;
  const bool is_bad_shape = answer.error() == cudaErrorInvalidConfiguration;
  return finish(is_bad_shape && CUDART_VERSION >= 13000 ? cudaErrorInvalidValue : answer.error());
}

// A call that returns its error has told the program of it.
cudaError_t returned(cudaError_t error) {
  if (error != cudaSuccess) ask(Call(), wire::ErrorSeen{});
  return error;
}

}  // namespace

extern "C" {

void** __cudaRegisterFatBinary(void* fat_binary) {
  const auto& wrapper = *static_cast<const FatBinaryWrapper*>(fat_binary);
  if (wrapper.magic != FatBinaryWrapper::kMagic) lack("the fat binaries of this version of nvcc");
  const Bytes bytes{wrapper.data, (wrapper.data[0] >> 48) + wrapper.data[1]};
  return static_cast<void**>(pointer_to(ask(Call(), wire::AddModule{}, bytes).first));
}
void __cudaRegisterFatBinaryEnd(void**) {}
void __cudaUnregisterFatBinary(void**) {}
char __cudaInitModule(void**) { return 1; }

void __cudaRegisterFunction(void** module, const char* function, char*, const char* name, int,
                            uint3*, uint3*, dim3*, dim3*, int*) {
  ask(Call(), wire::AddKernel{word_of(module), word_of(function)}, text_of(name));
}

void __cudaRegisterVar(void** module, char* symbol, char*, const char* name, int, size_t, int,
                       int) {
  ask(Call(), wire::AddVariable{word_of(module), word_of(symbol), false}, text_of(name));
}

void __cudaRegisterManagedVar(void** module, void** pointer, char*, const char* name, int, size_t,
                              int, int) {
  *pointer =
      pointer_to(ask(Call(), wire::AddVariable{word_of(module), 0, true}, text_of(name)).first);
}

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared, cudaStream_t stream) {
  if (configured == kDeepestLaunch) lack("launches nested this deep in each other's arguments");
  configurations[configured++] = {Call("the launch"), grid, block, shared, stream};
  return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* shared, void* stream) {
  if (configured == 0) return finish(cudaErrorMissingConfiguration);
  const Configuration& configuration = configurations[--configured];
  chevrons = &configuration.call;
  *grid = configuration.grid;
  *block = configuration.block;
  *shared = configuration.shared;
  *static_cast<cudaStream_t*>(stream) = configuration.stream;
  return cudaSuccess;
}

// A kernel's handle is the address of its function on the host.
cudaError_t __cudaGetKernel(const void** kernel, const void* function) {
  *kernel = function;
  return cudaSuccess;
}

cudaError_t __cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                               size_t shared, cudaStream_t stream) {
  return launch(__func__, kernel, grid, block, arguments, shared, stream);
}

cudaError_t cudaLaunchKernel(const void* function, dim3 grid, dim3 block, void** arguments,
                             size_t shared, cudaStream_t stream) {
  const bool is_direct = chevrons == nullptr;
  const cudaError_t error = launch(__func__, function, grid, block, arguments, shared, stream);
  return is_direct ? returned(error) : error;
}

cudaError_t cudaLaunchCooperativeKernel(const void* function, dim3 grid, dim3 block,
                                        void** arguments, size_t shared, cudaStream_t stream) {
  return returned(launch(__func__, function, grid, block, arguments, shared, stream, true));
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* function,
                                void** arguments) {
  if (config == nullptr) return finish(cudaErrorInvalidValue);
  bool is_cooperative = false;
  for (unsigned i = 0; i < config->numAttrs; ++i) {
    const cudaLaunchAttribute& attribute = config->attrs[i];
    if (attribute.id == cudaLaunchAttributeCooperative) {
      is_cooperative = attribute.val.cooperative != 0;
    } else if (attribute.id != cudaLaunchAttributeIgnore &&
               attribute.id != cudaLaunchAttributePriority) {
      lack("attributes of a launch other than its priority and cudaLaunchAttributeCooperative");
    }
  }
  return returned(launch(__func__, function, config->gridDim, config->blockDim, arguments,
                         config->dynamicSmemBytes, config->stream, is_cooperative));
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* function) {
  if (attributes == nullptr) return finish(cudaErrorInvalidValue);
  const Answer kernel = ask(Call(__func__), wire::InspectKernel{word_of(function)});
  if (kernel.error() != cudaSuccess) return finish(kernel.error());
  const wire::Attributes& found = *kernel.items<wire::Attributes>();
  *attributes = {};
  attributes->numRegs = static_cast<int>(found.registers);
  attributes->localSizeBytes = found.local_bytes;
  attributes->sharedSizeBytes = found.static_shared;
  attributes->maxDynamicSharedSizeBytes = static_cast<int>(found.most_dynamic_shared);
  attributes->maxThreadsPerBlock = static_cast<int>(found.most_threads);
  attributes->ptxVersion = attributes->binaryVersion = sim::kTarget.arch;
  attributes->preferredShmemCarveout = cudaSharedmemCarveoutDefault;
  return finish();
}

cudaError_t cudaFuncSetAttribute(const void* function, cudaFuncAttribute attribute, int value) {
  if (attribute == cudaFuncAttributePreferredSharedMemoryCarveout &&
      (value < cudaSharedmemCarveoutDefault || value > cudaSharedmemCarveoutMaxShared)) {
    return finish(cudaErrorInvalidValue);
  }
  if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize) return finish();
  return tell(__func__, wire::AllowShared{word_of(function), static_cast<Word>(value)});
}

cudaError_t cudaFuncSetCacheConfig(const void*, cudaFuncCache) { return finish(); }
cudaError_t cudaFuncSetSharedMemConfig(const void*, cudaSharedMemConfig) { return finish(); }

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* function,
                                                          int threads, size_t shared) {
  if (blocks == nullptr || threads <= 0) return finish(cudaErrorInvalidValue);
  cudaFuncAttributes kernel{};
  if (const cudaError_t error = cudaFuncGetAttributes(&kernel, function)) return error;
  const Word fit =
      sim::kTarget.blocks_that_fit(threads, kernel.numRegs, kernel.sharedSizeBytes + shared);
  const bool can_start = threads <= kernel.maxThreadsPerBlock &&
                         shared <= static_cast<size_t>(kernel.maxDynamicSharedSizeBytes);
  *blocks = can_start ? static_cast<int>(fit) : 0;
  return finish();
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks,
                                                                   const void* function,
                                                                   int threads, size_t shared,
                                                                   unsigned) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, function, threads, shared);
}

}  // extern "C"
}  // namespace clinic::runtime::standin
