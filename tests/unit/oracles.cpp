#include <cmath>
#include <limits>

#include "common/files.h"
#include "grader/check/comparison.h"
#include "grader/check/positions.h"
#include "grader/check/seed.h"
#include "grader/check/streaming.h"
#include "grader/config/labs.h"
#include "grader/protocol/channel.h"
#include "tests/support/catch.h"
#include "tests/support/user.h"

using namespace warplab;

namespace {

Contents first_case(const Lab& lab) { return {lab.problem->small_cases(lab.settings.parameters, 1).front().call, 2}; }

template <class T>
Bytes bytes_of(const std::vector<T>& values) {
  const auto bytes = std::as_bytes(std::span(values));
  return {bytes.begin(), bytes.end()};
}

}  // namespace

TEST_CASE("The HEVC judge reproduces every record that FFmpeg made") {
  SKIP_IF_ANY(lack_of_data());
  const int size = GENERATE(8, 16, 32);
  const std::string kind = GENERATE("real", "edge");
  const Lab lab = lab_named(size == 32 ? "hevc_32" : "hevc_small");
  const auto path = data_folder() / "hevc" / (kind + "-" + std::to_string(size) + ".bin");
  const std::string file = read_file(path);
  const FileCase input = lab.problem->read_file(lab.settings.parameters, {path, {}, size});
  const Oracle oracle = lab.problem->oracle(input.contents);
  const std::int64_t samples = std::int64_t{size} * size;
  std::size_t right = 0;
  for (std::int64_t block = 0; block < input.contents.call().scalar("blocks"); ++block) {
    for (std::int64_t at = 0; at < samples; ++at) {
      right += oracle(block, at).value == static_cast<unsigned char>(file[(4 * block + 3) * samples + at]) ? 1 : 0;
    }
  }
  CHECK(right == file.size() / 4);
}

TEST_CASE("A lone DC coefficient raises a whole HEVC block") {
  const Lab lab = lab_named("hevc_32");
  Contents contents = first_case(lab);
  std::vector<std::int16_t> coeffs(1024);
  coeffs[0] = 1000;  // (64 * 1000 + 64) >> 7 is 500, and (500 * 64 + 2048) >> 12 is 8
  contents.give("coeffs", bytes_of(coeffs));
  contents.give("pred", Bytes(1024, std::byte{100}));
  const Oracle oracle = lab.problem->oracle(contents);
  for (const int sample : {0, 31, 500, 1023}) CHECK(oracle(0, sample).value == 108);
}

TEST_CASE("The convolution judge weighs the top right pixel with the last weight of the first row") {
  const Lab lab = lab_named("conv_scalar");
  const Call shape = first_case(lab).call();
  Scalar weights{"weights"};
  weights.values[4] = 3;
  Contents contents(Call({shape.buffer(0), shape.output()}, {weights, {"shift", {1}}, {"src_pitch", {128}}}), 0);
  Bytes src(shape.buffer(0).bytes());
  src[12] = std::byte{7};
  src[13] = std::byte{200};
  contents.give("src", src);
  const Oracle oracle = lab.problem->oracle(contents);
  CHECK(oracle(0, 0).value == 11);   // 10.5 rounds up
  CHECK(oracle(0, 1).value == 255);  // 300 is clamped
  CHECK(oracle(0, 2).value == 0);
}

TEST_CASE("A product passes within 16 units of rounding and never as zero or NaN") {
  const Lab lab = lab_named("matmul_naive");
  Contents contents = first_case(lab);
  contents.give("a", bytes_of<float>({0.5F}));
  contents.give("b", bytes_of<float>({0.25F}));
  const auto passes = [&](double got) {
    Comparison comparison(*lab.problem, contents);
    comparison.add(0, got);
    return !comparison.finding();
  };
  CHECK(passes(0.125 * (1 + std::ldexp(15, -24))));
  CHECK(!passes(0.125 * (1 + std::ldexp(17, -24))));
  CHECK(!passes(0));
  CHECK(!passes(std::numeric_limits<double>::quiet_NaN()));
}

TEST_CASE("Most timed outputs of the byte labs are not clamped") {
  const Lab lab = lab_named(GENERATE("conv_cuda", "hevc_32", "hevc_small"));
  int clamped = 0;
  int seen = 0;
  for (Key key = 0; key < 50; ++key) {
    const Contents contents(lab.problem->ranked_cases(lab.settings.parameters, key).back().call, key);
    const Oracle oracle = lab.problem->oracle(contents);
    const Extent& extent = contents.call().output().extent;
    for (const std::int64_t at : timed_positions(extent, key)) {
      const double value = oracle(at / extent.pitch, at % extent.pitch).value;
      clamped += value == 0 || value == 255 ? 1 : 0;
      ++seen;
    }
  }
  CHECK(clamped < seen / 3);
}

TEST_CASE("A buffer drawn whole equals the same buffer drawn element by element") {
  const Lab lab = lab_named("conv_scalar");
  const Contents drawn = first_case(lab);
  Contents stored = drawn;
  stored.store();
  for (int at = 0; at < 100; ++at)
    CHECK(drawn.elements<std::uint8_t>("src")[at] == stored.elements<std::uint8_t>("src")[at]);
}

TEST_CASE("Buffers that several threads fill hold the elements that are drawn one by one") {
  Fill sparse = Fill::between(-2000, 2000);
  sparse.kept_of_256 = 100;
  const Extent extent{1, 300'001};
  const Fill fill = GENERATE_COPY(Fill::between(0, 255), Fill::either(3, 100), sparse);
  const Type type = GENERATE(Type::u8, Type::i16, Type::i32, Type::f32);
  const Contents contents(Call({{"in", type, extent, fill}, {"out", type, extent, fill}}), 7);
  Arena arena(open_channel().arena);
  arena.lay_out(contents.call());
  stream_buffers(arena, contents, 3);
  int wrong = 0;
  visit_type(type, [&](auto element) {
    for (const char* const name : {"in", "out"}) {
      const auto drawn = contents.elements<decltype(element)>(name);
      const std::byte* const bytes = arena.buffer(contents.call().index_of(name)).data();
      for (std::int64_t at = 0; at < extent.columns; ++at) wrong += element_value(type, bytes, at) == drawn[at] ? 0 : 1;
    }
  });
  CHECK(wrong == 0);
}

TEST_CASE("The sample of a large output finds one element that was never written") {
  const Contents contents(Call({{"c", Type::i32, {1000, 1000}, Fill::between(1, 1000000)}}), 7);
  Bytes output(4000000);
  contents.copy(0, 2222224, std::span(output).subspan(2222224, 4));
  const std::vector<std::int64_t> positions = checked_positions(contents, output, 8);
  for (const std::int64_t wanted : {0, 999, 555556, 999000, 999999}) {
    CHECK(std::binary_search(positions.begin(), positions.end(), wanted));
  }
}

TEST_CASE("A stored seed is private and gives the same keys again") {
  const User user;
  const Key key = Seed::stored_in(user.path("one")).key("inputs", 1);
  CHECK(Seed::stored_in(user.path("one")).key("inputs", 1) == key);
  CHECK(Seed::stored_in(user.path("one")).key("inputs", 2) != key);
  CHECK(Seed::stored_in(user.path("other")).key("inputs", 1) != key);
  using std::filesystem::perms;
  CHECK(status(user.path("one")).permissions() == (perms::owner_read | perms::owner_write));
}
