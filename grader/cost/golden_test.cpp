// The profile beside an H100's measurements, on kernels that none of its constants come from.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "compile/toolkit.hpp"
#include "support/files.hpp"
#include "support/parallel.hpp"
#include "testing/environment.hpp"
#include "testing/shell.hpp"

namespace clinic::cost {
namespace {

struct Judged {
  std::string file;
  std::map<std::string, double, std::less<>> measured;
  nlohmann::json profile;

  [[nodiscard]] double counted(const char* name) const { return profile.at("counts").at(name); }
  [[nodiscard]] double estimate() const { return profile.at("estimated_microseconds"); }
};

std::map<std::string, Judged> judged_in(const std::filesystem::path& folder) {
  const std::string table = support::read_file(folder / "h100.csv");
  const std::vector<std::string_view> rows = support::split_lines(table);
  const std::vector<std::string_view> columns = support::split(rows.at(1), ',');
  std::map<std::string, Judged> kernels;
  std::set<std::string> names;
  for (std::size_t row = 2; row < rows.size(); ++row) {
    const std::vector<std::string_view> cells = support::split(rows[row], ',');
    Judged& kernel = kernels[std::string(cells.at(1))] = {*names.emplace(cells[0]).first};
    for (std::size_t i = 2; i < cells.size(); ++i) {
      kernel.measured.emplace(columns.at(i), support::parse_number(cells[i]).value());
    }
  }
  const std::vector<std::string> files(names.begin(), names.end());
  std::vector<testing::Ran> runs(files.size());
  support::parallel_for(files.size(), 2, [&](std::size_t i) {
    runs[i] = testing::run_shell(
        fmt::format("{} profile {} --backend sim --json -",
                    support::shell_quote((testing::build_root() / "clinic").string()), files[i]),
        folder);
  });
  for (const testing::Ran& ran : runs) {
    REQUIRE_MESSAGE(ran.status == 0, ran.err);
    const auto profile = nlohmann::json::parse(ran.out);
    for (const auto& kernel : profile.at("kernels")) kernels.at(kernel.at("name")).profile = kernel;
  }
  return kernels;
}

void judge(const char* set) {
  const auto kernels = judged_in(testing::source_root() / "grader/cost" / set);
  REQUIRE(kernels.size() >= 40);
  int within_two = 0;
  int pairs = 0;
  int exact = 0;
  std::vector<double> ratios;
  for (const auto& entry : kernels) {
    const auto& [name, kernel] = entry;
    const auto& measured = kernel.measured;
    INFO(entry.first);
    for (const char* count : {"global_requests", "sectors"}) {
      CHECK(std::abs(kernel.counted(count) - measured.at(count)) <= 0.02 * measured.at(count));
    }
    // Nsight Compute's exact count has the turns of atomics in it, which are no conflicts here.
    const double passes = measured.at("exact_passes");
    if (passes <= measured.at("shared_passes")) {
      CHECK(std::abs(kernel.counted("bank_conflicts") - (passes - measured.at("ideal_passes"))) <=
            0.02 * passes);
      ++exact;
    }
    ratios.push_back(kernel.estimate() / measured.at("microseconds"));
    within_two += std::abs(std::log2(kernel.estimate() / measured.at("microseconds"))) <= 1 ? 1 : 0;
    for (const auto& other : kernels) {
      if (!other.first.starts_with(name.substr(0, name.find("__") + 2))) continue;
      if (other.second.measured.at("microseconds") < 1.5 * measured.at("microseconds")) continue;
      CHECK_MESSAGE(other.second.estimate() > kernel.estimate(), other.first);
      ++pairs;
    }
  }
  CHECK(pairs >= 20);
  CHECK(10 * within_two >= 9 * std::ssize(kernels));
  std::ranges::sort(ratios);
  fmt::print(
      "{}: {} kernels, {} with conflicts compared, {} within a factor of two, {} pairs; estimate "
      "over time {:.2f} to {:.2f}, median {:.2f}\n",
      set, kernels.size(), exact, within_two, pairs, ratios.front(), ratios.back(),
      ratios[ratios.size() / 2]);
}

TEST_CASE("counts, estimates and orders hold on an H100's kernels" *
          doctest::skip(compile::find_toolkit().nvcc.empty())) {
  judge("golden");
}

TEST_CASE("they hold on the kernels that were held out" *
          doctest::skip(compile::find_toolkit().nvcc.empty())) {
  judge("golden/held-out");
}

}  // namespace
}  // namespace clinic::cost
