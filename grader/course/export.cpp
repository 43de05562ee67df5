#include "grader/course/export.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "grader/config/labs.h"
#include "grader/course/gradebook.h"
#include "grader/course/gradebook_rows.h"
#include "grader/course/marks.h"
#include "grader/course/names.h"
#include "grader/course/results_folder.h"
#include "grader/course/worksheet.h"
#include "grader/report/wording.h"

namespace warplab {
namespace {

constexpr double rounding = 0.0051;  // course systems show two decimals

enum class Cell { empty, placeholder, excusal, mark };

Cell kind_of(const std::string& text) {
  const std::string letters = join(name_words(text), "");
  const auto is_one_of = [&](std::string_view choices) { return contains(choices, " " + letters + " "); };
  if (text.empty() || text == "-") return Cell::empty;
  if (is_one_of(" needsgrading inprogress ")) return Cell::placeholder;
  return is_one_of(" ex na exempt exempted excused excluded ") ? Cell::excusal : Cell::mark;
}

bool is_decimal(const std::string& text, char mark) {
  const std::size_t at = text.find_first_not_of("0123456789");
  return at > 0 && at != std::string::npos && text[at] == mark && at + 1 < text.size() &&
         text.find_first_not_of("0123456789", at + 1) == std::string::npos;
}

// That of the sheet's own numbers, or else the one that goes with its separator.
char decimal_mark(const Gradebook& gradebook) {
  const Spreadsheet& sheet = gradebook.sheet;
  for (std::size_t row = 1; row < sheet.row_count(); ++row) {
    for (std::size_t column = 0; column < sheet.column_count(); ++column) {
      for (const char mark : {'.', ','}) {
        if (!gradebook.identifying.contains(column) && is_decimal(sheet.at(row, column), mark)) return mark;
      }
    }
  }
  return sheet.separator() == ';' ? ',' : '.';
}

std::vector<WeightedLab> labs_asked_for(const ExportRequest& request, const Semester& semester,
                                        const Leaderboard& leaderboard) {
  std::vector<WeightedLab> labs;
  std::vector<std::string> names;
  for (const Standings& standings : leaderboard.labs) {
    const double weight = request.sum ? find_lab(semester.course.labs, standings.lab).settings.scoring.weight : 1;
    if (request.lab ? standings.lab != lower_case(*request.lab) : !standings.of_the_class || weight == 0) continue;
    labs.push_back({&standings, weight});
    names.push_back(standings.lab);
  }
  const std::string folder = request.results;
  if (labs.empty()) throw InputError(folder + " holds no results" + (request.lab ? " for " + *request.lab : ""));
  if (labs.size() > 1 && !request.sum)
    throw InputError(
        fmt::format("{} holds {}; choose one with --lab, or add them up with --sum", folder, join(names, ", ")));
  return labs;
}

bool is_another_assignments(const Gradebook& gradebook, const Stored& stored, const std::string& lab) {
  const auto of_moodle = [&](const Submission& file) { return file.lab == lab && file.system() == "moodle"; };
  return !gradebook.layout.participant.empty() &&
         std::any_of(stored.submissions.begin(), stored.submissions.end(), of_moodle) &&
         !is_worksheet_of(gradebook.roster, stored, lab);
}

// A worksheet belongs to one assignment, so its extensions hold for one lab, or for the labs that came with its
// numbers.
bool honour_extensions(Semester& semester, const Gradebook& gradebook, const std::vector<WeightedLab>& labs) {
  bool changed = false;
  for (const WeightedLab& lab : labs) {
    const std::string& name = lab.standings->lab;
    if (labs.size() == 1 ? !is_another_assignments(gradebook, semester.stored, name)
                         : is_worksheet_of(gradebook.roster, semester.stored, name))
      changed = add_extensions(semester.stored, gradebook.roster, name) || changed;
  }
  return changed;
}

class ColumnFiller {
 public:
  ColumnFiller(const ExportRequest& request, const Gradebook& gradebook, const Semester& semester,
               const std::vector<WeightedLab>& labs, const std::vector<ExportedMark>& earlier)
      : request_(request),
        gradebook_(gradebook),
        column_(column_named(gradebook, request.column)),
        maximum_(maximum_of(gradebook, column_)),
        decimal_mark_(1, decimal_mark(gradebook)),
        labs_(request.sum ? "the sum" : labs.front().standings->lab),
        report_{gradebook.sheet.at(0, column_)} {
    double points = 0;
    for (const auto& [standings, weight] : labs)
      points += weight * find_lab(semester.course.labs, standings->lab).settings.scoring.full_points();
    set_scale(points);
    // Every worksheet's column has the same heading.
    const bool has_own_heading = gradebook.layout.participant.empty();
    for (const ExportedMark& mark : earlier) {
      if (mark.labs == labs_ || (has_own_heading && mark.column == report_.heading)) earlier_[mark.row].push_back(mark);
    }
  }

