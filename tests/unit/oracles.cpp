#include <cmath>
#include <limits>

#include "common/files.h"
#include "grader/check/comparison.h"
#include "grader/check/seed.h"
#include "grader/check/streaming.h"
#include "grader/config/labs.h"
#include "grader/protocol/channel.h"
#include "grader/timing/positions.h"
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

TEST_CASE("The generator gives the known answers of Philox4x32-10") {
  // From the tests of its authors' library, Random123.
  const auto words_of = [](philox::Block block) { return std::pair(block.low, block.high); };
  CHECK(words_of(philox::encrypt(0, {0, 0})) == words_of({0xe169c58d'6627e8d5, 0x9b00dbd8'bc57ac4c}));
  CHECK(words_of(philox::encrypt(UINT64_MAX, {UINT64_MAX, UINT64_MAX})) ==
        words_of({0x41c83b0e'408f276d, 0x6d5451fd'a20bc7c6}));
  CHECK(words_of(philox::encrypt(0x299f31d0'a4093822, {0x85a308d3'243f6a88, 0x03707344'13198a2e})) ==
        words_of({0x94fdcceb'd16cfe09, 0x24126ea1'5001e420}));
}

TEST_CASE("Elements that are read together are those that are drawn one by one") {
  const Type type = GENERATE(Type::u8, Type::i16, Type::i32, Type::f32);
  const std::int64_t first = GENERATE(0, 3, 8, std::int64_t{1} << 36);
  const std::int64_t stride = GENERATE(1, 4097);
  const Contents contents(Call({{"in", type, {}, Fill::between(3, 100)}}), 0x123456789abcdef);
  visit_type(type, [&](auto element) {
    const auto drawn = contents.elements<decltype(element)>("in");
    std::vector<decltype(element)> together(5001);
    drawn.read(first, stride, together);
    int wrong = 0;
    for (std::int64_t at = 0; at < std::ssize(together); ++at)
      wrong += together[at] == drawn[first + at * stride] ? 0 : 1;
    CHECK(wrong == 0);
  });
}

TEST_CASE("Any one wrong element of a large output is found, and one within the tolerance is not") {
  Lab lab = lab_named(GENERATE("vector_add", "matmul_naive", "conv_scalar", "hevc_32"));
  INFO(lab.name);
  const std::map<std::string, int> sizes{{"n", lab.name == "vector_add" ? 700'001 : 2001},
                                         {"m", 301},
                                         {"k", 9},
                                         {"width", 601},
                                         {"height", 300},
                                         {"blocks", 601}};
  for (auto& [name, size] : lab.settings.parameters.size) size = sizes.at(name);
  const Contents contents(lab.problem->ranked_cases(lab.settings.parameters, 5).at(0).call, 7);
  const Buffer& buffer = contents.call().output();
  const Extent& extent = buffer.extent;
  const Answers answers(*lab.problem, contents, {});

  Bytes output(buffer.bytes());
  const auto set = [&](std::int64_t position, double value) {
    visit_type(buffer.type, [&](auto element) {
      element = static_cast<decltype(element)>(value);
      std::memcpy(&output[position * sizeof element], &element, sizeof element);
    });
  };
  contents.copy(contents.call().output_index(), 0, output);
  const Mismatches untouched = answers.mismatches_in(contents, output);
  CHECK(untouched.unwritten == untouched.count);
  CHECK(untouched.count > extent.rows * extent.columns * 9 / 10);

  const Oracle oracle = lab.problem->oracle(contents);
  for (std::int64_t row = 0; row < extent.rows; ++row) {
    for (std::int64_t column = 0; column < extent.columns; ++column) {
      const Expected expected = oracle(row, column);
      set(row * extent.pitch + column, expected.value + (column % 2 == 0 ? 0.8 : -0.8) * expected.tolerance);
    }
  }
  CHECK(answers.mismatches_in(contents, output).count == 0);

  const auto [row, column] = std::pair(extent.rows - 1, extent.columns - 2);
  const Expected expected = oracle(row, column);
  set(row * extent.pitch + column, expected.value + (expected.tolerance > 0 ? 1.2 * expected.tolerance
                                                     : expected.value > 0   ? -1
                                                                            : 1));
  const Mismatches one = answers.mismatches_in(contents, output);
  CHECK(one.count == 1);
  CHECK(one.first == row * extent.pitch + column);
}

TEST_CASE("The answers for a case are worked out once, whoever asks") {
  const Lab lab = lab_named("vector_add");
  const Call call = first_case(lab).call();
  const Seed seed;
  const auto ask = [&](Key key) { return Seed(seed).answers().answers_for(*lab.problem, Contents(call, key), {}); };
  const auto first = ask(1);
  CHECK(ask(2) != first);
  CHECK(ask(1) == first);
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
