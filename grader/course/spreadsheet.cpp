#include "grader/course/spreadsheet.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "common/input_error.h"
#include "common/text.h"
#include "grader/course/names.h"

namespace warplab {
namespace {

constexpr std::size_t largest_sheet = 16 * mebibyte;
constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

// The commonest one in the first line that holds anything.
char separator_of(std::string_view text) {
  std::map<char, int> counts{{',', 0}};
  bool quoted = false;
  for (const char byte : text.substr(std::min(text.find_first_not_of(" \t\r\n"), text.size()))) {
    if (byte == '"') quoted = !quoted;
    if (!quoted && (byte == '\n' || byte == '\r')) break;
    if (!quoted && (byte == ',' || byte == ';' || byte == '\t')) ++counts[byte];
  }
  return std::max_element(counts.begin(), counts.end(),
                          [](auto left, auto right) { return left.second < right.second; })
      ->first;
}

}  // namespace

Spreadsheet::Spreadsheet(const std::filesystem::path& path, const Encoding& encoding)
    : name_(path), bytes_(read_file(path, largest_sheet)) {
  const auto refuse = [&](const char* why) { return InputError(fmt::format("cannot read {}: {}", name_, why)); };
  if (starts_with_any(bytes_, {"PK\3\4", "\xD0\xCF\x11\xE0"}))
    throw refuse("it is a workbook; save or download it as CSV");
  encoding_ = utf16_encoding_of(bytes_);
  if (!encoding_ && contains(bytes_, std::string(1, '\0')))
    throw refuse("it is not text, or it is UTF-16 without a byte-order mark; save it as UTF-8");
  const bool utf16 = encoding_.has_value();
  if (!utf16 && !recode(bytes_, "UTF-8")) encoding_ = encoding;
  const std::optional<std::string> text = recode(bytes_, encoding_.value_or("UTF-8").c_str());
  if (!text && utf16) throw refuse("its UTF-16 is damaged or cut short");
  if (!text) throw UnknownEncoding(name_, encoding, "windows-1252 or windows-1250");
  bytes_ = *text;
  std::size_t start = bytes_.starts_with(byte_order_mark) ? byte_order_mark.size() : 0;
  separator_ = separator_of(std::string_view(bytes_).substr(start));
  if (lower_case(bytes_.substr(start, 4)) == "sep=" && bytes_.size() > start + 4) {  // Excel's own hint
    separator_ = bytes_[start + 4];
    start += 5;
  }
  parse(start);
  if (rows_.empty()) throw refuse("it is empty");
}

void Spreadsheet::parse(std::size_t at) {
  while (at < bytes_.size()) {
    std::vector<Cell> row;
    do {
      at = row.emplace_back(read_cell(at)).end + 1;
    } while (at <= bytes_.size() && bytes_[at - 1] == separator_);
    if (std::any_of(row.begin(), row.end(), [](const Cell& cell) { return !cell.text.empty(); })) rows_.push_back(row);
  }
}

Spreadsheet::Cell Spreadsheet::read_cell(std::size_t begin) const {
  const std::string ends{separator_, '\r', '\n'};
  std::size_t at = std::min(bytes_.find_first_not_of(' ', begin), bytes_.size());
  std::string text;
  for (bool first = true; at < bytes_.size() && bytes_[at] == '"'; first = false) {
    const std::size_t close = bytes_.find('"', at + 1);
    if (close == std::string::npos) throw InputError(place_of_byte(begin) + ": a quotation mark is never closed");
    text.append(first ? "" : "\"").append(bytes_, at + 1, close - at - 1);
    at = close + 1;
  }
  const std::size_t end = std::min(bytes_.find_first_of(ends, at), bytes_.size());
  text.append(bytes_, at, end - at);
  return {std::string(trim(replace_all(composed(text), "\u00a0", " "))), begin, end};
}

const std::string& Spreadsheet::at(std::size_t row, std::size_t column) const {
  static const std::string nothing;
  return column < rows_.at(row).size() ? rows_[row][column].text : nothing;
}

bool Spreadsheet::has_cells_past_headings(std::size_t row) const {
  const std::vector<Cell>& cells = rows_.at(row);
  return cells.size() > column_count() &&
         std::any_of(cells.begin() + column_count(), cells.end(), [](const Cell& cell) { return !cell.text.empty(); });
}

std::string Spreadsheet::place(std::size_t row) const { return place_of_byte(rows_.at(row).front().begin); }

std::string Spreadsheet::place_of_byte(std::size_t at) const {
  const std::string_view before = std::string_view(bytes_).substr(0, at);
  return fmt::format("{}:{}", name_,
                     1 + std::count(before.begin(), before.end(), contains(bytes_, "\n") ? '\n' : '\r'));
}

std::string Spreadsheet::with_numbers(std::size_t column, const std::map<std::size_t, std::string>& numbers) const {
  std::string text;
  std::size_t done = 0;
  for (const auto& [row, number] : numbers) {
    const std::vector<Cell>& cells = rows_.at(row);
    const bool present = column < cells.size();
    const Cell& cell = present ? cells[column] : cells.back();
    const bool quoted = (present && bytes_[cell.begin] == '"') || number.find(separator_) != std::string::npos;
    text.append(bytes_, done, (present ? cell.begin : cell.end) - done);
    if (!present) text.append(column + 1 - cells.size(), separator_);
    text += quoted ? '"' + number + '"' : number;
    done = cell.end;
  }
  text.append(bytes_, done);
  return encoding_ ? recode(text, "UTF-8", encoding_->c_str()).value() : text;
}

std::optional<double> number_in(std::string_view cell) {
  std::string text = compatibility_form(trim(cell));
  // Of a comma and a point, the first parts the thousands, as in Canvas's 1,000.00.
  if (contains(text, ",") && contains(text, ".")) std::erase(text, char{text[text.find_first_of(",.")]});
  std::replace(text.begin(), text.end(), ',', '.');
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  const bool whole = error == std::errc() && end == text.data() + text.size() && std::isfinite(number);
  return whole ? std::optional(number) : std::nullopt;
}

}  // namespace warplab