  void fill(const RowMarks& marks) {
    const std::vector<Person>& people = gradebook_.roster.people();
    for (std::size_t index = 0; index < people.size(); ++index) fill_row(people[index], marks.rows[index]);
    report_.notes = marks.without_a_row;
    const auto note = [&](int count, const std::string& text) {
      if (count > 0) report_.notes.push_back(fmt::format("{} of the marks {}", count, text));
    };
    const std::string maximum = points_text(maximum_.value_or(0));
    note(pending_, "lack a bonus that is still pending");
    note(capped_, "were cut to the maximum grade of " + maximum + ", since Moodle passes over a higher one");
    if (gradebook_.system == &moodle)
      note(too_high_,
           "are above the maximum grade of " + maximum + ", and Moodle would pass them over; raise that maximum first");
    if (gradebook_.system == &brightspace)
      note(too_high_,
           "are above the maximum of " + maximum + ", and Brightspace cuts them unless the item has Can Exceed");
    if (gradebook_.system == &canvas)
      note(late_, "hold a late penalty; a late policy in Canvas would deduct again, so turn that off");
  }

  std::string bytes() const { return gradebook_.sheet.with_numbers(column_, numbers_); }
  const std::vector<ExportedMark>& exported() const { return exported_; }
  const std::vector<ExportedMark>& replaced() const { return replaced_; }
  const ExportReport& report() const { return report_; }

 private:
  void set_scale(double points) {
    if (request_.scale && (!maximum_ || points == 0)) {
      throw InputError(fmt::format(
          "{} gives no maximum for '{}' to scale to; set the labs' points or weights in course.toml instead",
          request_.gradebook.string(), report_.heading));
    }
    if (request_.scale) scale_ = *maximum_ / points;
    if (request_.scale || !maximum_ || *maximum_ + rounding >= points) return;
    throw InputError(fmt::format(
        "the maximum of '{}' is {}, and the marks are out of {}; give --scale to scale them, or raise that maximum",
        report_.heading, points_text(*maximum_), points_text(points)));
  }

