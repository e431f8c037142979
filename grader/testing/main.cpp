// The `main` of every test program. It names each skipped test and ends with a line of counts.
#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include <cstdio>

#include "support/role.hpp"
#include "testing/environment.hpp"

namespace {

unsigned skipped_late = 0;  // which doctest takes for passes

class Tally : public doctest::IReporter {
 public:
  explicit Tally(const doctest::ContextOptions& /*options*/) {}

  void test_case_skipped(const doctest::TestCaseData& test) override {
    if (!test.m_skip) return;  // Merely filtered out.
    std::printf("SKIPPED %s\n", test.m_name);
    ++skipped_;
  }
  void test_run_end(const doctest::TestRunStats& run) override {
    std::printf("tally: %u passed, %u failed, %u skipped\n",
                run.numTestCasesPassingFilters - run.numTestCasesFailed - skipped_late,
                run.numTestCasesFailed, skipped_ + skipped_late);
  }

  void report_query(const doctest::QueryData& /*query*/) override {}
  void test_run_start() override {}
  void test_case_start(const doctest::TestCaseData& /*test*/) override {}
  void test_case_reenter(const doctest::TestCaseData& /*test*/) override {}
  void test_case_end(const doctest::CurrentTestCaseStats& /*stats*/) override {}
  void test_case_exception(const doctest::TestCaseException& /*exception*/) override {}
  void subcase_start(const doctest::SubcaseSignature& /*subcase*/) override {}
  void subcase_end() override {}
  void log_assert(const doctest::AssertData& /*assertion*/) override {}
  void log_message(const doctest::MessageData& /*message*/) override {}

 private:
  unsigned skipped_ = 0;
};

}  // namespace

void clinic::testing::skip(const std::string& reason) {
  std::printf("SKIPPED %s: %s\n", doctest::getContextOptions()->currentTest->m_name,
              reason.c_str());
  ++skipped_late;
}

REGISTER_LISTENER("tally", 1, Tally);

int main(int argc, char** argv) {
  clinic::support::Role::serve_if_asked(argc, argv);
  return doctest::Context(argc, argv).run();
}
