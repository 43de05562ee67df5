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
