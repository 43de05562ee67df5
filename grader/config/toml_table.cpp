#include "grader/config/toml_table.h"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "common/input_error.h"
#include "common/text.h"

namespace warplab {

struct Table::Parsed {
  std::string path;
  std::shared_ptr<const toml::table> document;
  const toml::table& table;
};

namespace {

template <class T>
std::optional<std::vector<T>> list_of(const toml::node* node) {
  std::vector<T> values;
  if (node == nullptr) return values;
  if (!node->is_array()) return std::nullopt;
  for (const toml::node& item : *node->as_array()) {
    const std::optional<T> value = item.value<T>();
    if (!value) return std::nullopt;
    values.push_back(*value);
  }
  return values;
}

bool is_amount(double value) { return std::isfinite(value) && value >= 0; }

void erase_everywhere(toml::table& table, const std::vector<std::string>& keys) {
  for (const std::string& key : keys) table.erase(key);
  for (auto&& entry : table) {
    if (entry.second.is_table()) erase_everywhere(*entry.second.as_table(), keys);
  }
}

}  // namespace

Table Table::read(const std::filesystem::path& path) { return parse(read_text(path), path); }

Table Table::parse(const std::string& text, const std::string& name) {
  try {
    const auto document = std::make_shared<const toml::table>(toml::parse(text));
    return Table(std::make_shared<const Parsed>(Parsed{name, document, *document}));
  } catch (const toml::parse_error& error) {
    throw InputError(fmt::format("{}:{}: {}", name, error.source().begin.line, error.description()));
  }
}

std::vector<std::string> Table::keys() const {
  std::vector<std::string> found;
  for (const auto& entry : parsed_->table) found.emplace_back(entry.first.str());
  return found;
}

bool Table::has(const std::string& key) const { return parsed_->table.contains(key); }

void Table::allow_only(const std::vector<std::string>& known) const {
  for (const std::string& key : keys()) {
    if (std::find(known.begin(), known.end(), key) == known.end()) {
      refuse(key, fmt::format("is not known here; did you mean '{}'? The choices are {}", nearest(key, known),
                              join(known, ", ")));
    }
  }
}

void Table::refuse(const std::string& key, const std::string& why) const {
  const toml::node* const node = has(key) ? parsed_->table.get(key) : &parsed_->table;
  throw InputError(fmt::format("{}:{}: '{}' {}", parsed_->path, std::max(node->source().begin.line, 1U), key, why));
}

void Table::require_utf8(const std::string& key, const std::string& value) const {
  if (contains(value, replacement_character)) refuse(key, "holds a letter that is not UTF-8; save the file as UTF-8");
}

Table Table::table(const std::string& key) const {
  static const toml::table empty;
  const toml::table* const inner = has(key) ? parsed_->table[key].as_table() : &empty;
  if (inner == nullptr) refuse(key, "must be a table");
  return Table(std::make_shared<const Parsed>(Parsed{parsed_->path, parsed_->document, *inner}));
}

std::vector<Table> Table::tables(const std::string& key) const {
  std::vector<Table> found;
  if (!has(key)) return found;
  const toml::array* const list = parsed_->table[key].as_array();
  if (list == nullptr || !(list->empty() || list->is_array_of_tables())) {
    refuse(key, fmt::format("must be a list of tables; head each with [[{}]]", key));
  }
  for (const toml::node& item : *list) {
    found.push_back(Table(std::make_shared<const Parsed>(Parsed{parsed_->path, parsed_->document, *item.as_table()})));
  }
  return found;
}

std::vector<std::string> Table::texts(const std::string& key) const {
  const auto values = list_of<std::string>(parsed_->table.get(key));
  if (!values) refuse(key, "must be a list of texts in quotes");
  for (const std::string& value : *values) require_utf8(key, value);
  return *values;
}

std::vector<double> Table::numbers(const std::string& key) const {
  const auto values = list_of<double>(parsed_->table.get(key));
  if (!values || !std::all_of(values->begin(), values->end(), is_amount)) {
    refuse(key, "must be a list of numbers, each 0 or more");
  }
  return *values;
}

std::string Table::text(const std::string& key, const std::optional<std::string>& fallback) const {
  const std::optional<std::string> value = has(key) ? parsed_->table[key].value<std::string>() : fallback;
  if (!value) refuse(key, "must be text in quotes");
  require_utf8(key, *value);
  return *value;
}

double Table::number(const std::string& key, std::optional<double> fallback) const {
  const std::optional<double> value = has(key) ? parsed_->table[key].value<double>() : fallback;
  if (!value || !is_amount(*value)) refuse(key, "must be a number, 0 or more");
  return *value;
}

int Table::integer(const std::string& key, int lowest, int highest, std::optional<int> fallback) const {
  if (!has(key) && fallback) return *fallback;
  const std::optional<std::int64_t> value = parsed_->table[key].value_exact<std::int64_t>();
  if (!value || *value < lowest || *value > highest) {
    refuse(key, fmt::format("must be a whole number from {} to {}", lowest, highest));
  }
  return static_cast<int>(*value);
}

bool Table::boolean(const std::string& key, bool fallback) const {
  const std::optional<bool> value = has(key) ? parsed_->table[key].value_exact<bool>() : fallback;
  if (!value) refuse(key, "must be true or false");
  return *value;
}

std::string Table::written(const std::string& key) const {
  std::ostringstream text;
  text << parsed_->table[key];
  return parsed_->table[key].value_or(text.str());
}

std::string Table::text_without(const std::vector<std::string>& keys) const {
  toml::table copy = parsed_->table;
  erase_everywhere(copy, keys);
  std::ostringstream written;
  written << copy << '\n';
  return written.str();
}

}  // namespace warplab
