#include "engine/gpu/image.hpp"

#include <doctest/doctest.h>

#include <cstring>

#include "report/wording/wording.hpp"

using namespace clinic;
using namespace clinic::engine;
using namespace clinic::engine::gpu;

namespace {

// Three bytes of `text`, five floats of `in`, and five of `out`.
struct Packed {
  Packed() {
    launch.buffers = {
        {"text", Element::of<char>(), Buffer::Role::input, Bytes(3, std::byte{'a'})},
        {"in", Element::of<float>(), Buffer::Role::input, Bytes(20)},
        {"out", Element::of<float>(), Buffer::Role::output, Bytes(20, std::byte{0xFF})}};
    image.resize(image_size(launch));
    pack(launch, image);
  }
  float* floats(std::size_t buffer) {
    return reinterpret_cast<float*>(&image[offset_of(launch, buffer)]);
  }
  [[nodiscard]] std::string only_message() const {
    const Outcome outcome = inspect(launch, image);
    REQUIRE(outcome.findings.size() == 1);
    return report::message_of(outcome.findings[0]);
  }

  Launch launch;
  Bytes image;
};

}  // namespace

TEST_CASE_FIXTURE(Packed, "buffers are aligned, and outputs come back with their poison") {
  for (std::size_t i = 0; i < 3; ++i) CHECK(offset_of(launch, i) % 256 == 0);
  CHECK(image.size() % 256 == 0);
  const Outcome outcome = inspect(launch, image);
  CHECK(outcome.findings.empty());
  CHECK(outcome.buffers[1].empty());
  CHECK(outcome.buffers[2] == launch.buffers[2].bytes);
}

TEST_CASE_FIXTURE(Packed, "a change to any byte outside an output is found") {
  const std::size_t out = offset_of(launch, 2);
  std::size_t misjudged = 0;
  for (std::size_t at = 0; at < image.size(); ++at) {
    image[at] ^= std::byte{1};
    misjudged += inspect(launch, image).findings.size() != (at >= out && at < out + 20 ? 0 : 1);
    image[at] ^= std::byte{1};
  }
  CHECK(misjudged == 0);
}

TEST_CASE_FIXTURE(Packed, "an overrun is told in elements") {
  SUBCASE("a small sum") {
    floats(2)[5] += 0.125F;
    CHECK(only_message() ==
          "write past the end of out: out has 5 elements, and on the GPU the kernel wrote out[5].");
  }
  SUBCASE("a copy from guard to guard") {
    floats(2)[-2] = floats(1)[-2];
    CHECK(only_message() ==
          "write before the start of out: out has 5 elements, and on the GPU the "
          "kernel wrote out[-2].");
  }
  SUBCASE("one that runs through the next buffer") {
    std::memset(&image[offset_of(launch, 0) + 3], 1, 6000);
    CHECK(only_message() ==
          "write past the end of text: text has 3 elements, and on the GPU the "
          "kernel wrote text[3] and at least 4,348 more, as far as text[4351].");
  }
}

TEST_CASE_FIXTURE(Packed, "an input must stay as it was, but for its scratch elements") {
  floats(1)[3] = 2.5F;
  CHECK(only_message() ==
        "the input in was changed: in[3] was 0, and on the GPU the kernel left "
        "2.5. An input is read-only.");
  launch.buffers[1].scratch = {false, false, false, true, false};
  CHECK(inspect(launch, image).findings.empty());
}
