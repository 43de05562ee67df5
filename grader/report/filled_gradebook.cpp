#include "grader/report/filled_gradebook.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/text.h"

namespace warplab {
namespace {

struct Total {
  const SavedEntry* entry = nullptr;
  double score = 0;
  std::string undecided{};
  bool pending = false;
  Roster::Match match{};
};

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

std::map<std::string, Total> totals_of(const std::vector<SavedEntry>& entries, const Roster& roster) {
  std::map<std::string, Total> totals;
  for (const SavedEntry& entry : entries) {
    Total& total = totals[entry.student];
    const Identity& sender = entry.sender;
    if (total.entry == nullptr)
      total = {.entry = &entry,
               .match = roster.find({sender.system, sender.id, entry.name, sender.email}, entry.student)};
    total.score += entry.score.value_or(0);
    total.pending = total.pending || entry.bonus_pending;
    if (!entry.score) total.undecided = entry.verdict;
  }
  return totals;
}

// The column after Moodle's grade holds the highest one allowed.
bool is_past_the_maximum(const Gradebook& gradebook, std::size_t row, std::size_t column, double score) {
  const double maximum = std::strtod(replace_all(gradebook.sheet.at(row, column + 1), ",", ".").c_str(), nullptr);
  return gradebook.system == "moodle" && maximum > 0 && score > maximum;
}

}  // namespace

FilledGradebook fill_gradebook(const Gradebook& gradebook, std::size_t column, const std::vector<SavedEntry>& entries) {
  const std::vector<Person>& people = gradebook.roster.people();
  const std::map<std::string, Total> totals = totals_of(entries, gradebook.roster);
  std::map<std::size_t, std::vector<const Total*>> claims;
  FilledGradebook filled;
  for (const auto& [student, total] : totals) {
    if (total.match.sure()) {
      claims[*total.match.people.begin()].push_back(&total);
    } else {
      filled.notes.push_back(fmt::format("{} has {} in the gradebook", total.entry->name,
                                         total.match.people.empty() ? "no row" : "no sure row"));
    }
  }
  const std::string mark(1, decimal_mark(gradebook));
  std::map<std::size_t, std::string> numbers;
  int pending = 0;
  int too_high = 0;
  for (std::size_t index = 0; index < people.size(); ++index) {
    const Person& person = people[index];
    std::vector<const Total*>& rivals = claims[index];
    const auto by_name = [](const Total* total) { return total->match.by_name; };
    if (!std::all_of(rivals.begin(), rivals.end(), by_name)) {
      for (const Total* rival : rivals) {
        if (by_name(rival)) filled.notes.push_back(rival->entry->student + " has no row of their own in the gradebook");
      }
      std::erase_if(rivals, by_name);
    }
    const std::string why = rivals.empty()                 ? "they are not in the results"
                            : rivals.size() > 1            ? "several results could be theirs"
                            : rivals[0]->undecided.empty() ? ""
                                                           : "the verdict is " + rivals[0]->undecided;
    if (!why.empty()) {
      filled.notes.push_back(
          fmt::format("{} gets no mark: {}", person.identity.name.empty() ? person.key : person.identity.name, why));
      continue;
    }
    numbers[person.row] = replace_all(fmt::format("{:.10g}", rivals[0]->score), ".", mark);
    pending += rivals[0]->pending ? 1 : 0;
    too_high += is_past_the_maximum(gradebook, person.row, column, rivals[0]->score) ? 1 : 0;
  }
  if (pending > 0) filled.notes.push_back(fmt::format("{} of the marks lack a bonus that is still pending", pending));
  if (too_high > 0) {
    filled.notes.push_back(fmt::format(
        "{} of the marks are above the maximum grade, and Moodle would pass them over; raise that maximum first",
        too_high));
  }
  filled.marks = numbers.size();
  filled.bytes = gradebook.sheet.with_numbers(column, numbers);
  return filled;
}

}  // namespace warplab
