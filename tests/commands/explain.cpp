#include "grader/compile/emulated/build.h"
#include "grader/config/labs.h"
#include "grader/report/roofline_report.h"
#include "grader/student/counters_report.h"
#include "grader/student/kernels.h"
#include "grader/student/roofline.h"
#include "tests/support/catch.h"
#include "tests/support/samples.h"

using namespace warplab;

namespace {

struct Counted {
  const char* statement;
  Traffic kind;
  std::vector<std::uint64_t> requests_cost_and_ideal;
};

// One warp runs each statement once. They lie on the lines from 6 on.
KernelProfile profile_of(const std::vector<Counted>& rows) {
  std::string text = R"(#include "async_copy.h"
#include "vector_add.h"
__shared__ int4 wide[256];
__shared__ __align__(16) int s[2048];
__global__ void probe(const int* a, int* c, int n) { int t = threadIdx.x, x = 0; for (int i = t; i < 2048; i += 32) s[i] = i; __syncthreads();
)";
  for (const Counted& row : rows) text += row.statement + std::string(" __syncthreads();\n");
  text += R"(c[t] = x + s[t] + wide[t].x; }
void vector_add(const int* a, const int*, int* c, int n) { probe<<<1, 32>>>(a, c, n); })";
  const Lab lab = lab_named("vector_add");
  return profile_kernels(
      lab, emulated_program(lab, {"mine.cu", "submission.cu", {{"submission.cu", text}}}, this_machine()));
}

std::string explained(const std::string& lab, const std::string& file) {
  return User().run({"explain", lab, (lab_named(lab).solutions / file).string(), "--device", "emulated"}).out;
}

}  // namespace

TEST_CASE("A warp's sectors, wavefronts and divergent branches are those of the textbook") {
  const std::vector<Counted> rows{
      {"x += a[t];", Traffic::global_load, {1, 4, 4}},
      {"x += a[t + 1];", Traffic::global_load, {1, 5, 4}},
      {"x += a[64 * t];", Traffic::global_load, {1, 32, 4}},
      {"x += a[7];", Traffic::global_load, {1, 1, 1}},
      {"s[32 * t] = x;", Traffic::shared_store, {1, 32, 1}},
      {"s[33 * t] = x;", Traffic::shared_store, {1, 1, 1}},
      {"wide[2 * t] = make_int4(x, t, x, t);", Traffic::shared_store, {1, 8, 4}},
      {"x += atomicAdd(s + t % 4, x);", Traffic::shared_atomic, {1, 8, 1}},
      {"atomicAdd(s + t % 4, 1);", Traffic::shared_atomic, {1, 1, 1}},
      {"x += atomicAdd(s + t % 4, 1);", Traffic::shared_atomic, {1, 8, 1}},
      // ptxas makes one load of 16 bytes of these four, but cannot where a lane's first word is not aligned.
      {"x += s[4 * t] * s[4 * t + 1] + s[4 * t + 2] * s[4 * t + 3];", Traffic::shared_load, {1, 4, 4}},
      {"x += s[3 * t] * s[3 * t + 1] + s[3 * t + 2];", Traffic::shared_load, {3, 3, 3}},
      // Nor where that changes from one round to the next, though all lanes agree.
      {R"(_Pragma("unroll 1") for (int i = 1; i < 9; ++i) x += s[3 * i] * s[3 * i + 1];)",
       Traffic::shared_load,
       {16, 16, 16}},
      {"warplab::start_copy(wide + t, (const int4*)a + t); warplab::end_batch(); warplab::wait_for_batches<0>();",
       Traffic::global_load,
       {1, 16, 16}},
      {"if (t < n) c[t + 32] = x;", Traffic::branch, {1, 0, 0}},
      {"if (t < 16) c[t + 64] = x;", Traffic::branch, {1, 1, 0}}};
  const KernelProfile profile = profile_of(rows);
  for (std::size_t row = 0; row < rows.size(); ++row) {
    std::vector<std::uint64_t> counts;
    for (const LineTraffic& line : profile.lines) {
      if (line.kind == rows[row].kind && line.place.line == static_cast<int>(row) + 6)
        counts = {line.requests, line.cost, line.ideal};
    }
    INFO(rows[row].statement);
    CHECK(counts == rows[row].requests_cost_and_ideal);
  }
}

