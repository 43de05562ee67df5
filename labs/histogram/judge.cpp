#include <fmt/format.h>

#include "common/image.h"
#include "common/problem.h"

namespace warplab {
namespace {

constexpr int bins = 256;

Case make_case(int n, const Fill& bytes = Fill::any(), const char* remark = "") {
  return {fmt::format("n = {}{}", n, remark),
          Call({Buffer::input("bytes", Type::u8, {1, n}, bytes), Buffer::output("counts", Type::u32, {1, bins})},
               {{"n", {n}}}),
          1e-9 * n, 1.0 * n};
}

// Half of the bytes have one value, and the key says which.
Fill skewed(Key key) {
  const std::int64_t commonest = random_between(key, 0, 0, bins - 1);
  return Fill::between(commonest, commonest + bins - 1).skewed(3);
}

std::vector<Case> small_cases(const Parameters& /*parameters*/, Key key) {
  std::vector<Case> cases;
  for (const int n : {1, 2, 5}) cases.push_back(make_case(n, Fill::between(0, 3)));
  for (const int n : {15, 16, 17, 33, 255, 257, 1025}) cases.push_back(make_case(n));
  cases.push_back(make_case(2053, Fill::either(0, bins - 1), ", only 0 and 255"));
  cases.push_back(make_case(4099, skewed(key), ", skewed"));
  cases.push_back(make_case(10007));
  cases.push_back(make_case(70001, Fill::between(200, 200), ", all equal"));
  return cases;
}

std::vector<Case> middle_cases(const Parameters& /*parameters*/, Key key) {
  return {make_case(524'288), make_case(1'100'003, skewed(key), ", skewed")};
}

std::vector<Case> ranked_cases(const Parameters& parameters, Key key) {
  const int n = parameters.size.at("n");
  return {make_case(n, Fill::any().with_known_counts(), ", uniform"),
          make_case(n, skewed(key).with_known_counts(), ", skewed")};
}

Oracle oracle(const Contents& contents) {
  return [counts = counts_of(contents.elements<std::uint8_t>("bytes"))](std::int64_t /*row*/, std::int64_t value) {
    return Expected{static_cast<double>(counts.at(value))};
  };
}

// The counts of all but the bytes that do not fill a last load of `width`.
Oracle without_remainder(const Contents& contents, int width) {
  const auto bytes = contents.elements<std::uint8_t>("bytes");
  const int n = contents.call().scalar("n");
  std::array<std::int64_t, bins> counts = counts_of(bytes);
  for (int i = n / width * width; i < n; ++i) --counts.at(bytes[i]);
  return [=](std::int64_t /*row*/, std::int64_t value) { return Expected{static_cast<double>(counts.at(value))}; };
}

std::vector<Suspicion> suspicions(const Contents& contents) {
  std::vector<Suspicion> list;
  const auto is_not_zero = [](std::int64_t /*row*/, std::int64_t /*value*/, double got) { return got != 0; };
  for (const int width : {4, 8, 16}) {
    list.push_back(computes(fmt::format("the last bytes are left out when n is not a multiple of {}.", width),
                            without_remainder(contents, width)));
    list.back().shows = is_not_zero;
  }
  const Oracle right = oracle(contents);
  const auto before = contents.elements<unsigned>("counts");
  list.push_back(computes("only the first 64 counts start at 0: cudaMemset counts bytes, not elements.",
                          [=](std::int64_t row, std::int64_t value) {
                            const unsigned start = value < bins / 4 ? 0 : before[value];
                            return Expected{
                                static_cast<double>(start + static_cast<unsigned>(right(row, value).value))};
                          }));
  for (const int bits : {8, 16}) {
    list.push_back(computes(
        fmt::format("the counts wrap round: is one kept in {} bits?", bits),
        [=](std::int64_t row, std::int64_t value) { return Expected{std::fmod(right(row, value).value, 1 << bits)}; }));
  }
  return list;
}

// The picture's brightness, by the weights of ITU-R BT.601.
FileCase read_picture(const Parameters& /*parameters*/, const FileRequest& request) {
  if (request.size || request.filter) throw InputError("--size and --filter do not apply to a histogram");
  const Image image = read_image(request.input);
  std::vector<std::uint8_t> grey(image.pixels.size() / 3);
  for (std::size_t i = 0; i < grey.size(); ++i) {
    const std::uint8_t* const pixel = &image.pixels[3 * i];
    grey[i] = (299 * pixel[0] + 587 * pixel[1] + 114 * pixel[2] + 500) / 1000;
  }
  Contents contents(make_case(static_cast<int>(grey.size())).call, 0);
  contents.give("bytes", grey);
  return {fmt::format("{}, {}x{} pixels", request.input.filename().string(), image.width, image.height),
          std::move(contents), [](std::span<const std::byte> counts) {
            std::string text = "brightness,pixels\n";
            for (int value = 0; value < bins; ++value)
              text += fmt::format("{},{:.0f}\n", value, element_value(Type::u32, counts.data(), value));
            return text;
          }};
}

}  // namespace
}  // namespace warplab

const warplab::Problem warplab_problem{.small_cases = warplab::small_cases,
                                       .ranked_cases = warplab::ranked_cases,
                                       .oracle = warplab::oracle,
                                       .read_file = warplab::read_picture,
                                       .suspicions = warplab::suspicions,
                                       .middle_cases = warplab::middle_cases};
