// The file of `warplab run`: a sparse matrix in Matrix Market's coordinate format.
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <numeric>

#include "common/text.h"
#include "judge.h"

namespace warplab::spmv {
namespace {

constexpr std::size_t largest_file = 256 * mebibyte;
constexpr int most_rows = 1 << 24;
constexpr int most_entries = 1 << 24;   // as they are listed
constexpr double largest_value = 1e30;  // so that no sum overflows a float

struct Entry {
  int row;
  int column;
  float value;
};

struct Matrix {
  int rows = 0;
  int columns = 0;
  std::vector<Entry> entries;
};

class Reader {
 public:
  explicit Reader(const std::filesystem::path& path)
      : name_(path), text_(read_text(path, largest_file)), lines_(split(text_, '\n')) {}

  // The words of the next line that has any; none at the end of the file.
  std::vector<std::string> next_words() {
    while (read_ < lines_.size()) {
      std::vector<std::string> found = words(lines_[read_++]);
      if (!found.empty()) return found;
    }
    return {};
  }
  std::vector<std::string> next_data() {
    std::vector<std::string> found = next_words();
    while (!found.empty() && found[0].starts_with('%')) found = next_words();
    return found;
  }

  template <class T>
  T number(const std::string& word, T lowest, T highest, std::string_view what) const {
    T value{};
    const char* const last = word.data() + word.size();
    const auto [end, error] = std::from_chars(word.data() + (word[0] == '+' ? 1 : 0), last, value);
    if (error != std::errc{} || end != last || !(value >= lowest && value <= highest))
      refuse(fmt::format("{} must be a number from {} to {}, not '{:.40}'", what, lowest, highest, word));
    return value;
  }

  [[noreturn]] void refuse(const std::string& why) const {
    throw InputError(fmt::format("{}:{}: {}", name_, std::max<std::size_t>(read_, 1), why));
  }

 private:
  std::string name_;
  std::string text_;
  std::vector<std::string_view> lines_;
  std::size_t read_ = 0;
};

struct Banner {
  bool has_values;
  float mirrored;  // what an entry is multiplied by across the diagonal; 0 if the file lists both sides
};

Banner read_banner(Reader& reader) {
  const std::vector<std::string> banner = words(lower_case(join(reader.next_words(), " ")));
  if (banner.size() != 5 || banner[0] != "%%matrixmarket" || banner[1] != "matrix")
    reader.refuse("a Matrix Market file starts with a line such as %%MatrixMarket matrix coordinate real general");
  if (banner[2] != "coordinate") reader.refuse("this is a dense matrix; the lab takes the coordinate format");
  if (banner[3] != "real" && banner[3] != "integer" && banner[3] != "pattern")
    reader.refuse(fmt::format("the values must be real, integer or pattern, not {:.40}", banner[3]));
  const std::map<std::string, float> mirrors{{"general", 0}, {"symmetric", 1}, {"skew-symmetric", -1}};
  if (!mirrors.contains(banner[4]))
    reader.refuse(fmt::format("the matrix must be general, symmetric or skew-symmetric, not {:.40}", banner[4]));
  return {banner[3] != "pattern", mirrors.at(banner[4])};
}

Matrix read_matrix(const std::filesystem::path& path) {
  Reader reader(path);
  const Banner banner = read_banner(reader);
  const std::vector<std::string> size = reader.next_data();
  if (size.size() != 3) reader.refuse("the numbers of rows, columns and entries must come here, with spaces between");
  Matrix matrix{reader.number(size[0], 1, most_rows, "the number of rows"),
                reader.number(size[1], 1, most_rows, "the number of columns"),
                {}};
  if (banner.mirrored != 0 && matrix.rows != matrix.columns) reader.refuse("a symmetric matrix must be square");
  const int listed = reader.number(size[2], 1, most_entries, "the number of entries");
  for (int count = 0; count < listed; ++count) {
    const std::vector<std::string> line = reader.next_data();
    if (line.empty()) reader.refuse(fmt::format("the file ends after {} of its {} entries", count, listed));
    if (line.size() != (banner.has_values ? 3 : 2))
      reader.refuse(banner.has_values ? "an entry is a row, a column and a value" : "an entry is a row and a column");
    const Entry entry{
        reader.number(line[0], 1, matrix.rows, "a row") - 1, reader.number(line[1], 1, matrix.columns, "a column") - 1,
        banner.has_values ? static_cast<float>(reader.number(line[2], -largest_value, largest_value, "a value")) : 1};
    matrix.entries.push_back(entry);
    if (banner.mirrored != 0 && entry.row != entry.column)
      matrix.entries.push_back({entry.column, entry.row, banner.mirrored * entry.value});
  }
  if (!reader.next_data().empty())
    reader.refuse(fmt::format("there are more entries than the {} that it declares", listed));
  return matrix;
}

// A matrix that is not square gets empty rows or columns.
Contents in_csr_form(Matrix matrix) {
  std::stable_sort(matrix.entries.begin(), matrix.entries.end(),
                   [](const Entry& left, const Entry& right) { return left.row < right.row; });
  const int rows = std::max(matrix.rows, matrix.columns);
  std::vector<int> starts(rows + 1);
  std::vector<int> columns;
  std::vector<float> values;
  for (const Entry& entry : matrix.entries) {
    ++starts[entry.row + 1];
    columns.push_back(entry.column);
    values.push_back(entry.value);
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  Contents contents(make_call(rows, starts.back(), Rows::from_a_file), 0);
  contents.give("row_starts", starts);
  contents.give("columns", columns);
  contents.give("values", values);
  contents.give("x", std::vector<float>(rows, 1));
  return contents;
}

}  // namespace

FileCase read_matrix_market(const Parameters& /*parameters*/, const FileRequest& request) {
  if (request.size || request.filter) throw InputError("--size and --filter do not apply to a sparse matrix");
  Matrix matrix = read_matrix(request.input);
  const int rows = matrix.rows;
  return {fmt::format("{}, {}x{} with {} entries", request.input.filename().string(), rows, matrix.columns,
                      matrix.entries.size()),
          in_csr_form(std::move(matrix)), [rows](std::span<const std::byte> y) {
            std::string text = fmt::format("%%MatrixMarket matrix array real general\n{} 1\n", rows);
            for (int row = 0; row < rows; ++row)
              text += fmt::format("{}\n", static_cast<float>(element_value(Type::f32, y.data(), row)));
            return text;
          }};
}

}  // namespace warplab::spmv
