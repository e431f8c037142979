// With `--default-stream per-thread`, CUDA's headers add a suffix to the name of each call that
// has a stream. Such a call is the plain one, with another meaning for stream 0.
#include "runtime/standin/link.hpp"

namespace clinic::runtime::standin {
namespace {

template <auto call, class... Arguments>
cudaError_t call_per_thread(Arguments... arguments) {
  default_is_per_thread = true;
  const cudaError_t error = call(arguments...);
  default_is_per_thread = false;
  return error;
}

template <auto call, class... Arguments>
auto per_thread_form(cudaError_t (*)(Arguments...)) {
  return call_per_thread<call, Arguments...>;
}

}  // namespace

// An indirect function gives a template's instance a C name, without repeating its parameters.
#define CLINIC_PER_THREAD(call, suffix)                                        \
  decltype(&call) clinic_find_##call() { return per_thread_form<call>(call); } \
  [[gnu::ifunc("clinic_find_" #call)]] decltype(call) call##suffix

extern "C" {

cudaError_t __cudaLaunchKernel(const void*, dim3, dim3, void**, size_t, cudaStream_t);

CLINIC_PER_THREAD(cudaMemcpy, _ptds);
CLINIC_PER_THREAD(cudaMemcpy2D, _ptds);
CLINIC_PER_THREAD(cudaMemcpy3D, _ptds);
CLINIC_PER_THREAD(cudaMemcpyToSymbol, _ptds);
CLINIC_PER_THREAD(cudaMemcpyFromSymbol, _ptds);
CLINIC_PER_THREAD(cudaMemset, _ptds);
CLINIC_PER_THREAD(cudaMemset2D, _ptds);
CLINIC_PER_THREAD(cudaMemset3D, _ptds);
CLINIC_PER_THREAD(cudaMemcpyAsync, _ptsz);
CLINIC_PER_THREAD(cudaMemcpy2DAsync, _ptsz);
CLINIC_PER_THREAD(cudaMemcpy3DAsync, _ptsz);
CLINIC_PER_THREAD(cudaMemcpyToSymbolAsync, _ptsz);
CLINIC_PER_THREAD(cudaMemcpyFromSymbolAsync, _ptsz);
CLINIC_PER_THREAD(cudaMemsetAsync, _ptsz);
CLINIC_PER_THREAD(cudaMemset2DAsync, _ptsz);
CLINIC_PER_THREAD(cudaMemset3DAsync, _ptsz);
CLINIC_PER_THREAD(cudaMallocAsync, _ptsz);
CLINIC_PER_THREAD(cudaFreeAsync, _ptsz);
CLINIC_PER_THREAD(cudaMemPrefetchAsync, _ptsz);
CLINIC_PER_THREAD(cudaStreamAttachMemAsync, _ptsz);
CLINIC_PER_THREAD(__cudaLaunchKernel, _ptsz);
CLINIC_PER_THREAD(cudaLaunchKernel, _ptsz);
CLINIC_PER_THREAD(cudaLaunchKernelExC, _ptsz);
CLINIC_PER_THREAD(cudaLaunchCooperativeKernel, _ptsz);
CLINIC_PER_THREAD(cudaLaunchHostFunc, _ptsz);
CLINIC_PER_THREAD(cudaStreamAddCallback, _ptsz);
CLINIC_PER_THREAD(cudaStreamGetFlags, _ptsz);
CLINIC_PER_THREAD(cudaStreamGetPriority, _ptsz);
CLINIC_PER_THREAD(cudaStreamIsCapturing, _ptsz);
CLINIC_PER_THREAD(cudaStreamSetAttribute, _ptsz);
CLINIC_PER_THREAD(cudaStreamQuery, _ptsz);
CLINIC_PER_THREAD(cudaStreamSynchronize, _ptsz);
CLINIC_PER_THREAD(cudaStreamWaitEvent, _ptsz);
CLINIC_PER_THREAD(cudaEventRecord, _ptsz);
CLINIC_PER_THREAD(cudaEventRecordWithFlags, _ptsz);

}  // extern "C"
#undef CLINIC_PER_THREAD
}  // namespace clinic::runtime::standin
