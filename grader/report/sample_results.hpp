// For the tests of each view of a result.
#pragma once

#include "grade/result.hpp"

namespace clinic::report {

inline grade::Result sample_failure() {
  using Status = grade::CheckResult::Status;
  using lab::Check;
  return {.lab = "07-sample",
          .file = "k.cu",
          .verdict = grade::Verdict::fail,
          .score = 10,
          .seed = 4,
          .gpu = "H100",
          .checks = {{Check::reported, Status::passed, 10, 1},
                     {Check::shapes, Status::failed, 40, 3},
                     {Check::budget, Status::skipped, 50}},
          .cases_run = 4,
          .cases_failed = 1,
          .findings = {{.kind = check::Kind::race,
                        .details = {"race on sum[0]", "Nothing orders the two."},
                        .sites = {{{"k.cu", 1}}},
                        .case_id = "b2"}},
          .evidence = {{.label = "smallest failing launch",
                        .case_id = "b2",
                        .launch = "<<<2, 2>>>",
                        .summary = "sum[0] is 1; the reference gives 12",
                        .patterns = {"Every element is wrong."},
                        .elements = {{"sum[0]", "1", "12"}, {"sum[1]", "-2.5", "7"}}}},
          .notes = {"line 1: x is unused"}};
}

inline grade::Result sample_pass() {
  return {.lab = "07-sample",
          .file = "k.cu",
          .verdict = grade::Verdict::pass,
          .score = 100,
          .seed = 1,
          .gpu = "H100",
          .checks = {{lab::Check::shapes, grade::CheckResult::Status::passed, 100, 1200}},
          .cases_run = 1200,
          .counts = {{"<<<4, 64>>>", {.work = 12000}, check::Metrics{.work = 900, .atomics = 4}}},
          .microseconds = {{"<<<4096, 256>>>", 1250, 11.52}}};
}

}  // namespace clinic::report
