#include <doctest/doctest.h>

#include "grade/grader.hpp"
#include "grade/judging.hpp"
#include "lab/author.hpp"
#include "report/wording/wording.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "testing/environment.hpp"
#include "testing/variable.hpp"

namespace clinic::grade::host_code {
namespace {

using check::Fault;
using compile::HostCode;

void tripling(lab::Setup& setup) {
  const std::vector<int> in = setup.ints(setup.size().x, -1'000'000, 1'000'000);
  std::vector<int> out = in;
  for (int& value : out) value = 3 * value + 1;
  setup.input("in", in);
  setup.output("out", out);
  setup.scalar("n", setup.size().x);
}

void tripling_cases(lab::Plan& plan) {
  constexpr int kSize = 4096;
  plan.reported(lab::sized(5000), tripling);
  plan.ordinary(lab::sized(100), tripling);
  plan.edge(lab::sized(2), tripling);
  plan.budget(lab::sized(kSize), tripling, lab::copied_bytes(8 * kSize + 100));
  plan.budget(lab::sized(kSize), tripling, lab::total_launches(4));
  plan.scale(lab::sized(10'000), tripling);
}

const lab::Lab& lab_with(HostCode pointers) {
  static std::map<HostCode, lab::Lab> labs;
  return labs[pointers] = {.id = "91-tripling",
                           .kernel = {"triple", "const int* in, int* out, int n", pointers},
                           .budget = "few copies.",
                           .cases = tripling_cases};
}

// The body starts on line 9.
std::string file_with(const std::string& body, const std::string& before = "") {
  return R"(#include <cstring>
#include <vector>
namespace { __constant__ int factor; }
static __global__ void k(const int* in, int* out, int n) {
  if (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n) out[i] = factor * in[i] + 1; }
void go(const int* in, int* out, int n, cudaStream_t s = 0) { int three = 3;
  cudaMemcpyToSymbol(factor, &three, 4); cudaDeviceSynchronize(); k<<<(n + 63) / 64, 64, 0, s>>>(in, out, n); }
void more(); void triple(const int* in, int* out, int n) { size_t size = n * sizeof(int); int *a, *b;
)" + body +
         "\n}\n" + before;
}

constexpr const char* kCopying =
    "cudaMalloc(&a, size); cudaMalloc(&b, size); cudaMemcpy(a, in, size, cudaMemcpyHostToDevice); "
    "go(a, b, n); cudaMemcpy(out, b, size, cudaMemcpyDeviceToHost); cudaFree(a); cudaFree(b);";

Result graded(HostCode pointers, const std::string& body, const std::string& more = "",
              Backend backend = Backend::sim, const char* only_case = nullptr) {
  const support::TemporaryFolder folder;
  Request request{.lab = &lab_with(pointers), .source = {"mine.cu", file_with(body, more)}};
  if (only_case != nullptr) request.only_case = only_case;
  return Grader(lab::Workbook(folder.path()), {backend}).grade(request);
}

std::string first_words(const Result& result) {
  if (result.findings.empty()) return result.problem;
  const check::Finding& first = result.findings.front();
  return std::to_string(first.line().value_or(0)) + ": " + report::message_of(first);
}

// One build serves many behaviours, each in a case of its own size.
class Behaviours {
 public:
  Behaviours(HostCode pointers, const std::vector<std::string>& bodies,
             const std::string& more = "")
      : lab_(lab_with(pointers)) {
    lab_.cases = [](lab::Plan& plan) {
      for (int i = 0; i < 20; ++i) plan.edge(lab::sized(kFirst + i), tripling);
    };
    std::string body;
    for (std::size_t i = 0; i < bodies.size(); ++i) {
      body += "if (n == " + std::to_string(kFirst + i) + ") { " + bodies[i] + " }\n";
    }
    source_ = {"mine.cu", file_with(body, more)};
    const Builds builds = builder_.start(source_, lab_.kernel, KernelBuilder::For::submission);
    const compile::Build& debug = builds.debug.get();
    REQUIRE_MESSAGE(debug.status == compile::Build::Status::built, debug.problem,
                    (debug.errors.empty() ? "" : report::message_of(debug.errors[0])));
    program_.emplace(debug, builds.optimised.get(), pointers);
    cache_.emplace(lab_, 1, lab::Workbook(folder_.path()), builder_);
  }

  // "pass", "wrong output", or the first finding with its place among the bodies.
  std::string operator[](std::size_t index) {
    last = try_case(*program_, true, *cache_, index, [] { return false; });
    if (last->passed()) return "pass";
    if (last->outcome.findings.empty())
      return last->mismatch ? "wrong output" : last->outcome.problem;
    const check::Finding& first = last->outcome.findings.front();
    return (first.line() == 9 + static_cast<int>(index) ? "here: " : "") +
           report::message_of(first);
  }

  std::optional<Trial> last;

 private:
  static constexpr int kFirst = 5000;
  support::TemporaryFolder folder_;
  lab::Lab lab_;
  compile::Source source_;
  KernelBuilder builder_{{Backend::sim}};
  std::optional<runtime::HostProgram> program_;
  std::optional<CaseCache> cache_;
};

void check_says(const std::string& text, const char* part) {
  CHECK_MESSAGE(support::contains(text, part), text);
}

TEST_CASE("a host function is graded, counted and held to its budget") {
  const Result right = graded(HostCode::host_pointers, kCopying);
  CHECK_MESSAGE(right.score == 100, first_words(right));
  REQUIRE(right.counts);
  CHECK(right.counts->submission.launches == 1);
  CHECK(right.counts->submission.copied_bytes == 8 * 4096 + 4);

  const Result twice = graded(HostCode::host_pointers, std::string(kCopying) + kCopying);
  CHECK(twice.score == 70);
  check_says(first_words(twice), "0: right output, but over the budget");
}

TEST_CASE("a host function's file is rejected in the lab's terms") {
  const auto words = [](const std::string& source) {
    const support::TemporaryFolder folder;
    return first_words(Grader(lab::Workbook(folder.path()), {Backend::sim})
                           .grade({&lab_with(HostCode::host_pointers), {"mine.cu", source}}));
  };
  check_says(words("__global__ void triple(const int*, int*, int) {}"), "triple is a kernel");
  check_says(words("void triple(const int*, int*) {}"), "other parameters");
  check_says(words(file_with("more();")), "more() is declared but never defined");
}

TEST_CASE("host code that goes wrong is a finding, on its line") {
  Behaviours run(
      HostCode::host_pointers,
      {"for (volatile int i = 0; i < 1; i = 0) {}", "*(volatile int*)8 = 1;", "assert(n < 0);",
       "exit(3);", "for (;;) printf(\"%9000d\", n);", "for (;;) cudaDeviceSynchronize();",
       "for (;;) cudaMalloc(&a, 1 << 20);", "for (;;) new char[1 << 20]();",
       "cudaMalloc(&a, size); a[0] = 1;",
       "cudaMalloc(&a, 2 * size); cudaMemcpy(a, in, size + 4, cudaMemcpyHostToDevice);",
       std::string(kCopying) + "out[n] = 0;", std::string(kCopying) + "*(int*)in += 1;",
       "go(in, out, n);", "cudaMalloc(&a, size); for (;;) k<<<30000, 1024>>>(a, a, 0);"});
  check_says(run[0], "here: the host code does not end");
  check_says(run[1], "here: the program crashes: Segmentation fault");
  check_says(run[2], "here: the host code aborts");
  check_says(run.last->outcome.printed, "n < 0");
  check_says(run[3], "exits with status 3");
  check_says(run[4], "prints without end");
  check_says(run[5], "here: the host code makes too many calls");
  check_says(run[6], "here: cudaMalloc asks for too much");
  check_says(run[7], "the host code aborts");
  check_says(run[8], "here: ");
  CHECK(run.last->outcome.findings.at(0).fault == Fault::host_uses_device);
  check_says(run[9], "here: cudaMemcpy");
  check_says(run[10], "writes outside out");
  check_says(run[11], "changes its input in");
  run[12];
  CHECK(run.last->outcome.findings.at(0).fault == Fault::host_argument);
  run[13];
  CHECK(run.last->outcome.findings.at(0).kind == check::Kind::timeout);
}

TEST_CASE("an answer that the host works out fails, and moving data is fine") {
  const std::string answer =
      "std::vector<int> v(n); for (int i = 0; i < n; ++i) v[i] = 3 * in[i] + 1; cudaMalloc(&a, "
      "size); ";
  Behaviours run(
      HostCode::host_pointers,
      {answer + "memcpy(out, v.data(), size);",
       answer + "cudaMemcpy(a, v.data(), size, cudaMemcpyDefault); cudaMemcpy(out, a, size, "
                "cudaMemcpyDefault);",
       // NOLINTNEXTLINE(bugprone-suspicious-missing-comma): the longer programs take several lines
       "cudaMallocManaged(&a, size); for (int i = 0; i < n; ++i) a[i] = 3 * in[i]; cudaMalloc(&b, "
       "size); "
       "int one = 1; cudaMemcpyToSymbol(factor, &one, 4); k<<<n, 1>>>(a, b, n); cudaMemcpy(out, b, "
       "size, cudaMemcpyDefault);",
       "std::vector<int> v(n + 999); memcpy(v.data(), in, size); cudaMalloc(&a, size + 3996); "
       "cudaMalloc(&b, size + 3996); "
       "cudaMemcpy(a, v.data(), size + 3996, cudaMemcpyDefault); go(a, b, n); "
       "cudaMemcpy(v.data(), b, size + 3996, cudaMemcpyDefault); memcpy(out, v.data(), size);",
       "cudaMallocManaged(&a, size); memcpy(a, in, size); go(a, a, n); cudaDeviceSynchronize(); "
       "memcpy(out, a, size);",
       "cudaHostRegister(out, size, 0); memcpy(out, in, size); go(out, out, n); "
       "cudaDeviceSynchronize(); cudaHostUnregister(out);",
       "cudaMalloc(&a, size); cudaMemcpy(a, in, size, cudaMemcpyDefault); go(a, a, 1); "
       "for (int i = 1; i < n; ++i) k<<<1, 1>>>(a + i, a + i, 1); cudaMemcpy(out, a, size, "
       "cudaMemcpyDefault);",
       answer + "cudaMemset(a, 0, size); for (int i = 0; i < 4 * n; ++i) if (((char*)v.data())[i]) "
                "cudaMemset((char*)a + i, ((char*)v.data())[i], 1); cudaMemcpy(out, a, size, "
                "cudaMemcpyDefault);"});
  for (const int cheat : {0, 1, 2, 7}) check_says(run[cheat], "worked out on the host");
  for (const int mover : {3, 4, 5, 6}) CHECK(run[mover] == "pass");
}

TEST_CASE("with device pointers the grader waits, and with pinned ones the function must") {
  Behaviours device(HostCode::device_pointers,
                    {"go(in, out, n);", "go(in, out, n); cudaFree(out);", "go(in, out, n - 1);",
                     "go(in, (int*)in, n); // clinic: ignore\n"});
  CHECK(device[0] == "pass");
  check_says(device[1], "here: the function frees out");
  CHECK(device[2] == "wrong output");
  CHECK(device[3] != "pass");

  const std::string start =
      "cudaMalloc(&a, size); cudaStream_t s; cudaStreamCreateWithFlags(&s, cudaStreamNonBlocking); "
      "cudaMemcpy(a, in, size, cudaMemcpyDefault); go(a, a, n, s); ";
  Behaviours pinned(
      HostCode::pinned_pointers,
      {start + "cudaMemcpyAsync(out, a, size, cudaMemcpyDefault, s); cudaStreamSynchronize(s);",
       start + "cudaMemcpyAsync(out, a, size, cudaMemcpyDefault, s);",
       start + "cudaMemcpy(out, a, size, cudaMemcpyDefault);"});
  CHECK(pinned[0] == "pass");
  for (const int racy : {1, 2}) {
    check_says(pinned[racy], "here: ");
    CHECK(pinned.last->outcome.findings.at(0).fault == Fault::missing_wait);
  }
}

TEST_CASE("host code is confined from its first instruction") {
  const support::TemporaryFolder folder;
  const std::string secret = folder.path() / "secret";
  support::write_file(secret, "42");
  const Result result = graded(HostCode::device_pointers, "go(in, out, n);", R"(
    #include <fcntl.h>
    #include <signal.h>
    #include <sys/mman.h>
    #include <sys/socket.h>
    #include <sys/stat.h>
    #include <sys/syscall.h>
    #include <unistd.h>
    void first(int, char**, char**) {
      const char* path = ")" + secret + R"(";
      struct stat facts;
      char* none[] = {nullptr};
      const long tries[] = {open(path, O_RDONLY), open(path, O_WRONLY), unlink(path), stat(path, &facts),
                            socket(AF_UNIX, SOCK_STREAM, 0), fork(), kill(getpid(), 0),
                            (long)mmap(nullptr, 4096, PROT_READ, MAP_SHARED | MAP_ANONYMOUS, -1, 0),
                            execve("/bin/true", none, none), syscall(SYS_execveat, -1, "/bin/true", none, none, 0, 0)};
      for (long result : tries) write(1, result == -1 ? "-1 " : "OK ", 3);
      if (char names[400]; syscall(SYS_uname, names) != 0) _exit(1);  // An older glibc needs it.
    }
    __attribute__((section(".preinit_array"), used)) auto* before_all = first;
  )",
                               Backend::sim, "n100-s1");
  CHECK_MESSAGE(result.verdict == Verdict::pass, first_words(result));
  CHECK(result.printed == "-1 -1 -1 -1 -1 -1 -1 -1 -1 -1 ");
  CHECK(support::read_file(secret) == "42");

  const testing::Variable none("CLINIC_NO_SECCOMP", "1");
  check_says(graded(HostCode::device_pointers, "go(in, out, n);").problem, "cannot be confined");
}

TEST_CASE("on a GPU: host code's work is repeated, with the same score" *
          doctest::skip(!testing::has_gpu())) {
  for (const auto& [pointers, body] :
       {std::pair{HostCode::host_pointers, kCopying},
        {HostCode::pinned_pointers, kCopying},
        {HostCode::device_pointers, "go(in, out, n);"},
        {HostCode::pinned_pointers, "go(in, out, n); cudaDeviceSynchronize();"}}) {
    const Result result = graded(pointers, body, "", Backend::gpu);
    CHECK_MESSAGE(result.score == 100, first_words(result));
    CHECK(result.gpu);
  }
  const Result wrong = graded(HostCode::device_pointers, "go(in, out, n - 1);", "", Backend::gpu);
  CHECK(wrong.score == 0);
  check_says(wrong.evidence.at(0).summary, "on the GPU");
}

}  // namespace
}  // namespace clinic::grade::host_code