TEST_CASE("Explain counts a whole program's launches, and shows each line's instructions") {
  const User user;
  user.write("whole.cu", R"(#include <cstdlib>
__global__ void spread(float* out, int stride) {
  out[threadIdx.x * stride] = 1;
}
int main(int, char** arguments) {
  float* out;
  cudaMalloc(&out, 1 << 20);
  for (int i = 0; i < 3; ++i) spread<<<1, 64>>>(out, std::atoi(arguments[1]));
  return cudaDeviceSynchronize();
})");
  const Json counts = user.run(words("explain whole.cu --device emulated --json --ptx -- 8")).json();
  INFO(counts.dump(1));
  CHECK(counts["lines"] == Json::parse(R"([{"file": "whole.cu", "line": 3, "kind": "global_store",
                                            "requests": 6, "cost": 192, "ideal": 24, "bytes": 768}])"));
  const auto is_store = [](const Json& each) { return contains(each["text"].get<std::string>(), "st.global"); };
  int stores = 0;
  for (const Json& line : counts["ptx"]) {
    for (const Json& instruction : line["instructions"])
      stores += line["line"] == 3 && is_store(instruction) ? instruction["executions"].get<int>() : 0;
  }
  CHECK(stores == 6);
  const Outcome faulty = user.run(words("explain whole.cu --device emulated -- 100000"));
  CHECK(faulty.code == 1);
  CHECK_HAS(faulty.out, "whole.cu:3: out_of_bounds");
}

