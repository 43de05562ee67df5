// A table of a TOML file. Whatever is wrong in it becomes an InputError that names the line.
#pragma once
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace warplab {

class Table {
 public:
  static Table read(const std::filesystem::path& path);
  // Messages call the text by that name.
  static Table parse(const std::string& text, const std::string& name);

  std::vector<std::string> keys() const;
  bool has(const std::string& key) const;
  void allow_only(const std::vector<std::string>& known) const;
  [[noreturn]] void refuse(const std::string& key, const std::string& why) const;

  // An absent table or list reads as empty. Any other absent key is an error, unless it has a fallback.
  Table table(const std::string& key) const;
  std::vector<Table> tables(const std::string& key) const;
  std::vector<std::string> texts(const std::string& key) const;
  std::vector<double> numbers(const std::string& key) const;
  std::string text(const std::string& key, const std::optional<std::string>& fallback = {}) const;
  double number(const std::string& key, std::optional<double> fallback = {}) const;  // never negative
  int integer(const std::string& key, int lowest, int highest, std::optional<int> fallback = {}) const;
  bool boolean(const std::string& key, bool fallback) const;
  // A value of any type, such as a date, as TOML writes it; text comes without its quotes.
  std::string written(const std::string& key) const;

  // As TOML, without comments, and without these keys at any depth.
  std::string text_without(const std::vector<std::string>& keys) const;

 private:
  struct Parsed;  // keeps toml++, which is slow to compile, in one file
  explicit Table(std::shared_ptr<const Parsed> parsed) : parsed_(std::move(parsed)) {}
  void require_utf8(const std::string& key, const std::string& value) const;

  std::shared_ptr<const Parsed> parsed_;
};

}  // namespace warplab
