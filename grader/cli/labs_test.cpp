#include <doctest/doctest.h>

#include "audit/audit.hpp"
#include "audit/labs_under_test.hpp"
#include "testing/environment.hpp"

namespace clinic::cli {

// Two seeds keep this affordable. `clinic audit` tries more.
TEST_CASE("every lab is sound") {
  const lab::Workbook workbook(testing::source_root());
  const std::vector<const lab::Lab*> labs = audit::labs_under_test(workbook);
  REQUIRE_FALSE(labs.empty());
  for (const lab::Lab* lab : labs) {
    grade::Grader grader(workbook, {grade::Backend::sim});
    const audit::Audit done = audit::audit(*lab, workbook, grader, {.count = 2});
    CHECK_MESSAGE(done.verdict() == grade::Verdict::pass, audit::to_text(done, {}));
  }
}

}  // namespace clinic::cli
