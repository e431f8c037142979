#include "grade/grader.hpp"

#include <doctest/doctest.h>

#include "engine/gpu/mock_gpus.hpp"
#include "lab/author.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "testing/environment.hpp"

namespace clinic::grade {
namespace {

using check::Kind;
using Status = CheckResult::Status;

void doubling(lab::Setup& setup) {
  const std::vector<int> in = setup.ints(setup.threads(), 1, 99);
  std::vector<int> out = in;
  for (int& value : out) value *= 2;
  setup.input("in", in);
  setup.output("out", out).per_block(setup.block_size());
}

const lab::Lab kLab{.id = "90-doubling",
                    .kernel = {"twice", "const int* in, int* out"},
                    .budget = "one element a thread.",
                    .cases =
                        [](lab::Plan& plan) {
                          plan.reported({4, 16}, doubling);
                          for (int block = 2; block <= 40; ++block)
                            plan.ordinary({2, block}, doubling);
                          plan.edge({1, 1}, doubling);
                          plan.edge({2, 1024}, doubling);
                          plan.no_growth({2, 32}, {32, 32}, doubling);
                          plan.budget({2, 32}, doubling, lab::busiest_accesses(4));
                          plan.scale({300, 64}, {4096, 256}, doubling);
                        },
                    .reference_work = 10};

constexpr const char* kRight = "out[i] = 2 * in[i];";

constexpr const char* kWasteful =
    "for (int k = 0; k < 5; k++) ((volatile int*)out)[i] = 2 * in[i];";

std::string kernel_with(const std::string& body) {
  return "__global__ void twice(const int* in, int* out) {\n"
         "int i = blockIdx.x * blockDim.x + threadIdx.x;\n" +
         body + "\n}\n";
}

class Classroom {
 public:
  explicit Classroom(const std::string& solution = kRight, Backend backend = Backend::sim)
      : grader_(workbook_, {backend}) {
    if (!solution.empty()) support::write_file(workbook_.solution(kLab), kernel_with(solution));
  }

  Result grade(const std::string& body, Request request = {}) {
    if (request.lab == nullptr) request.lab = &kLab;
    request.source = {"mine.cu", kernel_with(body)};
    return grader_.grade(request);
  }