TEST_CASE("Occupancy is bound by threads, registers or shared memory") {
  CHECK(occupancy_of({"", 256, 32}, 90) == 1.0);
  CHECK(occupancy_of({"", 256, 128}, 90) == 0.25);
  CHECK(occupancy_of({"", 32, 32}, 90) == 0.5);
  CHECK(occupancy_of({"", 256, 32, 40'000}, 75) == 0.25);
  CHECK(!occupancy_of({"", 256, 32}, 999));
}

TEST_CASE("Explain advises the idea of the next rung") {
  CHECK_HAS(explained("matmul_naive", "uncoalesced.cu"), "on line 9, let neighbouring threads");
  CHECK_HAS(explained("conv_cuda", "float_tile.cu"), "pad the tile's rows");
  CHECK_HAS(explained("conv_cuda", "conflict_free_tile.cu"), "more outputs from values in its registers");
  CHECK_HAS(explained("vector_add", "thread_per_element.cu"), "a thread can load 16 at once");
  CHECK_HAS(explained("histogram", "global_atomics.cu"), "make fewer atomic operations in global memory");
  CHECK_HAS(explained("histogram", "wide_loads.cu"), "several copies of the array");
  CHECK_HAS(explained("histogram", "bins_per_lane.cu"), "nothing in its use of memory stands out");
  CHECK_HAS(explained("spmv", "thread_per_row.cu"), "so that their accesses coalesce");
  CHECK_HAS(explained("vector_add", "mistakes/no_bounds_guard.cu"), "Only a file that is right");
}

TEST_CASE("Explain tells vector loops from scalar ones") {
  const std::string vector = explained("conv_sse2", "tap_pairs.cpp");
  CHECK_HAS(vector, "128-bit vector arithmetic");
  CHECK_HAS(vector, "cycles per pixel");
  const std::string scalar = explained("conv_scalar", "packed_sums.cpp");
  CHECK_HAS(scalar, "instructions, scalar");
  CHECK(!contains(scalar, "vector arithmetic"));
}

TEST_CASE("With the toolkit, explain gives a kernel's registers and shared memory") {
  SKIP_IF_ANY(lack_of_nvcc());
  const std::string file = lab_named("matmul_tiled").solutions / "shared_tiles.cu";
  const std::vector<std::string> row =
      words(between(User().run({"explain", "matmul_tiled", file}).out, "\n  multiply", "\n"));
  CHECK(row.at(0) == "1024");
  CHECK(leading_number(row.at(1)) > 8);
  CHECK(row.at(6) == "8192");
}

TEST_CASE("The roofline has the card's own roofs, and the kernel's place under them") {
  const Lab lab = lab_named("vector_add");
  KernelProfile profile{
      .cases = "", .lines = {{.place = {}, .kind = Traffic::global_load, .cost = 30}}, .operations = 40};
  Machine machine;
  machine.gpu = Gpu{.name = "A100",
                    .capability = 80,
                    .multiprocessors = 108,
                    .clock_khz = 1'410'000,
                    .memory_clock_khz = 1'215'000,
                    .memory_bus_bits = 5120};
  const Roofline roofline = roofline_of(lab, profile, machine, 200).value_or(Roofline{});
  // NVIDIA's data sheet gives 19.5 TFLOP/s and 1,555 GB/s.
  CHECK(roofline.peak_operations == Approx(19'500).epsilon(0.001));
  CHECK(roofline.peak_bytes == Approx(1555).epsilon(0.001));
  CHECK(roofline.uncached_intensity == Approx(1.0 / 24));
  CHECK(roofline.cached_intensity == Approx(1.0 / 12));
  CHECK_HAS(roofline_text(roofline), "You reach 83.9, or 65% of that");
  CHECK_HAS(roofline_chart(Templates(installation()), lab.name, roofline), "measured: 83.9");

  // NVIDIA gives the GTX 1070 1,920 CUDA cores, and 6.5 TFLOP/s at its boost clock.
  machine.gpu->capability = 61;
  machine.gpu->multiprocessors = 15;
  machine.gpu->clock_khz = 1'683'000;
  CHECK(roofline_of(lab, profile, machine, 200).value().peak_operations == Approx(6500).epsilon(0.01));

  machine.gpu->memory_bus_bits = 0;
  CHECK(!roofline_of(lab, profile, machine, 200).value_or(roofline).measured_operations);
  profile.operations = 0;
  CHECK(!roofline_of(lab, profile, machine, 200));
}

TEST_CASE("Explain draws a roofline without a GPU, for an example card") {
  User user;
  user.write("mine.cu", cuda_sum());
  CHECK_HAS(user.run({"explain", "vector_add", "mine.cu", "--device", "emulated"}).out,
            "an arithmetic intensity of 0.0833");
  CHECK_HAS(user.read("vector_add-roofline.svg"), "a T4 as an example");
}

TEST_CASE("Explain gives its figures as JSON, and a wrong file's verdict") {
  const auto json_for = [](const std::string& lab, const std::filesystem::path& file) {
    return User().run({"explain", lab, file, "--device", "emulated", "--json"}).json();
  };
  const Lab lab = lab_named("vector_add");
  const Json sum = json_for(lab.name, lab.solutions / "thread_per_element.cu");
  // Three vectors of 65,536 ints, each moved once.
  CHECK(sum["sector_bytes"] == 3 * 4 * 65536);
  std::map<std::string, int> requests;
  for (const Json& line : sum["lines"]) requests[line["kind"]] += line["requests"].get<int>();
  CHECK(requests["global_load"] == 2 * 65536 / 32);
  CHECK(json_for(lab.name, lab.starter)["verdict"] == "wrong_answer");
  SKIP_IF_ANY(lack_of_cpu_for("conv_scalar"));
  const Json loops = json_for("conv_scalar", lab_named("conv_scalar").solutions / "packed_sums.cpp");
  CHECK(loops["loops"][0]["vector_instructions"] == 0);
  CHECK(loops["timing"]["ratio"].is_null());
}
