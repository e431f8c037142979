// What `clinic profile` found. The terminal, the JSON and the page are views of it. Its text may
// hold the user's names: whoever shows it escapes it.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cost/profile.hpp"
#include "grade/result.hpp"

namespace clinic::report {

// A kernel as the run before this one had it.
struct EarlierKernel {
  std::string name;
  double microseconds = 0;
  std::uint64_t launches = 1;
  std::uint64_t registers = 0;
  cost::Tally counts;
};

struct EarlierRun {
  double microseconds = 0;  // with the host's calls
  std::vector<EarlierKernel> kernels;
};

struct ProfileResult {
  struct File {
    std::string name;  // to show
    std::string bytes;
  };

  std::string title;                // the lab's id, or the program's first source
  std::optional<std::string> call;  // of a lab: its launch, or its function's arguments
  cost::Profile profile;
  std::map<std::string, File> files;  // by the names that the profile's lines have

  std::optional<std::string> gpu;
  std::optional<double> measured;  // microseconds there, of a lab's whole call
  std::optional<grade::Speed> speed;
  EarlierRun earlier;
  std::vector<std::string> notes;
};

}  // namespace clinic::report
