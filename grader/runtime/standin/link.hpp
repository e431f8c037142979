// The stand-in's line to `clinic`. The stand-in is compiled anew beside each program, with that
// program's compiler and CUDA headers, so it keeps to C's library, which is quick to read. It is
// called before `main`, so none of its state has a constructor.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdlib>

#include "runtime/standin/wire.hpp"

namespace clinic::runtime::standin {

using wire::Word;

inline Word word_of(const void* pointer) { return reinterpret_cast<Word>(pointer); }
inline void* pointer_to(Word word) { return reinterpret_cast<void*>(word); }

// By `cudaLimit`.
inline size_t limits[] = {1024, 1 << 20, 8 << 20, 2, 2048, 64, 0};

// A call of the API, and where the program makes it.
struct Call {
  Call() = default;
  explicit Call(const char* name);

  const char* name = "";
  wire::Trace trace{};
};

struct Bytes {
  const void* data = nullptr;
  std::size_t size = 0;
};

class Answer : public wire::Reply {
 public:
  Answer(const Call& call, wire::Op op, Bytes request, Bytes more);
  Answer(const Answer&) = delete;
  Answer& operator=(const Answer&) = delete;
  ~Answer() { std::free(more_); }

  [[nodiscard]] cudaError_t error() const { return static_cast<cudaError_t>(status); }

  // What followed the reply.
  template <class T>
  [[nodiscard]] const T* items() const {
    return static_cast<const T*>(more_);
  }
  template <class T>
  [[nodiscard]] std::size_t count() const {
    return size_ / sizeof(T);
  }

 private:
  void* more_ = nullptr;
  std::size_t size_ = 0;
};

template <class Request>
Answer ask(const Call& call, const Request& request, Bytes more = {}) {
  return {call, Request::kOp, {&request, sizeof request}, more};
}

// Every call of the API returns through this, which keeps the last error. Once a kernel's fault has
// come to light it is what they all return.
cudaError_t finish(cudaError_t error = cudaSuccess);

// Kernels have ended by the time their launch returns, but only now does the host get to see what
// they printed, how they failed, and the managed memory that they wrote.
cudaError_t synchronise();

// Pages that are barred or guarded tell `clinic` of the first touch. Guards last until lifted.
void bar(wire::Span span);
void guard(wire::Span span);
void lift_guards();

[[noreturn]] void lack(const char* what);

}  // namespace clinic::runtime::standin
