#include <cmath>
#include <cstdlib>
#include <sstream>

#include "grader/emulator/decoder.h"
#include "tests/instructions/emulated_gpu.h"
#include "tests/instructions/operands.h"
#include "tests/instructions/recording.h"
#include "tests/support/catch.h"
#include "tests/support/user.h"

namespace warplab::instructions {
namespace {

struct LibraryCall {
  std::string name;
  OperandKind real;
  std::vector<OperandKind> sources;
};

std::vector<LibraryCall> library_calls() {
  std::vector<LibraryCall> calls;
  const auto add = [&](const std::string& names, const std::string& second) {
    std::istringstream words(names);
    for (std::string name; words >> name;) {
      for (const std::string real : {"f32", "f64"}) {
        calls.push_back({real == "f32" ? name + "f" : name, OperandKind(real), {OperandKind(real)}});
        if (!second.empty()) calls.back().sources.emplace_back(second == "real" ? real : second);
      }
    }
  };
  add("sin cos tan sinpi cospi asin acos atan sinh cosh tanh asinh acosh atanh exp exp2 exp10 expm1 log log2 log10 "
      "log1p logb ilogb rsqrt cbrt rcbrt erf erfc erfcx erfinv erfcinv normcdf normcdfinv lgamma tgamma j0 j1 y0 y1",
      "");
  add("atan2 pow hypot rhypot fmod remainder fdim nextafter", "real");
  add("ldexp", "offset");
  return calls;
}

// A thread has two sources and one result, each in 8 bytes.
std::string kernel_calling(const LibraryCall& call) {
  std::string sources;
  for (std::size_t index = 0; index < call.sources.size(); ++index) {
    const OperandKind& kind = call.sources[index];
    const std::string type = !kind.format ? "int" : kind.bytes == 4 ? "float" : "double";
    sources += (index == 0 ? "*(" : ", *(") + type + "*)(in + 2 * threadIdx.x + " + std::to_string(index) + ")";
  }
  return "extern \"C\" __global__ void call_" + call.name + "(long* in, long* out) {\n  auto result = " + call.name +
         "(" + sources + ");\n  *(decltype(result)*)(out + threadIdx.x) = result;\n}\n";
}

// CUDA allows its functions up to 10 ulp. For some it gives only an absolute error, near their zeros.
bool as_close_as_documented(const LibraryCall& call, std::uint64_t ours, std::uint64_t theirs) {
  if (ours == theirs || call.name.starts_with("ilogb")) return ours == theirs;
  const emulator::FloatFormat& format = *call.real.format;
  if (format.is_nan(ours) || format.is_nan(theirs)) return format.is_nan(ours) && format.is_nan(theirs);
  if (std::max(ours, theirs) - std::min(ours, theirs) <= 10) return true;
  const bool absolute = call.name[0] == 'j' || call.name[0] == 'y' || call.name.starts_with("lgamma");
  return absolute &&
         std::fabs(from_format(format, ours) - from_format(format, theirs)) < (call.real.bytes == 4 ? 2.2e-6 : 5e-12);
}

}  // namespace

TEST_CASE("Each form of each instruction gives what it gave on a real GPU") {
  const char* const other = std::getenv("WARPLAB_RECORDING");
  const Recording recording =
      read_recording(other != nullptr ? other : installation().root / "tests/data/instructions.recording");
  const Cases cases = all_cases();
  CHECK(recording.by_name.size() == cases.size());
  for (const Case& test : cases) {
    const auto found = recording.by_name.find(test.name);
    const bool recorded = found != recording.by_name.end() && found->second.input_hash == input_hash_of(test) &&
                          found->second.output.size() == test.output_bytes;
    const std::string fault = recorded ? disagreement(test, found->second.output) : "run record_instructions on a GPU";
    INFO(test.name);
    CHECK(fault == "");  // NOLINT(readability-container-size-empty): this shows the text
  }
}

TEST_CASE("The math functions that serve clang's code agree with the toolkit's own") {
  SKIP_IF_ANY(lack_of_nvcc());
  const User user;
  std::string source;
  for (const LibraryCall& call : library_calls()) source += kernel_calling(call);
  user.write("calls.cu", source);
  REQUIRE(user.shell({WARPLAB_NVCC, "-arch=sm_80", "-ptx", "calls.cu"}).code == 0);
  EmulatedGpu gpu(user.read("calls.ptx"));

  for (const LibraryCall& call : library_calls()) {
    constexpr unsigned threads = 256;
    Case test{.name = call.name, .ptx = "", .threads = threads, .output_bytes = 8 * threads};
    std::mt19937_64 random = random_for(call.name);
    for (unsigned row = 0; row < threads; ++row) {
      const std::vector<std::uint64_t> sources = operand_row(call.sources, row, random);
      append(test.input, sources.front());
      append(test.input, sources.back());
    }
    INFO(call.name);
    const Bytes output = gpu.run(test, "call_" + call.name);
    const emulator::MathFunction function = emulator::math_function("__nv_" + call.name);
    REQUIRE(function != nullptr);
    for (unsigned row = 0; row < threads; ++row) {
      const auto a = element<std::uint64_t>(test.input, 2 * row), b = element<std::uint64_t>(test.input, 2 * row + 1);
      const std::uint64_t ours = function({a, b}), theirs = element<std::uint64_t>(output, row);
      INFO(std::hex << ours << ", not " << theirs << ", for " << a << " " << b);
      CHECK(as_close_as_documented(call, ours, theirs));
    }
  }
}

}  // namespace warplab::instructions
