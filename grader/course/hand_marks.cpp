#include "grader/course/hand_marks.h"

#include <fmt/format.h>

#include "grader/course/lms/system.h"
#include "grader/course/names.h"

namespace warplab {
namespace {

std::map<std::size_t, const Lab*> lab_columns(const Spreadsheet& sheet, const Course& course) {
  std::map<std::size_t, const Lab*> columns;
  for (std::size_t column = 0; column < sheet.column_count(); ++column) {
    for (const Lab& lab : course.labs) {
      if (name_words(sheet.at(0, column)) != name_words(lab.name)) continue;
      if (lab.settings.scoring.points_by_hand == 0) {
        throw InputError(fmt::format("{}: {} has no part that is marked by hand; set labs.{}.score.points_by_hand",
                                     sheet.place(0), lab.name, lab.name));
      }
      columns[column] = &lab;
    }
  }
  if (columns.empty())
    throw InputError(sheet.place(0) + ": no column is headed by a lab's name, as in student,vector_add");
  return columns;
}

}  // namespace

void add_hand_marks(Semester& semester, const std::filesystem::path& file, const Encoding& encoding) {
  const Spreadsheet sheet(file, encoding);
  const std::map<std::size_t, const Lab*> columns = lab_columns(sheet, semester.course);
  const Columns headed = columns_headed(sheet, "student|id|email|name|group");
  std::size_t names = headed.empty() ? 0 : headed.front();
  while (columns.contains(names)) ++names;
  for (const auto& [column, lab] : columns) {
    std::set<std::set<std::string>> seen;
    for (std::size_t row = 1; row < sheet.row_count(); ++row) {
      const std::string& student = sheet.at(row, names);
      const std::string& cell = sheet.at(row, column);
      if (cell.empty()) continue;
      const auto refuse = [&](const std::string& why) { return InputError(sheet.place(row) + ": " + why); };
      const std::optional<double> points = number_in(cell);
      if (!points || *points < 0 || *points > lab->settings.scoring.points_by_hand)
        throw refuse(fmt::format("'{}' is not a number from 0 to {:g}", cell, lab->settings.scoring.points_by_hand));
      if (sheet.has_cells_past_headings(row))
        throw refuse("this row has more cells than there are headings; put a number with a decimal comma in quotes");
      const std::set<std::string> students = semester.students_named(student, lab->name);
      if (students.empty())
        throw refuse(fmt::format("'{}' is not the id, address or whole name of one student or group", student));
      if (!seen.insert(students).second) throw refuse(fmt::format("an earlier row also marks {}", student));
      const std::string& name = lab->name;
      std::erase_if(semester.stored.hand_marks,
                    [&](const HandMark& old) { return old.student == student && old.lab == name; });
      semester.stored.hand_marks.push_back({student, name, *points});
    }
  }
  semester.remember_meanings();
}

}  // namespace warplab
