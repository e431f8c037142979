#include <cmath>

#include "lab/author.hpp"

namespace clinic::lab {
namespace {

using Floats = std::vector<float>;

constexpr int kDepth = 32;
constexpr int kQueries = 32;  // of one block
constexpr float kLargest = 32;

void attend(Setup& setup, const Floats& q, const Floats& k, const Floats& v) {
  const int queries = static_cast<int>(q.size()) / kDepth;
  const int keys = static_cast<int>(k.size()) / kDepth;
  Floats out;
  std::vector<double> errors;
  for (int i = 0; i < queries; ++i) {
    const int seen = keys - queries + i + 1;
    std::vector<double> weights(seen);
    double largest = 0;
    for (int j = 0; j < seen; ++j) {
      double magnitude = 0;
      for (int d = 0; d < kDepth; ++d) {
        const double term = double{q[i * kDepth + d]} * k[j * kDepth + d] / std::sqrt(kDepth);
        weights[j] += term;
        magnitude += std::abs(term);
      }
      largest = std::max(largest, magnitude);
    }
    const double top = std::ranges::max(weights);
    for (double& weight : weights) weight = std::exp(weight - top);
    const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
    // How far the logarithm of a weight can be off. A score has the error of its dot product, and
    // 16 more roundings cover its scaling and `__expf`. Each key may then rescale, add and divide.
    const double drift = rounding_bound(kDepth + 16, largest) + rounding_bound(12 * seen + 16, 1);
    for (int d = 0; d < kDepth; ++d) {
      double mix = 0;
      double magnitude = 0;
      for (int j = 0; j < seen; ++j) {
        mix += weights[j] * v[j * kDepth + d];
        magnitude += weights[j] * std::abs(v[j * kDepth + d]);
      }
      out.push_back(static_cast<float>(mix / sum));
      // The last term allows for weights that are flushed to zero.
      errors.push_back(std::expm1(2 * drift) * magnitude / sum + 1e-30);
    }
  }
  setup.input("q", q);
  setup.input("k", k);
  setup.input("v", v);
  setup.scalar("queries", queries);
  setup.scalar("keys", keys);
  setup.output("out", out).per_row(kDepth).tolerance(errors);
  setup.block_work(std::uint64_t{30'000} * keys);
}

// Each number is up to `reach` from `level`.
struct Spread {
  float level = 0;
  float reach = 2;
};

Floats draw(Setup& setup, int rows, Spread spread) {
  Floats numbers = setup.reals(rows * kDepth);
  for (float& number : numbers) number = spread.level + spread.reach * number;
  return numbers;
}

Maker drawn(int queries, int keys, Spread of_q = {}, Spread of_k = {}) {
  return [=](Setup& setup) {
    const Floats q = draw(setup, queries, of_q);
    const Floats k = draw(setup, keys, of_k);
    attend(setup, q, k, draw(setup, keys, {.reach = kLargest}));
  };
}

// Key j has the value j + 1, and its score is 1.13 times `slope` above the last.
Maker sloping(int queries, int keys, float slope) {
  return [=](Setup& setup) {
    Floats k;
    Floats v;
    for (int j = 0; j < keys; ++j) {
      k.insert(k.end(), kDepth, 0.2F * static_cast<float>(j + 1));
      v.insert(v.end(), kDepth, static_cast<float>(j % 32 + 1));
    }
    attend(setup, Floats(static_cast<std::size_t>(queries) * kDepth, slope), k, v);
  };
}

// The last key, which the first query does not see, has the highest score that can be, and the
// others the lowest. So a mask that only subtracts some thousands fails.
void masked_giant(Setup& setup) {
  Floats k(std::size_t{3} * kDepth, -kLargest);
  std::fill(k.end() - kDepth, k.end(), kLargest);
  attend(setup, Floats(std::size_t{2} * kDepth, kLargest), k, draw(setup, 3, {.reach = kLargest}));
}

Limit no_scratch() {
  return {"requests to global memory other than q, k, v and out", 0,
          [](const check::Counts& counts) {
            double requests = 0;
            for (const auto& [site, metrics] : counts.by_site) {
              const std::string& array = site.second;
              if (array == "q" || array == "k" || array == "v" || array == "out") continue;
              requests += static_cast<double>(metrics.global_requests);
            }
            return requests;
          }};
}

Limit no_long_array() {
  return {"bytes of local memory for each thread", 1024, &check::Counts::local_bytes};
}

// An answer may work through whole tiles however few the keys are, so most cases have one.
void cases(Plan& plan) {
  Random& random = plan.random();
  const auto launch = [](int queries) { return Shape{blocks_for(queries, kQueries), 128}; };
  plan.reported(launch(1), sloping(1, 8, 1));

  plan.ordinary(launch(1), sloping(1, 2, 1));
  for (int i = 0; i < 90; ++i) {
    const int queries = random.between(1, i % 10 == 0 ? 40 : 4);
    const int keys = queries + random.between(0, i % 10 == 5 ? 70 : 12);
    plan.ordinary(launch(queries), drawn(queries, keys));
  }
  for (int keys = 1; keys <= 33; ++keys) plan.edge(launch(1), drawn(1, keys));
  for (const int keys : {63, 64, 65, 129}) plan.edge(launch(2), drawn(2, keys));
  for (const int n : {2, 5, 9, 31, 32, 33, 64, 65}) plan.edge(launch(n), drawn(n, n));
  for (const float slope : {-20.0F, -1.0F, 1.0F, 20.0F})
    plan.edge(launch(3), sloping(3, 70, slope));
  plan.edge(launch(2), masked_giant);
  // Scores that are far apart, all very high and all very low.
  const Spread wide{.reach = kLargest};
  for (int i = 0; i < 18; ++i) {
    const int keys = random.between(3, 16);
    plan.edge(launch(3), drawn(3, keys, wide, wide));
    for (const float sign : {-1.0F, 1.0F}) {
      const float level = i % 2 == 0 ? 6 : 31;
      plan.edge(launch(2), drawn(2, keys, {level, 1}, {sign * level, 0.1F}));
    }
  }

  // The limits are in the order of the handout's rungs.
  for (const auto& [queries, keys] : {std::pair{kQueries, 256}, {36, random.between(257, 290)}}) {
    for (const Limit& limit :
         {no_scratch(), no_long_array(), block_reads("k", 192 * keys), block_reads("v", 192 * keys),
          busiest_instructions(120 * keys), bank_conflicts_per_request(1)}) {
      plan.budget(launch(queries), drawn(queries, keys), limit);
    }
  }
  // Too many keys for a block to keep their scores in shared memory.
  plan.scale(launch(1), launch(256), [](Setup& setup) {
    drawn(setup.blocks() == 1 ? 4 : setup.blocks() * kQueries - 5, 4200, {}, {.reach = 4})(setup);
  });
}

const Registration kLab({
    .id = "32-attention",
    .title = "Attention in one pass",
    .kernel = {"attention",
               "const float* q, const float* k, const float* v, int queries, int keys, float* out"},
    .bug = Kind::wrong_result,
    .budget = "no score is stored: only the four arrays may be used, and 1 KB of local memory. "
              "From 256 keys up, for each key, a block reads at most 192 bytes of k and 192 of v, "
              "and no thread runs more than 120 instructions. A request to shared memory averages "
              "at most 1 extra pass.",
    .cases = cases,
    .weights = {.reported = 5, .shapes = 20, .edges = 15, .budget = 50, .scale = 10},
    .ranges = {{"blockDim", 128, 128},
               {"q", -kLargest, kLargest},
               {"k", -kLargest, kLargest},
               {"v", -kLargest, kLargest},
               {"queries", 1},
               {"keys", 1}},
});

}  // namespace
}  // namespace clinic::lab
