#include "grader/author/example_class.h"

#include "common/files.h"
#include "grader/config/toml_table.h"

namespace warplab {
namespace {

std::filesystem::path file_for(const Lab& lab, const std::string& choice) {
  if (choice == "reference") return lab.settings.reference;
  if (choice == "plain") return lab.plain;
  return choice == "starter" ? lab.starter : lab.solutions / choice;
}

}  // namespace

void write_example_class(const std::filesystem::path& folder, const std::vector<Lab>& labs) {
  const Table students = Table::read(labs.front().kit_root() / "assets" / "example_class.toml");
  for (const std::string& name : students.keys()) {
    const Table files = students.table(name);
    create_directories(folder / name);
    for (const Lab& lab : labs) {
      const std::string choice = files.text(lab.name, files.text("others", ""));
      const std::filesystem::path file = folder / name / lab.starter.filename();
      if (!choice.empty() && !exists(file)) write_file(file, read_file(file_for(lab, choice)));
    }
  }
}

}  // namespace warplab
