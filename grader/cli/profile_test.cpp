#include <doctest/doctest.h>
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "compile/toolkit.hpp"
#include "support/files.hpp"
#include "testing/environment.hpp"
#include "testing/shell.hpp"

namespace clinic::cli::profiles {
namespace {

using nlohmann::json;
using testing::has;
using testing::Ran;

bool lacks_nvcc() { return compile::find_toolkit().nvcc.empty(); }

std::string from_checkout(const char* path) {
  return support::shell_quote((testing::source_root() / path).string());
}

// A folder to run in, with a memory of earlier runs that is its own.
class Desk {
 public:
  [[nodiscard]] Ran profile(const std::string& arguments, const char* backend = "sim") const {
    return testing::run_shell(
        fmt::format("XDG_CACHE_HOME=$PWD/cache {} profile --backend {} {}",
                    support::shell_quote((testing::build_root() / "clinic").string()), backend,
                    arguments),
        path());
  }
  [[nodiscard]] const std::filesystem::path& path() const { return folder_.path(); }
  [[nodiscard]] json written() const { return json::parse(support::read_file(path() / "p.json")); }

 private:
  support::TemporaryFolder folder_;
};

TEST_CASE("each bottleneck is named with its line, on one screen and on the page" *
          doctest::skip(lacks_nvcc())) {
  const Desk desk;
  const Ran ran = desk.profile(from_checkout("grader/cost/causes.cu") +
                               " --json p.json --out p.html --kernel bank_conflicts");
  REQUIRE_MESSAGE(ran.status == 0, ran.err);
  const std::string source = support::read_file(testing::source_root() / "grader/cost/causes.cu");
  const std::string page = support::read_file(desk.path() / "p.html");
  const json profile = desk.written();
  CHECK(profile.at("schema") == 1);
  CHECK(profile.at("target") == "H100");
  CHECK(profile.at("kernels").size() == 15);
  for (const json& kernel : profile.at("kernels")) {
    const std::string name = kernel.at("name");
    INFO(name, kernel.at("bottleneck").dump());
    CHECK(kernel.at("bound") == support::replaced(name, "_", "-"));
    CHECK(kernel.at("launches") == (name == "launches" ? 3 : 1));
    CHECK(kernel.at("measured_microseconds").is_null());
    CHECK(has(page, name));
    const json& line = kernel.at("bottleneck").at("line");
    CHECK(line.is_null() == !has(source, "// " + name));
    if (!line.is_null())
      CHECK(support::split_lines(source).at(line.get<int>() - 1).ends_with("// " + name));
    if (name != "occupancy") continue;
    CHECK(kernel.at("occupancy") == 4.0 / 64);
    CHECK(kernel.at("occupancy_limit") == "shared-memory");
  }
  INFO(ran.out);
  CHECK(support::split_lines(ran.out).size() <= 24);
  CHECK(has(ran.out, "H100 estimate"));
  CHECK(has(ran.out, "is an 8-way"));
  CHECK(has(ran.out, "lab 16-bank-conflicts"));
}

TEST_CASE("the tensor cores' products and requests are counted" * doctest::skip(lacks_nvcc())) {
  const Desk desk;
  const std::string command = from_checkout("grader/cost/tensor_causes.cu") + " --json p.json";
  REQUIRE(desk.profile(command + " --out p.html").status == 0);
  CHECK(has(support::read_file(desk.path() / "p.html"), "FP16 mma.sync"));
  json kernels = desk.written().at("kernels");
  const auto of_warp = [&](int kernel, const char* count) {
    return doctest::Approx(kernels.at(kernel).at("counts").at(count).get<double>() / (528 * 16));
  };
  CHECK(kernels.at(0).at("bound") == "tensor-cores");
  CHECK(of_warp(0, "flops") == 64 * 2 * 16 * 16 * 16);
  CHECK(of_warp(0, "tensor_flops") == 64 * 2 * 16 * 16 * 16);
  // A tile is four requests, each for a part of eight rows. The store of the sums is one more tile.
  CHECK(kernels.at(1).at("bound") == "unstaged-tiles");
  CHECK(of_warp(1, "global_requests") == (2 * 64 + 1) * 4);
  CHECK(of_warp(1, "sectors") == (2 * 64 + 1) * 4 * 8);
  // In shared memory it is one request, for four blocks whose eight rows share their banks.
  CHECK(kernels.at(2).at("bound") == "bank-conflicts");
  CHECK(has(kernels.at(2).at("bottleneck").dump(), "8 more halves"));
  CHECK(of_warp(2, "shared_requests") == 2 * 64);
  CHECK(of_warp(2, "bank_conflicts") == 2 * 64 * 4 * 7);
  REQUIRE(desk.profile(command + " -- padded").status == 0);
  kernels = desk.written().at("kernels");
  CHECK(of_warp(2, "bank_conflicts") == 0);
}

TEST_CASE("a copy counts as a load, and takes time only at its wait" *
          doctest::skip(lacks_nvcc())) {
  const Ran ran = Desk().profile(from_checkout("grader/cost/waits.cu") + " --json -");
  REQUIRE_MESSAGE(ran.status == 0, ran.err);
  const json profile = json::parse(ran.out);
  json kernels;
  for (const json& kernel : profile.at("kernels"))
    kernels[kernel.at("name").get<std::string>()] = kernel;
  const auto time_of = [&](const char* name) {
    return kernels.at(name).at("estimated_microseconds").get<double>();
  };
  for (const char* name : {"loaded", "copied", "copied_ahead"}) {
    CHECK(kernels.at(name).at("counts").at("sectors") == 17 * 16);
  }
  CHECK(time_of("copied") > 0.9 * time_of("loaded"));
  CHECK(time_of("copied_ahead") < 0.9 * time_of("copied"));
  CHECK(kernels.at("meets").at("bound") == "barriers");
  CHECK(time_of("meets") == doctest::Approx(119).epsilon(0.15));  // as on an H100
}

TEST_CASE("a sample stands for repeated launches, and says what it cannot see" *
          doctest::skip(lacks_nvcc())) {
  const Ran ran = Desk().profile(from_checkout("grader/cost/causes.cu") + " --json - -- repeat");
  REQUIRE_MESSAGE(ran.status == 0, ran.err);
  CHECK(has(ran.err, "repeated\n"));
  const json profile = json::parse(ran.out);
  const json& sampled = profile.at("kernels").at(0);
  CHECK(sampled.at("launches") == 500);
  CHECK(sampled.at("sampled") == true);
  CHECK(sampled.at("counts").at("global_requests") == (1 << 23) / 32);
  CHECK(sampled.at("counts").at("sectors") == (1 << 23) / 8);
  CHECK(profile.at("kernels").at(1).at("sampled") == false);
  CHECK(has(profile.at("notes").dump(), "would have written data for looks_up"));
  CHECK(has(profile.at("notes").dump(), "Sampling may be the cause"));
}

TEST_CASE("launches that differ are sampled afresh, and a template's kernels are told apart" *
          doctest::skip(lacks_nvcc())) {
  const Desk desk;
  const std::string command = from_checkout("grader/cost/causes.cu") + " --json p.json -- vary";
  REQUIRE(desk.profile(command).status == 0);
  const json kernels = desk.written().at("kernels");
  CHECK(kernels.at(0).at("occupancy_limit") == "shared-memory");
  CHECK(kernels.at(1).at("name") == "strided<1>");
  CHECK(kernels.at(2).at("name") == "strided<2>");
  // A warp stores 4 sectors, and loads 4 in half of the launches and 32 in the others.
  CHECK(kernels.at(1).at("counts").at("sectors").get<double>() ==
        doctest::Approx(22 << 18).epsilon(0.06));

  const Ran again = desk.profile(command);
  INFO(again.out);
  CHECK(has(again.out, "means over 400 launches"));
}

TEST_CASE("an access out of bounds is noted, with its line" * doctest::skip(lacks_nvcc())) {
  const Ran ran = Desk().profile(from_checkout("grader/cost/causes.cu") + " --json - -- stray");
  REQUIRE_MESSAGE(ran.status == 0, ran.err);
  CHECK(has(json::parse(ran.out).at("notes").dump(), "went wrong on line 12: out-of-bounds"));
}

TEST_CASE("blocks that wait for each other are all run" * doctest::skip(lacks_nvcc())) {
  const Ran ran = Desk().profile(from_checkout("grader/cost/causes.cu") + " --json - -- meet");
  REQUIRE_MESSAGE(ran.status == 0, ran.err);
  const json kernel = json::parse(ran.out).at("kernels").at(0);
  CHECK(kernel.at("sampled") == false);
  CHECK(kernel.at("counts").at("flops") == 2.0 * 4000 * 264 * 256);
}

TEST_CASE("blocks that meet again and again are not taken to go in single file" *
          doctest::skip(lacks_nvcc())) {
  const Ran ran = Desk().profile(from_checkout("grader/cost/causes.cu") + " --json - -- rounds");
  REQUIRE_MESSAGE(ran.status == 0, ran.err);
  // An H100 takes a microsecond or two for each of the 20 meetings.
  CHECK(json::parse(ran.out).at("kernels").at(0).at("estimated_microseconds") < 60);
}

TEST_CASE("a second run of a lab says what changed") {
  const Desk desk;
  const Ran first = desk.profile("16 " + from_checkout("labs/16-bank-conflicts/starter.cu"));
  CHECK(has(first.out, "32-way conflict on line 26"));
  CHECK(!has(first.out, "before"));
  // One that repeats it, as for its page, says the same.
  for (int run = 0; run < 2; ++run) {
    const Ran next = desk.profile("16 " + from_checkout("solutions/16-bank-conflicts/kernel.cu"));
    INFO(next.out);
    CHECK(next.status == 0);
    CHECK(has(next.out, "times as fast as before: bank conflicts 4.1 million to 0"));
  }
  if (lacks_nvcc()) return;
  REQUIRE(desk.profile("25 " + from_checkout("labs/25-round-trips/starter.cu")).status == 0);
  CHECK(has(desk.profile("25 " + from_checkout("solutions/25-round-trips/kernel.cu")).out,
            "times as fast as before, for the whole call: launches 99 to 34"));
}

TEST_CASE("with no figures, or wrong usage, profile says why") {
  const Desk desk;
  support::write_file(desk.path() / "a.cu", "__global__ void transpose(");
  const auto expect = [&](const std::string& arguments, int status, const char* words) {
    const Ran ran = desk.profile(arguments);
    INFO(arguments, ran.err);
    CHECK(ran.status == status);
    CHECK(has(ran.err, words));
  };
  expect("16 a.cu", 1, "There is no profile");
  expect("16 a.cu b.cu", 2, "a lab takes one file");
  expect("16 a.cu -DX", 2, "for a whole program");
  expect("16 a.cu --out a.cu", 2, "a.cu");
  expect("bank-conflict", 2, "16-bank-conflicts");
  expect("16 " + from_checkout("labs/16-bank-conflicts/starter.cu") + " --kernel k", 2,
         "There is transpose");
  if (lacks_nvcc()) return;
  expect("a.cu", 1, "There is no profile");
  support::write_file(desk.path() / "b.cu",
                      "void move_bodies(double*, const float*, double, int) {}");
  expect("17 b.cu", 1, "17-copy-bytes  FAIL");
  expect("17 b.cu", 1, "no kernel was launched");
  expect(from_checkout("grader/cost/causes.cu") + " -- nothing", 3, "no kernel was launched");
  expect(from_checkout("grader/cost/causes.cu") + " -- refused", 1, "2,048");
}

TEST_CASE("with a GPU, the measured time stands beside the estimate" *
          doctest::skip(lacks_nvcc() || !testing::has_gpu())) {
  const Desk desk;
  const Ran ran = desk.profile(from_checkout("grader/cost/causes.cu") + " --json p.json", "gpu");
  REQUIRE_MESSAGE(ran.status == 0, ran.err);
  CHECK(has(ran.out, "measured"));
  const json profile = desk.written();
  for (const json& kernel : profile.at("kernels"))
    CHECK_MESSAGE(kernel.at("measured_microseconds") > 0, kernel.at("name").dump());
  CHECK(desk.profile("16 " + from_checkout("labs/16-bank-conflicts/starter.cu") + " --json p.json",
                     "gpu")
            .status == 0);
  CHECK(desk.written().at("measured_microseconds") > 0);
}

}  // namespace
}  // namespace clinic::cli::profiles
