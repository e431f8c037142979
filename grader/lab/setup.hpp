// One case in the making. A lab's author gives the kernel's arguments, in its order, and with each
// output the right answer, worked out on the host.
#pragma once

#include <climits>
#include <cstdint>
#include <cstring>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "engine/launch.hpp"
#include "lab/expected.hpp"
#include "support/random.hpp"

namespace clinic::lab {

using sim::Dim3;
using sim::Shape;
using support::Random;

// A launch, and what it must leave.
struct CaseData {
  engine::Launch launch;
  std::vector<Expected> expected;
};

// Says more about the buffer that was just added. Use it at once: the next argument ends its life.
class Details {
 public:
  using Test = std::function<bool(int index)>;

  Details(engine::Buffer& buffer, Expected* expected) : buffer_(buffer), expected_(expected) {}

  // These elements hold garbage from the start, and using one is a fault.
  Details& padding(const Test& is_padding);

  // The rest are for outputs.
  Details& ignore(const Test& may_hold_anything);
  Details& tolerance(std::vector<double> for_each_element);
  Details& in_any_order(int first_elements);

  // Each block owns this many elements in a row, so that reports can say which blocks are wrong.
  Details& per_block(int elements);

  // It is a matrix whose rows start this far apart, so that reports can give a row and a column.
  Details& per_row(int elements);

 private:
  Expected& expected();
  [[nodiscard]] std::vector<bool> flags(const Test& test) const;

  engine::Buffer& buffer_;
  Expected* expected_;
};

// The most by which a float sum of `terms` values or products can be off, in any order of addition,
// fused or not. `magnitude` is the sum of the terms' absolute values.
double rounding_bound(int terms, double magnitude);

// Where a value of that range is most likely to be mishandled: its ends, 0, and either side of the
// limits of the narrower types.
std::vector<int> edges_of(int low, int high);

class Setup {
 public:
  Setup(const Shape& shape, Random random, bool with_edges = true)
      : random_(random), with_edges_(with_edges) {
    data_.launch.shape = shape;
  }

  [[nodiscard]] const Shape& shape() const { return data_.launch.shape; }
  [[nodiscard]] int blocks() const { return static_cast<int>(shape().grid.count()); }
  [[nodiscard]] int block_size() const { return static_cast<int>(shape().block.count()); }
  [[nodiscard]] int threads() const { return blocks() * block_size(); }

  // Of a case that is `sized`.
  [[nodiscard]] const Dim3& size() const { return shape().grid; }

  // Seeded by the grade's seed and the case's id.
  Random& random() { return random_; }

  // In most cases, a part of what these give is the edges of its range: one by one, or in runs that
  // can fill a block.
  std::vector<int> ints(int count, int low = INT_MIN, int high = INT_MAX);
  std::vector<unsigned char> bytes(int count, int low = 0, int high = 255);

  // Any ints, but within each `group` in a row, every sum of some of them fits an int.
  std::vector<int> addends(int count, int group);

  // Multiples of 1/8 from -`largest` to `largest`. Up to 1,024, sums of a block's worth are exact
  // in any order.
  std::vector<float> eighths(int count, int largest);

  // From -8 to 8, with no edges and no zero, so that a value which is dropped always shows.
  std::vector<float> eighths(int count);

  // From -1 to 1 with every bit in use, so that sums round. See `rounding_bound`.
  std::vector<float> reals(int count);

  // The same, times a scale from 2^-30 to `largest` that all the calls of one case share.
  std::vector<float> reals(int count, float largest);

  template <class T>
  Details input(std::string name, const std::vector<T>& values) {
    return add({std::move(name), engine::Element::of<T>(), Role::input, bytes_of(values)}, {});
  }

  // It starts as garbage.
  template <class T>
  Details output(std::string name, const std::vector<T>& right) {
    return add({std::move(name), engine::Element::of<T>(), Role::output}, bytes_of(right));
  }

  template <class T>
  Details inout(std::string name, const std::vector<T>& before, const std::vector<T>& right) {
    return add({std::move(name), engine::Element::of<T>(), Role::inout, bytes_of(before)},
               bytes_of(right));
  }

  template <class T>
  void scalar(const std::string& name, T value) {
    engine::Argument argument{.name = name, .element = engine::Element::of<T>()};
    std::memcpy(&argument.bits, &value, sizeof value);
    data_.launch.arguments.push_back(std::move(argument));
  }

  // It is no argument: it fills the start of the `__constant__` variable of this name.
  template <class T>
  void constant(std::string name, const std::vector<T>& values) {
    data_.launch.constants.push_back(data_.launch.buffers.size());
    data_.launch.buffers.push_back(engine::Buffer::of(std::move(name), Role::input, values));
  }

  void dynamic_shared(int bytes) { data_.launch.dynamic_shared = bytes; }

  // Where a right block does far more than its threads and the buffers' sizes suggest, it may take
  // so many more of the simulator's steps before it is taken not to end.
  void block_work(std::uint64_t steps) { data_.launch.block_work = steps; }

  CaseData finish() && { return std::move(data_); }

 private:
  using Role = engine::Buffer::Role;

  template <class T>
  static engine::Bytes bytes_of(const std::vector<T>& values) {
    const auto bytes = std::as_bytes(std::span(values));
    return {bytes.data(), bytes.data() + bytes.size()};
  }

  Details add(engine::Buffer buffer, engine::Bytes right);

  template <class T>
  void add_edges(std::vector<T>& values, const std::vector<T>& edges) const;

  Random random_;
  bool with_edges_;
  Random scales_{Random(random_).next(), "scale"};
  CaseData data_;
};

}  // namespace clinic::lab
