// What warplab needs to know of a course system: the names in its downloads, and the columns of its gradebooks.
#pragma once
#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "grader/course/spreadsheet.h"
#include "grader/course/stamp.h"
#include "grader/model/identity.h"

namespace warplab {

// A file or folder at the top of a download.
struct TopItem {
  bool folder = false;             // an archive is not one
  bool starts_with_lab = false;    // as the name of a mailed file does
  std::filesystem::path stored{};  // where a file's bytes are
};

using TopItems = std::map<std::string, TopItem>;

// What the name of such an item says.
struct NameParts {
  std::vector<Identity> senders{};  // none for a file that the system has added
  std::string file{};               // as the student named it; empty for a folder
  Stamp stamp{};
};

using ReadNames = std::map<std::string, NameParts>;

using Columns = std::vector<std::size_t>;

// Of several columns, the first that holds anything counts; those of a name are joined.
struct SheetLayout {
  std::string system;  // as in Identity
  Columns key;
  Columns name;
  Columns email;
  Columns logins{};
  Columns participant{};  // this and the rest are those of Moodle's grading worksheet
  Columns submitted{};
  Columns status{};
  Columns group{};
  Columns maximum{};
};

struct CourseSystem {
  // Reads the names that are the system's, and none if the download as a whole is not.
  ReadNames (*read_names)(const TopItems& items);
  // Returns nothing if the sheet is not one of the system's gradebooks.
  std::optional<SheetLayout> (*layout_of)(const Spreadsheet& sheet);
  // The highest mark that a cell may hold, if the gradebook says.
  std::optional<double> (*maximum)(const Spreadsheet& sheet, const SheetLayout& layout, std::size_t column);
  // Whether the heading is the system's way of writing that name. Both are folded.
  bool (*heads)(const std::string& heading, const std::string& name);
};

extern const CourseSystem blackboard;
extern const CourseSystem brightspace;
extern const CourseSystem canvas;
extern const CourseSystem moodle;

// Gradescope names its students in submission_metadata.yml, and has no gradebook to fill. Throws InputError.
ReadNames read_gradescope_names(const TopItems& items);

// Canvas renames a second helper.h to helper-1.h. Returns the names that such a file may have had.
std::vector<std::filesystem::path> names_before_canvas(const std::filesystem::path& name);

// The name that Canvas gives to every student while marking is anonymous.
inline constexpr const char* canvas_anonymous = "anon";

// Canvas files a group's work under one member's id and the group's name. True if the two names do not fit.
bool may_be_canvas_group(const std::string& name_in_download, const std::string& name_of_person);

// False if one id comes with two names, which no system's download has.
bool has_one_name_for_each_id(const ReadNames& names);

// `headings` has | between them. They are compared without case, spaces and punctuation.
Columns columns_headed(const Spreadsheet& sheet, std::string_view headings);
Columns name_columns(const Spreadsheet& sheet);
Columns email_columns(const Spreadsheet& sheet);

// What follows the name in the heading, if the heading starts with it.
std::optional<std::string> suffix_after(const std::string& heading, const std::string& name);

}  // namespace warplab
