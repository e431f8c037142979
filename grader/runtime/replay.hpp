// Writes down what a lab's host code has the device do, for a GPU to do again in the same order.
#pragma once

#include <map>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "engine/launch.hpp"
#include "runtime/arguments.hpp"
#include "sim/run.hpp"

namespace clinic::runtime {

class Replay {
 public:
  // Its first buffers are the case's.
  Replay(const engine::Launch& given, Buffers& buffers);

  // One launch of any program, on the memory as it is now. Null if that is too large.
  static std::shared_ptr<const engine::Launch> of_one(const Kernel& kernel,
                                                      const sim::Launch& launch,
                                                      const Arguments& arguments, Buffers& buffers);

  void is_argument(const Buffer& buffer, std::size_t index) { indices_[buffer.number] = index; }

  void upload(sim::Address to, std::string_view bytes);
  void download(wire::Word hosts_address, sim::Address from, std::string_view bytes);
  void copy(sim::Address to, sim::Address from, std::uint64_t size);
  void fill(sim::Address to, std::uint64_t size, int value);
  void launch(const std::string& kernel, const sim::Launch& launch);
  void wait() { add(engine::WaitStep{}); }

  // An output that the host holds. Whatever of it was downloaded will come from the GPU.
  void add_output(std::size_t index, wire::Word hosts_address, std::string_view bytes);

  // Null if it grew too large.
  std::shared_ptr<const engine::Launch> finish() &&;

 private:
  struct Download {
    wire::Word hosts_address = 0;
    std::size_t offset = 0;
    std::string bytes;
  };

  engine::Location location_of(sim::Address address);
  void add(engine::Step step, std::uint64_t new_bytes = 0);
  [[nodiscard]] bool is_too_large() const;

  Buffers& buffers_;
  engine::Launch launch_;
  std::size_t uploads_ = 0;  // these two are indices of buffers
  std::size_t downloaded_ = 0;
  std::map<std::uint64_t, std::size_t> indices_;  // by `Buffer::number`
  std::vector<Download> downloads_;
  std::uint64_t size_ = 0;
  std::uint64_t largest_ = 32 << 20;
};

}  // namespace clinic::runtime
