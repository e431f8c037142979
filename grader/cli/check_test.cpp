#include <doctest/doctest.h>

#include <nlohmann/json.hpp>

#include "compile/toolkit.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "testing/environment.hpp"
#include "testing/shell.hpp"

namespace clinic::cli {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;
using testing::has;
using testing::Ran;

bool has_nvcc() { return !compile::find_toolkit().nvcc.empty(); }

fs::path in_runtime(const fs::path& folder) {
  return testing::source_root() / "grader/runtime" / folder;
}

std::string command(const std::string& arguments) {
  return support::shell_quote((testing::build_root() / "clinic").string()) + " check " + arguments;
}

Ran check_text(std::string_view source, const std::string& arguments = "a.cu") {
  const support::TemporaryFolder folder;
  support::write_file(folder.path() / "a.cu", source);
  return testing::run_shell(command(arguments), folder.path());
}

TEST_CASE("each mended program is clean, and prints what it prints on a GPU" *
          doctest::skip(!has_nvcc())) {
  for (const fs::directory_entry& entry : fs::directory_iterator(in_runtime("programs"))) {
    const fs::path& folder = entry.path();
    const Ran ran = testing::run_shell(command("fixed.cu"), folder);
    INFO(folder.string(), ran.err);
    CHECK(ran.status == 0);
    CHECK(ran.out == support::read_file(folder / "expected.txt"));
  }
}

TEST_CASE("each reported hazard is found at its line" * doctest::skip(!has_nvcc())) {
  struct Hazard {
    std::string program;
    std::string guilty;
  };
  for (const Hazard& hazard : std::vector<Hazard>{
           {"barrier-in-branches", "__syncthreads()"},
           {"compaction-slot", "list[*length] = v"},
           {"histogram-not-zeroed", "atomicAdd("},
           {"inplace-scan", "acc[me] += acc[me - back]"},
           {"last-block-no-fence", "subtotal["},
           {"matmul-second-barrier", "[ty][tx] ="},
           {"missing-guard", "readings[i]"},
           {"pitch-ignored", "src[y * srcStep + x]"},
           {"warp-synchronous", "buf[t] += buf[t + gap]"},
       }) {
    const fs::path folder = in_runtime("programs") / hazard.program;
    const Ran ran = testing::run_shell(command("bug.cu --json -"), folder);
    INFO(ran.err);
    CHECK(ran.status == 1);
    const std::string source = support::read_file(folder / "bug.cu");
    const std::vector<std::string_view> lines = support::split_lines(source);
    const json finding = json::parse(ran.out)["findings"].at(0);
    CHECK(lines[0] == "// expect: " + finding["kind"].get<std::string>());
    CHECK(has(lines.at(finding["line"].get<int>() - 1), hazard.guilty));
    CHECK(finding["file"] == "bug.cu");
    CHECK(finding["sites"][0]["files"][0] == "bug.cu");
    CHECK(!finding["labs"].empty());
  }
}

TEST_CASE("each reported mistake of the host's has its verdict" * doctest::skip(!has_nvcc())) {
  for (const auto& [program, words] :
       {std::pair{"async-readback-no-wait", "bug.cu:34: the host uses"},
        {"elapsed-before-done", "bug.cu:25: cudaEventElapsedTime"},
        {"copy-without-sizeof", "bug.cu:25: cudaMemcpy covers 1,000 bytes"}}) {
    const fs::path folder = in_runtime("programs") / program;
    const Ran ran = testing::run_shell(command("bug.cu --json -"), folder);
    INFO(ran.err);
    const std::string source = support::read_file(folder / "bug.cu");
    CHECK(has(support::split_lines(source).at(0),
              json::parse(ran.out)["findings"].at(0)["kind"].get<std::string>()));
    CHECK(has(ran.err, words));
  }
}

TEST_CASE("a NaN in a program's output is traced past its mask" * doctest::skip(!has_nvcc())) {
  const fs::path folder = in_runtime("programs") / "softmax-masked-nan";
  const auto notes_on = [&](const std::string& file) {
    return json::parse(testing::run_shell(command(file + " --json -"), folder).out)["notes"];
  };
  CHECK(has(notes_on("bug.cu").dump(),
            "on line 17, in thread (1,0,0) of block (0,0,0): -inf - (-inf) gives NaN"));
  CHECK(notes_on("fixed.cu").empty());

  const Ran ran = check_text(R"(
    __global__ void zero(float* x) { x[0] = 0; x[0] /= x[0]; }
    __global__ void root(float* x) { x[0] = -1; x[0] = sqrtf(x[0]); }
    int main() {
      float *a, *b, y;
      cudaMalloc(&a, 4), cudaMalloc(&b, 4);
      zero<<<1, 1>>>(a), root<<<1, 1>>>(b);
      cudaMemcpy(&y, b, 4, cudaMemcpyDeviceToHost);
    })");
  CHECK(has(ran.err, "root: The output has a NaN"));
  CHECK(!has(ran.err, "zero:"));
}

TEST_CASE("the runtime answers as an H100's does" * doctest::skip(!has_nvcc())) {
  const Ran ran = testing::run_shell(command("runtime_codes.cu"), in_runtime("fixtures"));
  // Before CUDA 13, a launch of an invalid shape has this error instead.
  const std::string out =
      support::replaced(ran.out, "cudaErrorInvalidConfiguration (9)", "cudaErrorInvalidValue (1)");
  CHECK(out == support::read_file(in_runtime("fixtures/runtime_codes.h100.txt")));
}

TEST_CASE("what the simulator lacks is named, and is no failure" * doctest::skip(!has_nvcc())) {
  for (const auto& [source, words] :
       {std::pair{"int main() { cudaStreamBeginCapture(0, cudaStreamCaptureModeGlobal); }",
                  "CUDA graphs"},
        {"__global__ void a() {} __global__ void b() { a<<<1, 1>>>(); } int main() {}",
         "launches from a kernel"},
        {"__global__ void __cluster_dims__(2, 1, 1) a() {} int main() {}", "Hopper's clusters"}}) {
    const Ran ran = check_text(source);
    CHECK(ran.status == 3);
    CHECK_MESSAGE(has(ran.err, words), ran.err);
  }
}

TEST_CASE("nvcc's option decides which stream is the default" * doctest::skip(!has_nvcc())) {
  const auto check_with = [](const std::string& option) {
    return testing::run_shell(command("per_thread.cu " + option), in_runtime("fixtures"));
  };
  CHECK(check_with("").status == 0);
  CHECK(has(check_with("--nvcc=--default-stream=per-thread").err, "per_thread.cu:13: race on out"));
}

TEST_CASE("a program of several files gets its options, arguments and input" *
          doctest::skip(!has_nvcc())) {
  const Ran ran = testing::run_shell(
      "echo 5 | " + command("tour.cu tripled.cu -I include -DGREETING=7 -- --json 'a b'"),
      in_runtime("fixtures"));
  INFO(ran.err);
  CHECK(ran.status == 0);
  CHECK(ran.out == "host a b\nkernel 5\ndone\n");
}

TEST_CASE("a program that does not build says why" * doctest::skip(!has_nvcc())) {
  const Ran typo = check_text("int main() {\n  return nothing;\n}\n");
  CHECK(typo.status == 1);
  CHECK(has(typo.err, "a.cu:2: identifier \"nothing\" is undefined"));
  CHECK(has(check_text("__global__ void k() {}\n").err, "no main()"));
  CHECK(has(check_text("void help();\nint main() { help(); }\n").err, "nothing defines help()"));
}

TEST_CASE("what only the assembler sees is never passed over" * doctest::skip(!has_nvcc())) {
  const Ran second = check_text(
      "__global__ void a(int* p) { __shared__ int t[32]; t[*p] = 1; *p = t[1]; }\n"
      "__global__ void b(int* p) { __shared__ int t[16384]; t[*p] = 1; *p = t[1]; }\n");
  CHECK(has(second.err, "a.cu:2: too much shared memory"));
  CHECK(has(second.err, "arrays of b take"));
  const Ran newer =
      check_text("__global__ void k() { asm(\"griddepcontrol.wait;\"); }\nint main() {}\n");
  CHECK(newer.status == 3);
  CHECK(has(newer.err, "needs a newer GPU"));
  const Ran hopper = check_text(
      "__global__ void k() { asm(\"wgmma.fence.sync.aligned;\"); }\n"
      "int main() { k<<<1, 128>>>(); }\n");
  CHECK(has(hopper.err, "Hopper's"));
}

TEST_CASE("a finding is printed while its launch is still running" * doctest::skip(!has_nvcc())) {
  const support::TemporaryFolder folder;
  support::write_file(folder.path() / "a.cu", R"(
    __global__ void spin(int* out) {
      out[-1] = 0;
      for (int i = 0; *out == 0; ++i) out[1] = i;
    }
    int main() {
      int* out;
      cudaMalloc(&out, 8), cudaMemset(out, 0, 8);
      spin<<<1, 1>>>(out);
    })");
  const Ran ran = testing::run_shell(
      command("a.cu --limit 0 2>err & for i in $(seq 3000); do grep -qs 'out.-1' err && break; "
              "sleep 0.1; done; cat err; kill $!; wait $!"),
      folder.path());
  CHECK(has(ran.out, "a.cu:3: out-of-bounds write"));
  CHECK(!has(ran.out, "FAIL"));
  CHECK(ran.status == 1);
}

TEST_CASE("a program that is too large is stopped, and offered a sample" *
          doctest::skip(!has_nvcc())) {
  const Ran ran = check_text(R"(
    __global__ void fill(char* out) { out[threadIdx.x] = 1; }
    int main() {
      char* out;
      cudaMalloc(&out, 5ULL << 30);
      fill<<<1, 32>>>(out);
    })");
  CHECK(ran.status == 3);
  CHECK(has(ran.err, "--sample"));
  CHECK(has(ran.err, "0 launches"));
}

TEST_CASE("a file that is no source is refused") {
  CHECK(check_text("", "b.cu").status == 2);
  CHECK(has(check_text("\xff\xfei").err, "UTF-16"));
  CHECK(check_text("", "a.cu --json a.cu").status == 2);
}

}  // namespace
}  // namespace clinic::cli
