#include "grade/speed.hpp"

#include <doctest/doctest.h>

#include <cmath>

#include "lab/author.hpp"
#include "report/wording/wording.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "testing/environment.hpp"

namespace clinic::grade::speed {
namespace {

constexpr int kTimedBlocks = 2112;

void negating(lab::Setup& setup) {
  const std::vector<int> in = setup.ints(setup.threads(), 1, 99);
  std::vector<int> out = in;
  for (int& value : out) value = -value;
  setup.input("in", in);
  setup.output("out", out);
  setup.scalar("n", setup.threads());
}

void add_cases(lab::Plan& plan, const lab::Shape& small, const lab::Shape& timed) {
  plan.reported(small, negating);
  plan.ordinary(small, negating);
  plan.edge(small, negating);
  plan.speed(timed, negating, 5);
}

lab::Lab lab_of(compile::HostCode host, void (*cases)(lab::Plan&)) {
  return {.id = "92-negating",
          .kernel = {"negate", "const int* in, int* out, int n", host},
          .cases = cases,
          .weights = {5, 15, 10, 65, 5},
          .rungs = {{10, ""}, {4, "half way"}, {1.25, "the top"}}};
}

Result graded(const lab::Lab& lab, const std::string& source, Backend backend) {
  const support::TemporaryFolder folder;
  return Grader(lab::Workbook(folder.path()), {backend}).grade({&lab, {"mine.cu", source}});
}

// The body is line 3.
Result kernel_graded(const std::string& body, Backend backend = Backend::sim) {
  static const lab::Lab lab = lab_of(compile::HostCode::none, [](lab::Plan& plan) {
    add_cases(plan, {2, 32}, {kTimedBlocks, 256});
    plan.scale({3, 32}, {4, 32}, negating);
  });
  return graded(lab,
                "__global__ void negate(const int* in, int* out, int n) {\n"
                "int i = blockIdx.x * blockDim.x + threadIdx.x, v = in[i];\n" +
                    body + "\nout[i] = -v; }",
                backend);
}

Result host_graded(const std::string& before, const std::string& after,
                   Backend backend = Backend::sim) {
  static const lab::Lab lab = lab_of(compile::HostCode::device_pointers, [](lab::Plan& plan) {
    add_cases(plan, lab::sized(256), lab::sized(256 * kTimedBlocks));
    plan.scale(lab::sized(512), negating);
  });
  return graded(lab,
                "__global__ void k(const int* in, int* out) { int i = blockIdx.x * 256 + "
                "threadIdx.x; out[i] = -in[i]; }\n"
                "__global__ void nothing() {} void negate(const int* in, int* out, int n) {\n" +
                    before + "\nk<<<n / 256, 256>>>(in, out);" + after + "}",
                backend);
}

// No input is 0, so it changes no value.
std::string idling(int turns) {
  return "{ float x = v; for (int t = 0; t < " + std::to_string(turns) +
         "; ++t) x = x * x + 1; if (x == 0) v = 0; }";
}

TEST_CASE("points slide with the estimate, and only full marks pass") {
  const Result quick = kernel_graded("");
  CHECK(quick.verdict == Verdict::pass);
  CHECK(quick.score == 100);
  CHECK(quick.speed.value().reaches(quick.speed->rungs.back()));

  const Result middling = kernel_graded(idling(600));
  const Speed& speed = middling.speed.value();
  CHECK(middling.verdict == Verdict::fail);
  CHECK(speed.reaches(speed.rungs[1]));
  CHECK(!speed.sampled);
  CHECK(middling.score == 30 + static_cast<int>(65 * std::log(10 / speed.times()) / std::log(8)));
  CHECK(middling.findings.at(0).kind == check::Kind::budget);
  CHECK(middling.findings.at(0).line() == 3);

  const Result slow = kernel_graded(idling(6000));
  CHECK(slow.score == 30);
  CHECK(slow.speed.value().sampled);
}

TEST_CASE("what a sample of blocks would miss earns no points") {
  for (const std::string& body :
       {"if (blockIdx.x == 777) " + idling(40'000),
        std::string("if (i == 99999) __nanosleep(100000);"),
        std::string(
            "if (i == 99999) for (long long t = clock64(); clock64() - t < 3000000000;) {}")}) {
    const Result result = kernel_graded(body);
    CHECK_MESSAGE(result.score == 30, body);
    CHECK(result.speed.value().times() > 10);
  }
  for (const char* body : {"if (n > 100) return;", "if (blockIdx.x == 777) return;"}) {
    const Result result = kernel_graded(body);
    CHECK_MESSAGE(result.score == 30, body);
    CHECK(result.findings.at(0).kind == check::Kind::wrong_result);
    CHECK(!result.speed);
  }
}

TEST_CASE("code that only the timed case reaches is checked too") {
  const auto kind_of = [](const std::string& body) {
    const Result result = kernel_graded(body);
    CHECK_MESSAGE(result.score == 30, body);
    CHECK(result.findings.at(0).line() == 3);
    return result.findings.at(0).kind;
  };
  CHECK(kind_of("__shared__ volatile int s[256]; if (n > 100) s[threadIdx.x] = v, s[255 - "
                "threadIdx.x];") == check::Kind::race);
  CHECK(kind_of("if (i == 77777) v += in[n];") == check::Kind::out_of_bounds);
  CHECK(kind_of("while (i == 77777 && *(volatile int*)in > 0) {}") == check::Kind::timeout);
}

TEST_CASE("a release costs its fence, and a prefetch its traffic") {
  for (
      const char* body :
      {R"(for (int t = 0; t < 20; ++t) asm volatile("st.release.gpu.b32 [%0], %1;" :: "l"(out + i), "r"(v));)",
       R"(for (int t = 0; t < 20; ++t) asm volatile("prefetch.L2 [%0];" :: "l"(in + (i + t) * 67 % n));)"}) {
    CHECK_MESSAGE(kernel_graded(body).speed.value().times() > 4, body);
  }
}

TEST_CASE("the host's calls are in the estimate, but for a last wait") {
  CHECK(host_graded("", "cudaDeviceSynchronize();").score == 100);
  for (const auto& [before, words] :
       {std::pair(
            "for (int i = 0; i < 9; ++i) { int v; cudaMemcpy(&v, in, 4, cudaMemcpyDeviceToHost); }",
            "waits for the device 9 times on line 3"),
        {"void* p; cudaMalloc(&p, 4); cudaFree(p);", "Allocating and freeing"},
        {"for (int i = 0; i < 30; ++i) nothing<<<1, 1>>>();", "31 launches"}}) {
    const Result result = host_graded(before, "");
    const std::string message = report::message_of(result.findings.at(0));
    INFO(message);
    CHECK(result.score == 30);
    CHECK(support::contains(message, words));
  }
}

TEST_CASE("a GPU times the case for speed, and changes no score" *
          doctest::skip(!testing::has_gpu())) {
  for (const int turns : {0, 600, 6000}) {
    const Result result = kernel_graded(idling(turns), Backend::gpu);
    CHECK(result.score == kernel_graded(idling(turns)).score);
    CHECK(result.microseconds.value().launch == result.speed.value().launch);
  }
  const Result waiting =
      host_graded("nothing<<<1, 1>>>(); cudaDeviceSynchronize();", "", Backend::gpu);
  CHECK(waiting.microseconds.value().submission > 0);
  CHECK(!host_graded("void* p; cudaMalloc(&p, 4);", "cudaFree(p);", Backend::gpu).microseconds);
}

}  // namespace
}  // namespace clinic::grade::speed
