// A budget's bound on what the simulator counts in one launch.
#pragma once

#include <functional>
#include <string>

#include "check/counts.hpp"

namespace clinic::lab {

struct Limit {
  std::string what;  // "accesses by the busiest thread"
  double most = 0;
  std::function<double(const check::Counts&)> measure;
  std::function<int(const check::Counts&)> line;            // to blame; 0 for none
  std::function<std::string(const check::Counts&)> remark;  // a sentence on that line, or nothing
};

Limit busiest_accesses(int most);
Limit busiest_instructions(int most);
Limit block_reads(const std::string& buffer, int most_bytes);
Limit block_accesses(const std::string& buffer, int most);
Limit loaded_bytes(const std::string& buffer, int most);
Limit block_barriers(int most);
Limit total_atomics(int most);

// Summed over the warps' requests. An average would pass one thread that does everything, and fail
// a warp that takes a `float4` a lane.
Limit total_sectors(int most);
Limit bank_conflicts_per_request(double most);

// Requests and their conflicts together. Lanes that take turns have no conflicts, and cost the
// same.
Limit shared_passes(int most);

// For host code, whose other counts are those of all its launches together.
Limit total_launches(int most);
Limit copied_bytes(int most);  // between the host and the device, both ways
Limit host_waits(int most);    // calls that block until the device has done something

// Bytes that cross while no kernel of comparable size is free to run beside them.
Limit unoverlapped_bytes(int most);

}  // namespace clinic::lab
