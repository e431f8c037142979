#pragma once

#include "testing/environment.hpp"
#include "testing/variable.hpp"

namespace clinic::engine::gpu {

// Workers that start while this lives load the mock driver; mock_driver.cpp lists its switches.
struct MockGpus {
  explicit MockGpus(const char* letters = "a") : gpus("MOCK_GPUS", letters) {}
  testing::Variable gpus;
  testing::Variable path{"LD_LIBRARY_PATH", testing::build_root() / "grader/engine/gpu"};
};

}  // namespace clinic::engine::gpu