 private:
  support::TemporaryFolder folder_;
  lab::Workbook workbook_{folder_.path()};
  Grader grader_;
};

std::vector<Status> statuses(const Result& result) {
  std::vector<Status> found;
  for (const CheckResult& check : result.checks) found.push_back(check.status);
  return found;
}

bool shows(const Result& result, const std::string& words) {
  return std::ranges::any_of(result.evidence, [&](const Evidence& evidence) {
    return std::ranges::any_of(evidence.patterns, [&](const std::string& pattern) {
      return pattern.find(words) != std::string::npos;
    });
  });
}

TEST_CASE("each check earns its points, and the later ones need the earlier") {
  Classroom room;
  const auto score = [&](const std::string& condition) {
    return room.grade("if (" + condition + ") " + kRight).score;
  };
  CHECK(score("true") == 100);
  CHECK(score("false") == 0);
  CHECK(score("gridDim.x != 4") == 60);
  CHECK(score("blockDim.x != 33") == 30);
  CHECK(score("blockDim.x != 1024") == 50);
  CHECK(score("i < 10000") == 90);

  const Result serial =
      room.grade("if (i == 0) for (; i < gridDim.x * blockDim.x; i++) out[i] = 2 * in[i];");
  CHECK(serial.score == 70);
  CHECK(statuses(serial) == std::vector{Status::passed, Status::passed, Status::passed,
                                        Status::failed, Status::skipped});
  CHECK(serial.findings.at(0).kind == Kind::budget);
  CHECK(serial.findings.at(0).line() == 3);
  CHECK(serial.counts->submission.busiest_work > 20 * serial.counts->reference->busiest_work);
  CHECK(room.grade(kRight, {.weights = lab::Weights{100, 0, 0, 0, 0}}).checks.at(0).points == 100);
}

TEST_CASE("idle work hides no growth, and has a bound of its own") {
  const auto fault = [](const std::string& body) {
    const std::string idle = "for (volatile int k = 0; k < 2000; k++) {}\n";
    return Classroom("").grade(idle + body, {.only_case = "b32-g32-s1"}).findings.at(0).fault;
  };
  CHECK(fault("if (i < 32) for (; i < gridDim.x * 32; i += 32) out[i] = 2 * in[i];") ==
        check::Fault::work_grows);
  CHECK(fault(kRight) == check::Fault::too_much_work);
}

TEST_CASE("a kernel must be right at its second launch too") {
  const auto with_turns = [](const std::string& body) {
    return Classroom().grade("static __device__ unsigned turns;\n" + body);
  };
  const std::string use = "if (turn < gridDim.x * blockDim.x) out[turn] = 2 * in[turn];";
  const Result stale = with_turns("unsigned turn = atomicAdd(&turns, 1);" + use);
  CHECK(stale.score == 0);
  CHECK(stale.findings.at(0).fault == check::Fault::stale_variable);
  CHECK(stale.findings.at(0).details.at(0) == "turns");
  CHECK(with_turns("unsigned turn = atomicInc(&turns, gridDim.x * blockDim.x - 1);" + use).score ==
        100);
}

TEST_CASE("launches that each end can still take too long together, on any number of threads") {
  lab::Lab many = kLab;
  many.cases = [](lab::Plan& plan) {
    for (int i = 0; i < 300; ++i) plan.ordinary({1, 32}, doubling);
  };
  // Printing counts for much, and takes little time.
  const std::string body = std::string("for (int k = 0; k < 900; k++) printf(\"line\");") + kRight;
  const Result alone = Classroom("").grade(body, {.lab = &many, .threads = 1});
  CHECK(alone.findings.at(0).fault == check::Fault::too_slow);
  CHECK(Classroom("").grade(body, {.lab = &many, .threads = 4}).cases_run == alone.cases_run);
}

TEST_CASE("a result is the same on any number of threads, and with no solution") {
  const std::string body = "if (i % 37 != 36) out[i] = 2 * in[i];";
  const Result alone = Classroom().grade(body, {.threads = 1});
  for (const Result& other : {Classroom().grade(body, {.threads = 8}), Classroom("").grade(body)}) {
    CHECK(other.score == alone.score);
    CHECK(other.cases_run == alone.cases_run);
    CHECK(other.findings.at(0).case_id == "b19-g2-s1");
  }
}

TEST_CASE("the pattern of the wrong elements is named") {
  Classroom room;
  const auto pattern = [&](const std::string& wrong_where, const std::string& words) {
    return shows(room.grade("out[i] = 2 * in[i] + (" + wrong_where + ");"), words);
  };
  CHECK(pattern("blockIdx.x > 0", "Only block 0 is right"));
  CHECK(pattern("blockIdx.x == 3", "Only the last block is wrong"));
  CHECK(pattern("threadIdx.x == 15", "just before a block boundary"));
  CHECK(pattern("i >= 40", "Everything before out[40] is right"));
  CHECK(shows(room.grade(""), "never written"));
  CHECK(shows(room.grade("while (in[0] > 0) {}"), "did not run to its end"));
}

TEST_CASE(
    "a cause comes once and before its consequence, and a right output by luck is said to be") {
  Classroom room;
  const Result racy = room.grade("out[i] = 2 * in[i];\nout[0] = i;");
  REQUIRE(racy.findings.size() == 2);
  CHECK(racy.findings[0].kind == Kind::race);
  CHECK(racy.findings[1].kind == Kind::wrong_result);
  CHECK(shows(racy, "order of the threads"));

  const Result lucky = room.grade("out[i] = 2 * in[i] + (in[i + 1] > 1000);");
  REQUIRE(lucky.findings.size() == 1);
  CHECK(shows(lucky, "luck"));
}

TEST_CASE("what cannot be judged is never a pass or a zero, and a failure stays one") {
  Classroom room;
  const std::string gap = "asm volatile(\"{ .reg .b32 r; vshl.u32.u32.u32.clamp r, 1, 1; }\");";
  const Result unjudged = room.grade(gap + kRight);
  CHECK(unjudged.verdict == Verdict::not_graded);
  CHECK_FALSE(unjudged.score);
  CHECK(unjudged.problem.find("vshl.u32.u32.u32.clamp, on line 3") != std::string::npos);
  CHECK(room.grade("if (blockDim.x == 16) " + gap).verdict == Verdict::fail);
}

TEST_CASE("a reference solution that disagrees with the oracle grades nobody") {
  for (const char* body : {kRight, ""}) {
    const Result result = Classroom("out[i] = in[i];").grade(body);
    CHECK(result.verdict == Verdict::not_graded);
    CHECK(result.problem.find("disagrees with the lab's oracle") != std::string::npos);
  }
}

TEST_CASE("what only the optimised build refuses is a compile error with no GPU too") {
  const Result result = Classroom().grade("__shared__ volatile int s[100000]; s[threadIdx.x] = 0;" +
                                          std::string(kRight));
  CHECK(result.score == 0);
  CHECK(result.findings.at(0).kind == Kind::compile_error);
}

TEST_CASE("a vector access costs the sectors and banks of one request") {
  const Result result = Classroom().grade(R"(
      __shared__ int2 staged[1024];
      int2 mine{};
      if (blockDim.x != 32) out[i] = 2 * in[i];
      else if (threadIdx.x < 16) mine = ((const int2*)in)[16 * blockIdx.x + threadIdx.x];
      staged[threadIdx.x] = make_int2(2 * mine.x, 2 * mine.y);
      __syncthreads();
      if (blockDim.x == 32) out[i] = ((int*)staged)[threadIdx.x];)");
  REQUIRE(result.counts);
  CHECK(result.counts->submission.sectors == result.counts->reference->sectors);
  CHECK(result.counts->submission.bank_conflicts == 0);
}

TEST_CASE("costs are those of the optimised build, whatever the source spells out") {
  Classroom room;
  const Result wrapped = room.grade(R"(
      struct Span { const int* data; __device__ int operator[](int at) const { return data[at]; } };
      const auto twice = [span = Span{in}](int at) { return span[at] + span[at]; };
      out[i] = (twice(i) + twice(i) + twice(i)) / 3;)");
  CHECK(wrapped.score == 100);
  CHECK(wrapped.counts->submission.accesses == wrapped.counts->reference->accesses);
  CHECK(wrapped.counts->submission.busiest_work < 1.5 * wrapped.counts->reference->busiest_work);
  CHECK(room.grade(kWasteful).score == 70);

  const Result printing = room.grade("if (i < 64) printf(\"\");" + std::string(kRight));
  CHECK(printing.counts->submission.accesses == printing.counts->reference->accesses);
}

TEST_CASE("a budget is blamed on the line that costs, also where that is inlined") {
  const Result result =
      Classroom().grade(std::string("const auto store = [=] {\n") + kWasteful + "\n};\nstore();");
  CHECK(result.findings.at(0).line() == 4);
}

TEST_CASE("a kernel with too many registers for its block fails with no GPU too") {
  const Result result = Classroom().grade(R"(
      int kept[100];
      _Pragma("unroll") for (int k = 0; k < 100; k++) kept[k] = ((const volatile int*)in)[i];
      _Pragma("unroll") for (int k = 0; k < 100; k++) ((volatile int*)out)[i] = 2 * kept[k];)");
  CHECK(result.findings.at(0).fault == check::Fault::too_many_registers);
  CHECK(result.findings.at(0).case_id == "b1024-g2-s1");
  CHECK(result.score == 50);
}

TEST_CASE("a GPU that cannot be used leaves the grade to the simulator, unless it was asked for") {
  const engine::gpu::MockGpus gpus("ab");
  for (const auto& [trouble, words] : {std::pair{"MOCK_BUSY", "busy"},
                                       {"MOCK_EXCLUSIVE", "exclusive"},
                                       {"MOCK_FULL", "out of memory"},
                                       {"MOCK_NEARLY_FULL", "out of memory"}}) {
    const testing::Variable both(trouble, "01");
    Classroom room(kRight, Backend::automatic);
    const Result result = room.grade(kRight);
    CHECK(result.score == 100);
    CHECK_FALSE(result.gpu);
    CHECK(support::contains(result.notes.at(0), words));
    CHECK(room.grade("if (blockDim.x != 33) " + std::string(kRight)).score == 30);
    CHECK(Classroom(kRight, Backend::gpu).grade(kRight).verdict == Verdict::not_graded);
  }
}

TEST_CASE("one case can be asked for, with what the kernel prints there") {
  Classroom room;
  const Result result =
      room.grade("printf(\"%d;\", i);" + std::string(kRight), {.only_case = "b1-g1-s1"});
  CHECK(result.verdict == Verdict::pass);
  CHECK_FALSE(result.score);
  CHECK(result.printed == "0;");
  CHECK_THROWS_AS(room.grade(kRight, {.only_case = "b1-g1-s2"}), support::UserError);
  CHECK(room.grade(kRight, {.only_case = "b256-g4096-s1"}).verdict == Verdict::not_graded);
}

TEST_CASE("a GPU adds its time, its luck and the faults that only it can show" *
          doctest::skip(!testing::has_gpu())) {
  Classroom room(kRight, Backend::gpu);
  const Result right = room.grade(kRight);
  CHECK(right.score == 100);
  CHECK(right.microseconds.value().reference.value() > 0);
  CHECK(shows(room.grade("out[i] = 2 * in[i] + (in[i + 1] == 12345);"), "GPU's output was right"));

  const Result at_scale = room.grade("if (i < 500000) " + std::string(kRight));
  CHECK(at_scale.score == 90);
  CHECK(at_scale.findings.at(0).gpu_only);
  CHECK(room.grade("if (i == 500000) *(int*)8 = 1;" + std::string(kRight)).score == 90);
  CHECK(room.grade("printf(\"%d\\n\", i);" + std::string(kRight)).score == 100);

  const Result wasteful = room.grade(kWasteful);
  CHECK(wasteful.score == 70);
  CHECK(wasteful.microseconds.has_value());

  const std::string gap = "asm volatile(\"{ .reg .b32 r; vshl.u32.u32.u32.clamp r, 1, 1; }\");";
  CHECK(room.grade(gap + kRight).verdict == Verdict::not_graded);
  CHECK(room.grade(gap).verdict == Verdict::fail);
}

}  // namespace
}  // namespace clinic::grade
