#include "common/image.h"
#include "grader/config/installation.h"
#include "grader/config/labs.h"
#include "tests/support/catch.h"
#include "tests/support/user.h"

using namespace warplab;

namespace {

Outcome run_reference(const User& user, const std::string& lab, const std::string& input, const std::string& more) {
  std::vector<std::string> arguments{"run",      lab,  lab_named(lab).settings.reference, "--input", input,
                                     "--output", "out"};
  for (const std::string& word : words(more)) arguments.push_back(word);
  return user.run(arguments);
}

// Written apart from the judge: two passes of 1 4 6 4 1, with the edge pixels repeated.
std::vector<std::uint8_t> blurred(const Image& image) {
  const auto pass = [&](const std::vector<int>& from, int dx, int dy) {
    std::vector<int> to(from.size());
    for (int at = 0; at < static_cast<int>(to.size()); ++at) {
      int offset = -2;
      for (const int weight : {1, 4, 6, 4, 1}) {
        const int x = std::clamp(at / 3 % image.width + dx * offset, 0, image.width - 1);
        const int y = std::clamp(at / 3 / image.width + dy * offset++, 0, image.height - 1);
        to[at] += weight * from[3 * (y * image.width + x) + at % 3];
      }
    }
    return to;
  };
  std::vector<std::uint8_t> pixels;
  for (const int sum : pass(pass({image.pixels.begin(), image.pixels.end()}, 1, 0), 0, 1))
    pixels.push_back((sum + 128) / 256);
  return pixels;
}

void check_blur(const std::string& lab, const std::filesystem::path& picture) {
  const User user;
  const Outcome outcome = run_reference(user, lab, picture, "--filter gaussian");
  INFO(outcome.out << outcome.err);
  REQUIRE(outcome.code == 0);
  CHECK((read_image(user.path("out")).pixels == blurred(read_image(picture))));
}

}  // namespace

TEST_CASE("Run blurs the sample picture") { check_blur("conv_scalar", installation().root / "assets/sample.png"); }

TEST_CASE("Run blurs the photographs through every convolution's reference") {
  SKIP_IF_ANY(lack_of_data());
  SKIP_IF_ANY(lack_of_cpu_for("conv_avx2"));
  const std::string lab = GENERATE("conv_scalar", "conv_sse2", "conv_avx2", "conv_cuda");
  for (const char* name : {"astronaut.png", "chelsea.png", "coffee.png"})
    check_blur(lab, data_folder() / "images" / name);
}

TEST_CASE("Run takes a filter from a file") {
  const User user;
  user.write("f.csv",
             "\xEF\xBB\xBF"
             "0;0;0;0;0\r\n0;0;0;0;0\r\n\r\n0;0;4;0;0\r\n0;0;0;0;0\r\n0;0;0;0;0\r\n2 # the shift\r\n");
  const auto picture = installation().root / "assets/sample.png";
  REQUIRE(run_reference(user, "conv_scalar", picture, "--filter f.csv").code == 0);
  CHECK((read_image(user.path("out")).pixels == read_image(picture).pixels));
  user.write("f.csv", "1 2 3");
  CHECK_HAS(run_reference(user, "conv_scalar", picture, "--filter f.csv").err, "holds 3 numbers");
}

TEST_CASE("Run reconstructs the HEVC records through the references") {
  SKIP_IF_ANY(lack_of_data());
  using Row = std::pair<const char*, std::size_t>;
  const Row row = GENERATE(Row{"hevc_32", 32}, Row{"hevc_transfer", 32}, Row{"hevc_small", 16}, Row{"hevc_small", 8});
  const std::string kind = GENERATE("real-", "edge-");
  const std::string size = std::to_string(row.second);
  const auto path = data_folder() / "hevc" / (kind + size + ".bin");
  const std::string records = read_file(path);
  const std::size_t samples = row.second * row.second;
  std::string expected;
  for (std::size_t at = 3 * samples; at < records.size(); at += 4 * samples) expected += records.substr(at, samples);
  const User user;
  REQUIRE(run_reference(user, row.first, path, "--size " + size).code == 0);
  CHECK((user.read("out") == expected));
}

TEST_CASE("Run counts a picture's brightness values") {
  const User user;
  const std::array<std::uint8_t, 12> pixels{0, 0, 0, 255, 255, 255, 255, 0, 0, 76, 76, 76};
  user.write("four.png", encode_png(pixels.data(), 2, 2, 6));
  CHECK(run_reference(user, "histogram", "four.png", "").code == 0);
  for (const char* const row : {"brightness,pixels\n0,1\n1,0\n", "\n76,2\n", "\n255,1\n"})
    CHECK_HAS(user.read("out"), row);
}

TEST_CASE("Run multiplies a Matrix Market file by ones") {
  const auto [text, product] = GENERATE(table<std::string, std::string>(
      {{"%%MatrixMarket matrix coordinate real general\n% made up\n3 4 3\n3 4 -1.5e1\n1 1 +2\n1 3 .5\n",
        "3 1\n2.5\n0\n-15\n"},
       {"\xEF\xBB\xBF%%matrixmarket MATRIX Coordinate Pattern Symmetric\r\n\r\n2\t2 2\r\n1 1\r\n2 1\r\n\r\n",
        "2 1\n2\n1\n"},
       {"%%MatrixMarket matrix coordinate integer skew-symmetric\n2 2 1\n2 1 7", "2 1\n-7\n7\n"}}));
  const User user;
  user.write("a.mtx", text);
  const Outcome outcome = run_reference(user, "spmv", "a.mtx", "");
  INFO(outcome.out << outcome.err);
  REQUIRE(outcome.code == 0);
  CHECK(user.read("out") == "%%MatrixMarket matrix array real general\n" + product);
}

TEST_CASE("A faulty Matrix Market file is refused with its line and cause") {
  const std::string banner = "%%MatrixMarket matrix coordinate real general\n";
  const auto [text, message] = GENERATE_COPY(table<std::string, std::string>(
      {{"1 1 1\n", "a.mtx:1: a Matrix Market file starts with"},
       {"%%MatrixMarket matrix array real general\n", "a.mtx:1: this is a dense matrix"},
       {"%%MatrixMarket matrix coordinate complex general\n", "a.mtx:1: the values must be real"},
       {banner + "2;2;1\n", "a.mtx:2: the numbers of rows, columns and entries"},
       {banner + "2 2 99999999999\n", "a.mtx:2: the number of entries must be a number from 1 to 16777216"},
       {banner + "2 2 1\n0 1 1\n", "a.mtx:3: a row must be a number from 1 to 2, not '0'"},
       {banner + "2 2 1\n1 1 1,5\n", "a.mtx:3: a value must be a number"},
       {banner + "2 2 1\n1 1 nan\n", "a.mtx:3: a value must be a number"},
       {banner + "2 2 2\n1 1 1\n", "the file ends after 1 of its 2 entries"},
       {banner + "2 2 1\n1 1 1\n2 2 1\n", "a.mtx:4: there are more entries"}}));
  const User user;
  user.write("a.mtx", text);
  const Outcome outcome = run_reference(user, "spmv", "a.mtx", "");
  CHECK(outcome.code == 2);
  CHECK_HAS(outcome.err, message);
}
