#include "grader/config/labs.h"
#include "grader/report/roofline_report.h"
#include "grader/student/kernels.h"
#include "grader/student/roofline.h"
#include "tests/support/catch.h"
#include "tests/support/samples.h"

using namespace warplab;

namespace {

// Traces one warp, which runs the statement once.
LineTraffic traffic_of(const std::string& statement, Traffic kind) {
  const std::string text =
      "#include \"async_copy.h\"\n#include \"vector_add.h\"\n__global__ void probe(const int* a) { __shared__ int4 "
      "wide[256]; int* s = "
      "(int*)wide; int t = threadIdx.x, x = 0;\n" +
      statement + "\n}\nvoid vector_add(const int* a, const int*, int*, int) { probe<<<1, 32>>>(a); }";
  const KernelProfile profile = profile_kernels(
      lab_named("vector_add"), {"mine.cu", "submission.cu", {{"submission.cu", text}}}, {installation()});
  for (const LineTraffic& line : profile.lines) {
    if (line.kind == kind && line.place.line == 4) return line;
  }
  return {};
}

std::string explained(const std::string& lab, const std::string& file) {
  return User().run({"explain", lab, (lab_named(lab).solutions / file).string(), "--device", "emulated"}).out;
}

}  // namespace

TEST_CASE("A warp's sectors, wavefronts and divergent branches are those of the textbook") {
  using Row = std::tuple<const char*, Traffic, unsigned, unsigned, unsigned>;
  const auto [statement, kind, requests, cost, ideal] = GENERATE(
      Row{"x = a[t];", Traffic::global_load, 1, 4, 4}, Row{"x = a[t + 1];", Traffic::global_load, 1, 5, 4},
      Row{"x = a[64 * t];", Traffic::global_load, 1, 32, 4}, Row{"x = a[7];", Traffic::global_load, 1, 1, 1},
      Row{"s[32 * t] = x;", Traffic::shared_store, 1, 32, 1}, Row{"s[33 * t] = x;", Traffic::shared_store, 1, 1, 1},
      Row{"wide[2 * t] = int4{};", Traffic::shared_store, 1, 8, 4},
      Row{"atomicAdd(s + t % 4, 1);", Traffic::shared_store, 1, 8, 1},
      Row{"warplab::start_copy(wide + t, (const int4*)a + t);", Traffic::global_load, 1, 16, 16},
      Row{"if (t < 32) x = min(t, 5);", Traffic::branch, 1, 0, 0},
      Row{"for (int i = 0; i < 3; ++i) if (t < 16 * i) ++x;", Traffic::branch, 7, 1, 0});
  INFO(statement);
  const LineTraffic line = traffic_of(statement, kind);
  CHECK(std::vector{line.requests, line.cost, line.ideal} == std::vector<std::uint64_t>{requests, cost, ideal});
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
