#include "grader/course/notebook.h"

#include <nlohmann/json.hpp>

#include "common/input_error.h"
#include "common/text.h"

namespace warplab {
namespace {

// Returns false if the cell writes no file. Colab allows comments, such as #@title, above the magic.
bool run_cell(std::string_view cell, std::map<std::string, std::string>& files) {
  const auto skip_to = [&](std::size_t position) { cell.remove_prefix(std::min(position, cell.size())); };
  for (skip_to(cell.find_first_not_of(" \r\n")); cell.starts_with('#'); skip_to(cell.find_first_not_of(" \r\n")))
    skip_to(cell.find('\n'));
  const std::size_t end = std::min(cell.find('\n'), cell.size());
  std::vector<std::string> line = words(cell.substr(0, end));
  if (line.empty() || (line[0] != "%%writefile" && line[0] != "%%file")) return false;
  const bool appends = std::erase(line, "-a") + std::erase(line, "--append") > 0;
  std::string name = join({line.begin() + 1, line.end()}, " ");
  std::erase_if(name, [](char letter) { return letter == '"' || letter == '\''; });
  // The notebook's own folder is unknown, so a path that leads out of it keeps only its last parts.
  std::filesystem::path path;
  for (const std::filesystem::path& part : std::filesystem::path(name).lexically_normal().relative_path()) {
    if (part != "..") path /= part;
  }
  if (path.empty()) return false;
  std::string& text = files[path];
  if (!appends) text.clear();
  text += cell.substr(std::min(end + 1, cell.size()));
  if (!text.ends_with('\n')) text += '\n';
  return true;
}

}  // namespace

std::map<std::string, std::string> files_in_notebook(const std::string& text) {
  std::map<std::string, std::string> files;
  bool writes_a_file = false;
  try {
    const nlohmann::json notebook = nlohmann::json::parse(text);
    int number = 0;
    for (const nlohmann::json& cell : notebook.at("cells")) {
      ++number;
      if (cell.at("cell_type") != "code") continue;
      // The source is one string or a list of lines, and iterating over a string gives the string itself.
      std::string source;
      for (const nlohmann::json& line : cell.at("source")) source += line.get<std::string>();
      if (run_cell(source, files)) {
        writes_a_file = true;
      } else if (contains(source, "{") && contains(source, ";")) {
        files[std::to_string(number) + ".cell"] = source;
      }
    }
  } catch (const nlohmann::json::exception&) {
    throw InputError("it is not a Jupyter notebook, or it is cut short");
  }
  if (!writes_a_file) throw InputError("the notebook has no cell that starts with %%writefile");
  return files;
}

}  // namespace warplab
