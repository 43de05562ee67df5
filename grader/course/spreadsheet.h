// A CSV or tab-separated file, whose cells can be changed while every other byte stays.
#pragma once
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "grader/course/encoding.h"

namespace warplab {

class Spreadsheet {
 public:
  // Throws InputError.
  Spreadsheet(const std::filesystem::path& path, const Encoding& encoding);

  // Blank rows are not counted. Row 0 is the header.
  std::size_t row_count() const { return rows_.size(); }
  std::size_t column_count() const { return rows_.front().size(); }
  // Trimmed UTF-8; empty past the row's end.
  const std::string& at(std::size_t row, std::size_t column) const;
  bool has_cells_past_headings(std::size_t row) const;
  // The file's name and the row's line, for a message.
  std::string place(std::size_t row) const;
  char separator() const { return separator_; }
  // Nothing for UTF-8.
  const Encoding& encoding() const { return encoding_; }

  // The file's bytes, with these numbers in those rows of one column.
  std::string with_numbers(std::size_t column, const std::map<std::size_t, std::string>& numbers) const;

 private:
  struct Cell {
    std::string text;
    std::size_t begin;
    std::size_t end;
  };

  void parse(std::size_t at);
  Cell read_cell(std::size_t begin) const;
  std::string place_of_byte(std::size_t at) const;

  std::string name_;
  std::string bytes_;  // in UTF-8
  Encoding encoding_;
  char separator_ = ',';
  std::vector<std::vector<Cell>> rows_;
};

// A cell's number, with a point or a comma before its decimals. Returns nothing if it holds anything else.
std::optional<double> number_in(std::string_view cell);

}  // namespace warplab
