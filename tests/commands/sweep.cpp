#include "tests/support/catch.h"
#include "tests/support/samples.h"

using namespace warplab;

namespace {

// Right only with its own 256 threads, or more.
constexpr const char* fixed_grid = R"(#include "vector_add.h"
__global__ void add(const int* a, const int* b, int* c, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) c[i] = a[i] + b[i];
}
void vector_add(const int* a, const int* b, int* c, int n) {
  add<<<(n + 255) / 256, warplab::block_shape(dim3(256))>>>(a, b, c, n);
}
)";

std::vector<std::vector<std::string>> rows_of(const std::string& csv) {
  std::vector<std::vector<std::string>> rows;
  for (const std::string_view line : split(trim(csv), '\n')) {
    const std::vector<std::string_view> cells = split(line, ',');
    rows.emplace_back(cells.begin(), cells.end());
  }
  return rows;
}

void check_shapes(const std::string& device) {
  User user;
  user.write("mine.cu", fixed_grid);
  const auto swept = user.run({"sweep", "vector_add", "mine.cu", "--device", device, "--shapes", "own, 128,512,64×32",
                               "--sizes", "5000", "--out", "new/folder"});
  INFO(swept.out << swept.err);
  REQUIRE(swept.code == 0);
  const auto rows = rows_of(user.read("new/folder/vector_add-sweep.csv"));
  REQUIRE(rows.size() == 5);
  std::vector<std::string> outcomes;
  for (std::size_t row = 1; row < rows.size(); ++row) {
    outcomes.push_back(rows[row][2] + " " + rows[row][3]);
    CHECK(rows[row][4].empty() == (device == "emulated" || rows[row][3] != "right"));
    CHECK(!rows[row][7].empty());
  }
  CHECK(outcomes == std::vector<std::string>{"own right", "128 wrong answer", "512 right", "64x32 cannot launch"});
  CHECK_HAS(swept.out, "past the limit of 1024");
  CHECK_HAS(user.read("new/folder/vector_add-sweep.svg"), "cannot launch");
}

}  // namespace

TEST_CASE("Sweep shows a wrong shape and one that cannot launch as that, in the emulator") { check_shapes("emulated"); }

TEST_CASE("Sweep says right only of values that it has compared") {
  User user;
  user.write("mine.cu", replace_all(cuda_sum(), "a[i] + b[i]", "a[i] + b[i] + (n % 1000 == 777)"));
  REQUIRE(user.run(words("sweep vector_add mine.cu --device emulated --shapes own --sizes 2000,2777,9000777")).code ==
          0);
  const auto rows = rows_of(user.read("vector_add-sweep.csv"));
  CHECK(rows.at(1).at(3) == "right");
  CHECK(rows.at(2).at(3) == "wrong answer");
  CHECK(rows.at(3).at(3) == "wrong answer");
  user.write("mine.cu", kit_file("solutions/matmul_naive/coalesced.cu"));
  REQUIRE(user.run(words("sweep matmul_naive mine.cu --device emulated --shapes own --sizes 2000")).code == 0);
  CHECK_HAS(user.read("matmul_naive-sweep.csv"), ",own,sampled,");
}

TEST_CASE("Sweep times only the shapes that are right, on the GPU") {
  SKIP_IF_ANY(lack_of_gpu());
  check_shapes("gpu");
}

TEST_CASE("Sweep has ten shapes at 100x100 for matmul_naive") {
  User user;
  user.write("mine.cu", kit_file("solutions/matmul_naive/coalesced.cu"));
  REQUIRE(user.run({"sweep", "matmul_naive", "mine.cu", "--device", "emulated"}).code == 0);
  const std::string csv = user.read("matmul_naive-sweep.csv");
  CHECK(rows_of(csv).size() == 11);
  for (const std::string& shape : words("32x32 16x32 32x16 16x16 32x1 64x1 128x1 256x1 512x1 1024x1"))
    CHECK_HAS(csv, "\"m = 100, n = 100, k = 100\"," + shape + ",right,");
}

TEST_CASE("Sweep tells a file that ignores the shape so, and can still sweep its sizes") {
  User user;
  user.write("mine.cu", replace_all(fixed_grid, "warplab::block_shape(dim3(256))", "256"));
  const auto told = user.run({"sweep", "vector_add", "mine.cu", "--device", "emulated"});
  CHECK(told.code == 1);
  CHECK_HAS(told.out, "ignores the block shape");
  CHECK(!exists(user.path("vector_add-sweep.csv")));
  CHECK(user.run({"sweep", "vector_add", "mine.cu", "--device", "emulated", "--shapes", "own", "--sizes", "9"}).code ==
        0);
}

TEST_CASE("Sweep gives a CPU lab's time beside the plain loops', and their ratio") {
  User user;
  user.write("mine.cpp", scalar_conv());
  REQUIRE(user.run({"sweep", "conv_scalar", "mine.cpp", "--sizes", "200,300"}).code == 0);
  const auto rows = rows_of(user.read("conv_scalar-sweep.csv"));
  REQUIRE(rows.size() == 3);
  CHECK(rows[2][1] == "300x300 pixels");
  CHECK(std::stod(rows[2][8]) == Approx(std::stod(rows[2][7]) / std::stod(rows[2][4])).margin(0.01));
}

TEST_CASE("Each problem's plain loops pass the checks of their timed calls") {
  const auto [lab, file] =
      GENERATE(std::pair{"hevc_small", "two_products.cu"}, std::pair{"matmul_tiled", "shared_tiles.cu"});
  User user;
  user.write("mine.cu", kit_file(std::string("solutions/") + lab + "/" + file));
  const auto swept = user.run({"sweep", lab, "mine.cu", "--device", "emulated", "--sizes", "37"});
  CHECK_HAS(swept.out, "plain loops on one CPU core: ");
  CHECK(!contains(swept.out, "no time"));
}

TEST_CASE("Sweep refuses at once what it cannot mean") {
  using Row = std::tuple<const char*, const char*, const char*, const char*>;
  const auto [lab, option, value, message] = GENERATE(
      Row{"vector_add", "--shapes", "32x", "no block shape"}, Row{"vector_add", "--shapes", "0", "no block shape"},
      Row{"vector_add", "--shapes", "1x1x1x1", "no block shape"}, Row{"vector_add", "--shapes", ",", "1 to 32 items"},
      Row{"vector_add", "--sizes", "1e6", "no size"}, Row{"matmul_naive", "--sizes", "67108864", "limit of 960 MiB"},
      Row{"conv_sse2", "--shapes", "32", "has no block shape"}, Row{"first_program", "--sizes", "9", "not timed"});
  const auto refused = User().run({"sweep", lab, option, value});
  CHECK(refused.code == 2);
  CHECK_HAS(refused.err, message);
}
