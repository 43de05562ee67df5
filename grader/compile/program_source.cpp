#include "grader/compile/program_source.h"

#include "common/input_error.h"
#include "common/text.h"

namespace warplab {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t largest_program_file = 64 * mebibyte;
// The lines of any further headers are not shown.
constexpr std::size_t most_program_files = 1000;

void add_headers_of(const std::string& file, const std::vector<std::string>& include_folders, Source& source) {
  const std::string text = source.text(file);
  for (const std::string_view whole_line : split(text, '\n')) {
    const std::string_view line = trim(whole_line);
    if (!line.starts_with('#') || !trim(line.substr(1)).starts_with("include")) continue;
    const bool quoted = line.find('"') < line.find('<');
    const fs::path written = quoted ? between(line, "\"", "\"") : between(line, "<", ">");
    std::vector<fs::path> folders(include_folders.begin(), include_folders.end());
    if (quoted) folders.insert(folders.begin(), fs::path(file).parent_path());
    std::error_code absent;
    const auto folder = std::find_if(folders.begin(), folders.end(),
                                     [&](const fs::path& each) { return is_regular_file(each / written, absent); });
    if (folder == folders.end() || source.files.size() >= most_program_files) continue;
    const std::string header = name_in_source(*folder / written);
    if (source.files.contains(header)) continue;
    source.files[header] = read_file(*folder / written, largest_program_file);
    add_headers_of(header, include_folders, source);
  }
}

}  // namespace

std::string name_in_source(const fs::path& file) { return Source::name_from(fs::current_path(), file); }

Source read_program_source(const ProgramFiles& files) {
  const std::string first = name_in_source(files.files.at(0));
  Source source{first, first, {}, fs::current_path()};
  for (const std::string& folder : files.include_folders) {
    std::error_code absent;
    if (!fs::is_directory(folder, absent)) throw InputError("-I names " + folder + ", which is not a folder");
  }
  for (const std::string& file : files.files) {
    const std::string bytes = read_text_bytes(file, largest_program_file);
    if (utf16_encoding_of(bytes)) throw InputError(file + " is saved as UTF-16, which the compilers cannot read");
    if (!contains(" .cu .cpp .cc .cxx .c ", " " + fs::path(file).extension().string() + " "))
      throw InputError(file + " is not a .cu, .cpp or .c file; headers need not be named, and arguments go after --");
    if (!source.files.emplace(name_in_source(file), bytes).second) throw InputError(file + " is named twice");
  }
  for (const std::string& file : files.files) add_headers_of(name_in_source(file), files.include_folders, source);
  return source;
}

}  // namespace warplab
