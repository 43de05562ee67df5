// A CSV or tab-separated file, whose cells can be changed while every other byte stays.
#pragma once
#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace warplab {

class Spreadsheet {
 public:
  // Throws InputError.
  explicit Spreadsheet(const std::filesystem::path& path);

  // Blank rows are not counted. Row 0 is the header.
  std::size_t row_count() const { return rows_.size(); }
  std::size_t column_count() const { return rows_.front().size(); }
  // Trimmed UTF-8; empty past the row's end.
  const std::string& at(std::size_t row, std::size_t column) const;
  // The file's name and the row's line, for a message.
  std::string place(std::size_t row) const;
  char separator() const { return separator_; }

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
  std::string bytes_;            // UTF-16 is held as UTF-8
  const char* utf16_ = nullptr;  // its byte order
  char separator_ = ',';
  std::vector<std::vector<Cell>> rows_;
};

}  // namespace warplab
