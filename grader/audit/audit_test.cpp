// The template lab is the only one in this program. Each test spoils a copy of it.
#include "audit/audit.hpp"

#include <doctest/doctest.h>

#include "audit/coverage.hpp"
#include "lab/plan.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "testing/environment.hpp"
#include "testing/shell.hpp"

namespace clinic::audit {
namespace {

namespace fs = std::filesystem;
using testing::has;

struct Template {
  Template() {
    fs::copy(testing::source_root() / "tools/lab-template", folder.path(),
             fs::copy_options::recursive);
  }

  static void edit(const fs::path& path, std::string_view from, std::string_view to) {
    std::string text = support::read_file(path);
    support::write_file(path, text.replace(text.find(from), from.size(), to));
  }

  [[nodiscard]] std::string report(const Seeds& seeds = {.count = 2}) const {
    grade::Grader grader(workbook, {grade::Backend::sim});
    return to_text(audit(lab, workbook, grader, seeds), {.width = 1000});
  }

  support::TemporaryFolder folder;
  lab::Workbook workbook{folder.path()};
  lab::Lab lab = lab::all_labs().at(0);
  fs::path solution = workbook.solution(lab);
  fs::path starter = workbook.starter(lab);
  fs::path samples = starter.parent_path() / "samples";
};

TEST_CASE_FIXTURE(Template, "the template is sound, whatever is in kernel.cu") {
  support::write_file(workbook.kernel(lab), "half an edit");
  const std::string text = report();
  CAPTURE(text);
  CHECK(has(text, "  SOUND\n"));
  CHECK(has(text, "caught, 0 equivalent"));
}

TEST_CASE_FIXTURE(Template, "a starter that is solved, or fails in another way, is refused") {
  lab.bug = check::Kind::timeout;
  CHECK(has(report(), "must first be blamed for timeout"));
  fs::copy_file(solution, starter, fs::copy_options::overwrite_existing);
  CHECK(has(report(), "With seed 1, it passes."));
}

TEST_CASE_FIXTURE(Template, "a starter must show its bug at the reported launch") {
  edit(starter, "in[id];", "in[id];\n  if (gridDim.x == 1) __syncthreads();");
  CHECK(has(report(), "for race, at the reported launch"));
}

TEST_CASE_FIXTURE(Template, "a failing solution ends the audit") {
  edit(solution, "__syncthreads();", "");
  lab.weights.scale = 5;
  const std::string text = report();
  CHECK(has(text, "must score 100. With seed 1, it scores 0 and is first blamed for race"));
  CHECK_FALSE(has(text, "mutants"));
  CHECK(has(text, "The weights add up to 95"));
}

TEST_CASE_FIXTURE(Template, "what is missing or mislabelled is all named in one audit") {
  edit(starter, "Each block", "A block");
  edit(workbook.handout(lab), "Hint 3", "Tip 3");
  support::write_file(solution.parent_path() / "README.md", "\n");
  edit(samples / "gather.cu", "expect: pass", "expect: race | budget");
  edit(samples / "small-tile.cu", "expect: out-of-bounds", "expect: race");
  const std::string text = report();
  CAPTURE(text);
  for (const char* fault :
       {"UNSOUND", "the same comment", "has 2 hints, and needs 3", "README.md is empty",
        "gather.cu expects race | budget. With seed 1, it passes", "small-tile.cu expects race",
        "needs at least 3 right answers"}) {
    CHECK_MESSAGE(has(text, fault), fault);
  }
}

TEST_CASE_FIXTURE(Template, "cases must visit the whole of each range, and stay inside it") {
  lab.cases = [](lab::Plan& plan) {
    for (int block = 1; block <= 32; ++block) {
      if (block == 10 || block == 14) continue;
      plan.edge({9, block}, [](lab::Setup& setup) {
        setup.input("in", setup.ints(setup.threads(), -70'000, 70'000));
        setup.scalar("n", 3);
      });
    }
  };
  const auto faults = [&](std::vector<lab::Range> ranges) {
    lab.ranges = std::move(ranges);
    return support::listed(coverage_faults(lab, 1));
  };
  CHECK(faults({{"blockDim", 1}, {"in", -70'000, 70'000}, {"n", 3}}).empty());
  CHECK(has(faults({{"blockDim.x", 1, 32}}), "values of blockDim.x: 10 and 14."));
  CHECK(has(faults({lab::any<int>("in")}), "-2147483648, 2147483647, 16777217 to 2147483647 and"));
  CHECK(has(faults({{"in", 0, 70'000}}), "the value -70000, which is outside"));
  CHECK(has(faults({{"n", 1}}), "values of n: 1."));
  CHECK(has(faults({{"n", 3}}), "ranges lack blockDim"));
}

TEST_CASE_FIXTURE(Template, "a lab must state its solution's work as it is") {
  lab.reference_work *= 10;
  CHECK(has(report(), "Set .reference_work = "));
}

TEST_CASE_FIXTURE(Template, "work that grows with the block is the same for every seed") {
  edit(solution, "out[id] = tile[blockDim.x - 1 - t];",
       "for (int i = 0; i <= t; i++) out[id] = tile[blockDim.x - 1 - i];");
  const auto work_from = [&](std::uint64_t seed) {
    return std::string(support::between(report({seed, 1}), "busiest thread runs ", "\n"));
  };
  const std::string work = work_from(1);
  CHECK(has(work, "instructions"));
  CHECK(work_from(3) == work);
}

TEST_CASE_FIXTURE(Template, "a lab with too few cases lets mutants and an empty kernel by") {
  lab.cases = [](lab::Plan& plan) {
    plan.reported({1, 2}, [](lab::Setup& setup) {
      setup.input("in", std::vector{1, 2});
      setup.output("out", std::vector{2, 1});
    });
  };
  edit(samples / "pairs.cu", "expect: pass", "expect: fine");
  const std::string text = report();
  CAPTURE(text);
  for (const char* fault : {"at least 200 cases", "The edges check has no case",
                            "An empty kernel must score 0", "pairs.cu:1: the first line must be",
                            "becomes: '__shared__ int tile[1023];'", "becomes: '__syncwarp();"}) {
    CHECK_MESSAGE(has(text, fault), fault);
  }
}

TEST_CASE_FIXTURE(Template, "a survivor needs a reason, and a reason needs a survivor") {
  edit(solution, "  tile[t]", "  __syncwarp();\n  tile[t]");
  support::write_file(solution.parent_path() / "equivalent.yaml", R"(schema: 1
mutants:
  - {line: '__syncwarp();', becomes: ';', why: It orders nothing.}
  - {line: 'tile[t] = in[id];', becomes: ';', why: Not so.}
)");
  const std::string text = report();
  CAPTURE(text);
  CHECK(has(text, "1 equivalent"));
  CHECK(has(text, "It orders nothing."));
  CHECK(has(text, "equivalent.yaml:4: no such mutant survives"));
  CHECK_FALSE(has(text, "score 100. Add a case"));
}

}  // namespace
}  // namespace clinic::audit