  void fill_row(const Person& person, const RowMark& mark) {
    const std::string& name = person.identity.name.empty() ? person.key : person.identity.name;
    const std::string& cell = gradebook_.sheet.at(person.row, column_);
    const Cell kind = kind_of(cell);
    if (kind == Cell::excusal) return report_.left.push_back(fmt::format("{} keeps {}", name, cell));
    if (!mark.score) {
      return report_.no_mark.push_back(
          fmt::format("{} gets no mark{}: {}", name, kind == Cell::mark ? ", and keeps " + cell : "", mark.why_not));
    }
    double value = std::round(100 * scale_ * *mark.score) / 100;
    const bool too_high = maximum_ && value > *maximum_;
    // Raising the maximum would only raise the scaled marks with it.
    const bool capped = too_high && request_.scale && gradebook_.system == &moodle;
    if (capped) value = *maximum_;
    const std::optional<double> present = number_in(cell);
    const auto is_present = [&](double number) { return present && std::abs(*present - number) < rounding; };
    const std::vector<ExportedMark>& ours = earlier_[folded(person.key)];
    const auto uploaded = std::find_if(ours.rbegin(), ours.rend(), [&](auto& each) { return is_present(each.value); });
    // Once a mark has reached the gradebook, an older one can only come back by hand.
    if (uploaded != ours.rend()) replaced_.insert(replaced_.end(), std::next(uploaded), ours.rend());
    const std::string number = replace_all(points_text(value), ".", decimal_mark_);
    if (kind != Cell::empty && !is_present(value)) {
      if (kind == Cell::mark && !request_.overwrite && uploaded == ours.rend()) {
        return report_.left.push_back(
            fmt::format("{} keeps {}, which export did not write; --overwrite would make it {}", name, cell, number));
      }
      report_.changed.push_back(fmt::format("{}: {} → {}", name, cell, number));
    }
    if (!is_present(value)) {
      numbers_[person.row] = number;
      exported_.push_back({folded(person.key), labs_, report_.heading, value});
    }
    ++report_.marks;
    pending_ += mark.bonus_pending ? 1 : 0;
    late_ += mark.late_penalty ? 1 : 0;
    (capped ? capped_ : too_high_) += too_high ? 1 : 0;
  }

  const ExportRequest& request_;
  const Gradebook& gradebook_;
  std::size_t column_;
  std::optional<double> maximum_;
  std::string decimal_mark_;
  std::string labs_;
  ExportReport report_;
  double scale_ = 1;
  std::map<std::string, std::vector<ExportedMark>> earlier_;  // by row, oldest first
  std::map<std::size_t, std::string> numbers_;
  std::vector<ExportedMark> exported_;
  std::vector<ExportedMark> replaced_;
  int pending_ = 0;
  int late_ = 0;
  int too_high_ = 0;
  int capped_ = 0;
};

}  // namespace

ExportReport export_marks(const Installation& installation, const ExportRequest& request) {
  require_results(request.results);
  require_output_path(request.output, {request.gradebook});
  ResultsFolder folder(installation, request.results);
  Semester semester = folder.load();
  const Encoding encoding = request.encoding           ? request.encoding
                            : semester.course.encoding ? semester.course.encoding
                                                       : semester.stored.roster_encoding;
  const Gradebook gradebook = read_gradebook(request.gradebook, encoding);
  Leaderboard leaderboard = leaderboard_of(semester);
  const bool extended = honour_extensions(semester, gradebook, labs_asked_for(request, semester, leaderboard));
  if (extended) leaderboard = leaderboard_of(semester);
  const std::vector<WeightedLab> labs = labs_asked_for(request, semester, leaderboard);
  ColumnFiller filler(request, gradebook, semester, labs, folder.store().exported_marks());
  const RowMarks marks = marks_by_row(semester, labs, gradebook.roster);
  if (std::none_of(marks.rows.begin(), marks.rows.end(), std::mem_fn(&RowMark::has_result))) {
    throw InputError(
        fmt::format("no row of {} gets a mark: {}", request.gradebook.string(),
                    marks.without_a_row.empty() ? marks.rows.front().why_not : marks.without_a_row.front()));
  }
  filler.fill(marks);
  if (extended) {
    folder.save(semester);
    folder.publish(semester);
  }
  folder.store().change_exported_marks(filler.exported(), filler.replaced());
  write_output(request.output, filler.bytes());
  ExportReport report = filler.report();
  if (const std::string& lab = labs.front().standings->lab;
      labs.size() == 1 && is_another_assignments(gradebook, semester.stored, lab))
    report.notes.push_back("this is not the worksheet of the assignment that " + lab +
                           " was handed in for; is that meant?");
  return report;
}

}  // namespace warplab
