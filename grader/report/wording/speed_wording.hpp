// Bottlenecks and costs in words. Every view of a profile, and of a grade's speed, takes them here.
#pragma once

#include <string>
#include <vector>

#include "cost/bottleneck.hpp"

namespace clinic::report {

// It may hold the user's names: escape it on output.
struct SpeedWording {
  std::string name;       // as in the JSON: "bank-conflicts"
  std::string diagnosis;  // a sentence, with the line
  std::string advice;     // what to try
};

SpeedWording wording_of(const cost::Bottleneck& bottleneck);

// What is worth saying of a line: "32 sectors a request (ideal 4)", "2-way conflict".
std::vector<std::string> remarks_on(const cost::LineProfile& line);

// "50% occupancy, limited by registers"
std::string occupancy_text(const cost::KernelProfile& kernel);

// "a 2-way conflict", "an 8-way conflict"
std::string conflict_text(unsigned ways);

// "1.25", "294"
std::string times_text(double times);

// "94.0 µs", "1.25 ms"
std::string duration_text(double microseconds);

// "950", "1.2 million"
std::string amount_text(double amount);

}  // namespace clinic::report
