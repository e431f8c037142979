#include <cmath>

#include "cost/h100.hpp"
#include "report/json/json.hpp"
#include "report/profile/profile_outline.hpp"
#include "report/wording/speed_wording.hpp"
#include "support/json.hpp"

namespace clinic::report {
namespace {

// Fields may be added under one number. None is ever removed or given another meaning.
constexpr int kProfileSchema = 1;

double thousandths(double value) { return std::round(1000 * value) / 1000; }

Json counts_json(const cost::Tally& counts) {
  Json json;
  for (const cost::Count& count : cost::kCounts)
    json[count.name] = std::llround(counts.*count.value);
  return json;
}

Json place_json(const ProfileResult& result, const check::SourceLine& line, const Json& rest) {
  const auto file = result.files.find(line.file);
  Json json{{"line", line.number == 0 ? Json() : Json(line.number)},
            {"file", file == result.files.end() ? Json() : Json(file->second.name)}};
  json.update(rest);
  return json;
}

Json bottleneck_json(const ProfileResult& result, const cost::Bottleneck& bottleneck) {
  const auto [name, diagnosis, advice] = wording_of(bottleneck);
  const lab::Lab* lab = lab_for(bottleneck.cause);
  return place_json(result, bottleneck.place(),
                    {{"bound", name},
                     {"message", diagnosis},
                     {"advice", advice},
                     {"lab", lab == nullptr ? Json() : Json(lab->id)}});
}

Json kernel_json(const ProfileResult& result, const cost::KernelProfile& kernel) {
  constexpr std::array kLimits{"none", "registers", "shared-memory", "small-blocks", "block-size"};
  Json lines = Json::array();
  for (const cost::LineProfile& line : kernel.lines) {
    if (line.line.number == 0) continue;
    lines.push_back(place_json(result, line.line,
                               {{"share", thousandths(line.share)},
                                {"conflict_ways", line.ways},
                                {"counts", counts_json(line.counts)}}));
  }
  const auto& [grid, block] = kernel.shape;
  const Json bottleneck = bottleneck_json(result, cost::bottleneck_of(kernel));
  return {{"name", kernel.name},
          {"symbol", kernel.symbol},
          {"launches", kernel.launches},
          {"grid", {grid.x, grid.y, grid.z}},
          {"block", {block.x, block.y, block.z}},
          {"sampled", kernel.is_sampled()},
          {"simulated_share", kernel.simulated},
          {"reads_unknown", kernel.reads_unknown},
          {"estimated_microseconds", thousandths(kernel.microseconds)},
          {"measured_microseconds", kernel.measured ? Json(thousandths(*kernel.measured)) : Json()},
          {"bound", bottleneck.at("bound")},
          {"bottleneck", bottleneck},
          {"registers", kernel.resources.registers},
          {"local_bytes", kernel.resources.local_bytes},
          {"spill_bytes", kernel.resources.spill_stores},
          {"shared_bytes", kernel.shared_bytes},
          {"occupancy", kernel.occupancy.share},
          {"occupancy_limit", kLimits.at(static_cast<std::size_t>(kernel.occupancy.limit))},
          {"counts", counts_json(kernel.counts)},
          {"lines", lines}};
}

}  // namespace

std::string to_json(const ProfileResult& result) {
  constexpr std::array kKinds{"wait", "transfer", "device-copy", "allocation", "other"};
  Json kernels = Json::array();
  for (const cost::KernelProfile& kernel : result.profile.kernels)
    kernels.push_back(kernel_json(result, kernel));
  Json host = Json::array();
  for (const auto& [kind, line, calls, bytes, microseconds] : result.profile.host) {
    host.push_back(place_json(result, line,
                              {{"kind", kKinds.at(static_cast<std::size_t>(kind))},
                               {"calls", calls},
                               {"bytes", bytes},
                               {"estimated_microseconds", thousandths(microseconds)}}));
  }
  return dump(
      {{"schema", kProfileSchema},
       {"target", cost::h100::kName},
       {"gpu", result.gpu ? Json(*result.gpu) : Json()},
       {"estimated_microseconds", thousandths(result.profile.microseconds())},
       {"measured_microseconds", result.measured ? Json(thousandths(*result.measured)) : Json()},
       {"kernels", kernels},
       {"host", host},
       {"notes", notes_of(result)}});
}

EarlierRun run_in(std::string_view json) {
  try {
    std::vector<EarlierKernel> kernels;
    const Json stored = Json::parse(json);
    for (const Json& kernel : stored.at("kernels")) {
      kernels.push_back({kernel.at("name"), kernel.at("estimated_microseconds"),
                         kernel.at("launches"), kernel.at("registers")});
      for (const cost::Count& count : cost::kCounts)
        kernels.back().counts.*count.value = kernel.at("counts").at(count.name);
    }
    return {stored.at("estimated_microseconds"), kernels};
  } catch (const Json::exception&) {
    return {};
  }
}

}  // namespace clinic::report
