#include <doctest/doctest.h>
#include <fmt/core.h>

#include "report/columns.hpp"
#include "report/profile/profile_outline.hpp"
#include "support/text.hpp"
#include "testing/browser.hpp"

namespace clinic::report {
namespace {

using testing::has;

constexpr const char* kPagedSource = R"(__global__ void before() {
  elsewhere();
}
__global__ void scale(float* out) {
  // Each thread takes a row.
  out[32 * threadIdx.x] *= 2;
}
__global__ void after() { elsewhere(); }
)";

// Its line 6 takes most of the time, with a stride of 32 floats.
cost::KernelProfile strided_kernel(const std::string& name) {
  cost::Request worst{.shape = {4, 32},
                      .by = {.lanes = ~0U},
                      .array = "out",
                      .element_size = 4,
                      .cost = 32,
                      .waste = 8};
  for (std::uint64_t lane = 0; lane < 32; ++lane) worst.offsets.push_back(128 * lane);
  const cost::Tally counts{.instructions = 1e4,
                           .flops = 1e6,
                           .global_requests = 1000,
                           .sectors = 32'000,
                           .ideal_sectors = 4000,
                           .memory_bytes = 4e6};
  cost::Loads loads{};
  loads[cost::Unit::l2] = 40;
  return {.name = name,
          .shape = {{1024}, {256}},
          .occupancy = {8, 1},
          .counts = counts,
          .lines = {{.share = 0.1}, {{"k.cu", 6}, counts, 1, loads, 0.9, worst}},
          .loads = loads,
          .microseconds = 43};
}

ProfileResult paged_profile() {
  return {.title = "k.cu",
          .profile = {{strided_kernel("scale")}},
          .files = {{"k.cu", {"k.cu", kPagedSource}}}};
}

}  // namespace

TEST_CASE("the page shades a kernel's own lines, and draws its worst request") {
  const std::string page = to_page(paged_profile());
  for (const char* part :
       {"<b>43.0 µs</b> estimated", R"(<li value="6" style="--share:0.900"><div><b>90%</b>)",
        "32 sectors a request (ideal 4)", "void scale", "on no line of your source",
        "L2 cache<td>40.0 µs", "<details open>", "Line 6: warp 0 of block 0 reads out",
        "32 sectors: 1024 bytes move, and 128 are used", ">scale</text>",
        "estimated for an H100"}) {
    CHECK_MESSAGE(has(page, part), part);
  }
  for (const char* part : {"elsewhere", "measured", "Rungs", "host's calls", "<script"}) {
    CHECK_MESSAGE(!has(page, part), part);
  }
}

TEST_CASE("the page has what was measured, what changed, the rungs and the host's calls") {
  ProfileResult result = paged_profile();
  result.call = "n = 5";
  result.gpu = "T4";
  result.profile.kernels[0].measured = 99;
  result.earlier.kernels = {{"scale", 86}};
  result.speed = {"n = 5", 43, 20, false, {{3, ""}, {1.25, "wide loads"}}};
  result.profile.host = {{cost::HostCost::Kind::wait, {"k.cu", 2}, 100, 0, 560}};
  const std::string page = to_page(result);
  for (const char* part : {"<b>99.0 µs</b> measured", ">measured on T4</text>",
                           "2.00 times as fast as before", "wide loads: full marks<td>not yet",
                           "waiting for the device<td>2<td>100", "The host waits for the device"}) {
    CHECK_MESSAGE(has(page, part), part);
  }
}

TEST_CASE("the terminal's view fits 24 rows of 80 columns, with every column and long names") {
  ProfileResult result = paged_profile();
  for (int i = 0; i < 30; ++i) {
    cost::KernelProfile& kernel =
        result.profile.kernels.emplace_back(strided_kernel(std::string(40 + i, 'k')));
    kernel.launches = 12'345;
    kernel.measured = 123.4;
    kernel.varies = true;
    result.earlier.kernels.push_back({kernel.name, 567.8});
  }
  const std::string text = to_text(result, result.profile.kernels.data(), {.width = 80}, {});
  INFO(text);
  CHECK(has(text, "123.4 µs first"));
  CHECK(support::split_lines(text).size() <= 24);
  for (const std::string_view line : support::split_lines(text)) CHECK(columns_of(line) <= 80);
}

TEST_CASE("a kernel with no arithmetic, no lines or no source still has a page") {
  ProfileResult result = paged_profile();
  result.profile.kernels[0].counts.flops = 0;
  result.profile.kernels.push_back({.name = "empty", .microseconds = 3});
  result.files["k.cu"].bytes = "// shorter than it was\n";
  const std::string page = to_page(result);
  CHECK(has(page, R"(<a href="#kernel-2">empty</a>)"));
  CHECK(has(page, "<b>100%</b><span>on no line of your source"));
  CHECK(!has(page, "Roofline"));
}

TEST_CASE("of a huge kernel, the page keeps the lines that take longest") {
  ProfileResult result = paged_profile();
  std::string& source = result.files["k.cu"].bytes = "";
  std::vector<cost::LineProfile>& lines = result.profile.kernels[0].lines = {};
  for (int number = 1; number <= 20'000; ++number) {
    source += fmt::format("x += {};\n", number);
    lines.push_back({.line = {"k.cu", number}, .share = number == 15'000 ? 0.5 : 0.5 / 20'000});
  }
  const std::string page = to_page(result);
  CHECK(has(page, "<b>50%</b><span>x += 15000;"));
  CHECK(has(page, "lines with a smaller share"));
  CHECK(page.size() < 60'000);
}

TEST_CASE("in Chromium, names stay text, labels keep apart, and the page fits a phone" *
          doctest::skip(!testing::has_chromium())) {
  const std::string hostile = "\"></svg><img src=x onerror=run=1>\x1b" + std::string(200, 'x');
  ProfileResult result{.title = hostile,
                       .call = hostile,
                       .files = {{"k.cu", {hostile, "\n\n\n\n\n" + hostile}}, {"b.cu", {}}},
                       .gpu = hostile,
                       .speed = {{hostile, 43, 20, false, {{1.25, hostile}}}},
                       .notes = {hostile}};
  result.profile.host = {{.line = {"k.cu", 6}, .calls = 2, .microseconds = 1e4}};
  for (int i = 0; i < 14; ++i) {
    cost::KernelProfile& kernel = result.profile.kernels.emplace_back(strided_kernel(hostile));
    kernel.measured = 50;
    if (auto& worst = kernel.lines[1].worst) worst->array = hostile;
  }
  const std::string page = to_page(result);
  CHECK(!has(page, "<img"));
  CHECK(!has(page, "\x1b"));
  testing::Browser browser(page);
  CHECK(browser.value_of("[document.images.length, window.run]") == "0,");
  CHECK(browser.value_of(R"js((boxes => [boxes.length, boxes.some(a => boxes.some(b =>
      a != b && a.left < b.right && b.left < a.right && Math.abs(a.top - b.top) < 8))])(
      [...document.querySelectorAll('.name')].map(name => name.getBoundingClientRect())))js") ==
        "14,false");
  for (const int width : {1280, 360}) {
    browser.resize(width, 800);
    CHECK(!browser.scrolls_sideways());
  }
}

}  // namespace clinic::report
