// What tests need to know of the machine and the checkout.
#pragma once

#include <filesystem>
#include <string>

namespace clinic::testing {

// For `TEST_CASE("..." * doctest::skip(!has_gpu()))`. The test program lists what it skipped.
bool has_gpu();

// Counts the running case as skipped, for a reason that shows only once it runs. Then return.
void skip(const std::string& reason);

// The checkout, and the Meson build folder that holds this test program and `clinic`.
std::filesystem::path source_root();
std::filesystem::path build_root();

}  // namespace clinic::testing
