#include "cost/sampler.hpp"

#include <numbers>
#include <numeric>

namespace clinic::cost {
namespace {

// Fewer blocks than this that are all alike may still have missed a grid's edges.
constexpr std::uint64_t kFewestAlike = 200;

// The standard error of the mean block's work at which a sample is large enough.
constexpr double kSampleError = 0.002;

}  // namespace

Sampler::Sampler(const Sampling& sampling, std::uint64_t blocks, bool in_order)
    : sampling_(sampling), blocks_(blocks), in_order_(in_order || blocks <= 3) {
  if (in_order_) return;
  stride_ = static_cast<std::uint64_t>(static_cast<double>(blocks - 2) / std::numbers::phi);
  while (std::gcd(stride_, blocks - 2) != 1) ++stride_;
}

void Sampler::ended(double work) {
  ++done_;
  work_ += work;
  squares_ += work * work;
}

bool Sampler::has_enough(const std::function<double()>& estimate) {
  if (work_ < next_look_ || (done_ < 3 && work_ < 4 * sampling_.most_work)) return false;
  const auto done = static_cast<double>(done_);
  if (work_ / done * static_cast<double>(blocks_) <= sampling_.whole_work) {
    if (estimate() > sampling_.hopeless) return true;
    in_order_ = true;  // which suits the host's caches
    next_look_ = 2 * work_;
    return false;
  }
  const double error_squared = squares_ / (work_ * work_) - 1 / done;
  return work_ >= sampling_.most_work ||
         (done_ >= kFewestAlike && error_squared <= kSampleError * kSampleError);
}

std::optional<std::uint32_t> Sampler::next(bool is_needed,
                                           const std::function<double()>& estimate) {
  if (started_ == blocks_ || (!is_needed && done_ > 0 && has_enough(estimate))) return std::nullopt;
  const std::uint64_t turn = started_++;
  if (in_order_ || is_needed) {
    in_order_ = true;
    while (taken_.erase(next_in_order_) != 0) ++next_in_order_;
    return next_in_order_++;
  }
  const std::uint64_t rank =
      turn < 2 ? turn * (blocks_ - 1) : 1 + (turn - 1) * stride_ % (blocks_ - 2);
  taken_.insert(rank);
  return rank;
}

}  // namespace clinic::cost
