#include "grader/course/gradebook_rows.h"

#include <fmt/format.h>

#include <algorithm>

namespace warplab {
namespace {

struct Claim {
  const Student* student = nullptr;
  Roster::Match match{};
  RowMark mark{.score = 0, .has_result = true};
  std::size_t labs = 0;
  bool handed_in = false;
  bool has_missing = false;
};

// Of the names that a student has come under, the surest counts.
Roster::Match match_of(const Student& student, const Entry& entry, const Roster& gradebook) {
  const Identity& sender = entry.sender;
  std::vector<Identity> identities{{sender.system, sender.id, entry.name, sender.email}};
  identities.insert(identities.end(), student.identities.begin(), student.identities.end());
  const auto weight = [](const Roster::Match& match) {
    return std::tuple(match.sure(), !match.by_name(), !match.people.empty());
  };
  Roster::Match best = gradebook.find(identities.front(), student.key);
  if (gradebook.has_ids_of(identities.front()) || (best.sure() && !best.by_name())) return best;
  for (const Identity& identity : identities) {
    const Roster::Match match = gradebook.find(identity);
    if (!match.people.empty() && weight(match) > weight(best)) best = match;
  }
  return best;
}

std::map<std::string, Claim> claims_of(const Semester& semester, const std::vector<WeightedLab>& labs,
                                       const Roster& gradebook) {
  std::map<std::string, Claim> claims;
  for (const auto& [standings, weight] : labs) {
    for (const Entry& entry : standings->entries) {
      Claim& claim = claims[entry.student];
      if (claim.student == nullptr) {
        claim.student = &semester.filing.students.at(entry.student);
        claim.match = match_of(*claim.student, entry, gradebook);
        // The row that has the name of one who has left is a namesake's.
        if (semester.stored.departed.contains(entry.student) && claim.match.basis != Roster::Basis::id)
          claim.match = {};
      }
      ++claim.labs;
      const bool missing = entry.result.verdict == Verdict::missing && entry.score && !entry.score->override;
      (missing ? claim.has_missing : claim.handed_in) = true;
      RowMark& mark = claim.mark;
      if (!entry.score) {
        mark.score.reset();
        mark.why_not = (labs.size() > 1 ? standings->lab + ": " : "") + entry.advice;
      } else if (mark.score) {
        *mark.score += weight * entry.score->total();
        mark.bonus_pending = mark.bonus_pending || entry.score->bonus_pending;
        mark.late_penalty = mark.late_penalty || (entry.score->late_penalty > 0 && !entry.score->override);
      }
    }
  }
  for (auto& [key, claim] : claims) {
    if (claim.labs < labs.size() && claim.mark.score)
      claim.mark = {.why_not = "they are not on the roster, and have no result in some of the labs",
                    .has_result = true};
  }
  return claims;
}

}  // namespace

RowMarks marks_by_row(const Semester& semester, const std::vector<WeightedLab>& labs, const Roster& gradebook) {
  const std::map<std::string, Claim> claims = claims_of(semester, labs, gradebook);
  const std::size_t count = gradebook.people().size();
  std::vector<std::vector<const Claim*>> sure(count);
  std::vector<const Claim*> possible(count);  // one with a file that may belong in the row
  RowMarks marks;
  for (const auto& [key, claim] : claims) {
    if (claim.match.sure()) {
      sure[*claim.match.people.begin()].push_back(&claim);
      continue;
    }
    marks.without_a_row.push_back(fmt::format("{} has {} in the gradebook", claim.student->name,
                                              claim.match.people.empty() ? "no row" : "no sure row"));
    // Where grade had a roster, it has already withheld the zeros that a stranger's file puts in doubt.
    const bool anyones = semester.stored.roster.empty() && claim.match.people.empty() &&
                         !gradebook.has_ids_of(claim.student->identities.front());
    for (std::size_t row = 0; row < count && claim.handed_in; ++row) {
      if (anyones || claim.match.people.contains(row)) possible[row] = &claim;
    }
  }
  const std::string remedy = "; give this gradebook to grade as --roster";
  for (std::size_t row = 0; row < count; ++row) {
    std::vector<const Claim*>& rivals = sure[row];
    const auto by_name = [](const Claim* claim) { return claim->match.by_name(); };
    if (!std::all_of(rivals.begin(), rivals.end(), by_name)) {
      for (const Claim* rival : rivals) {
        if (!by_name(rival)) continue;
        marks.without_a_row.push_back(rival->student->key + " has no row of their own in the gradebook");
        if (rival->handed_in) possible[row] = rival;
      }
      std::erase_if(rivals, by_name);
    }
    if (rivals.size() != 1) {
      marks.rows.push_back(
          {.why_not = (rivals.empty() ? "they are not in the results" : "several results could be theirs") + remedy,
           .has_result = !rivals.empty()});
    } else if (possible[row] != nullptr && (rivals[0]->has_missing || rivals[0]->mark.score == 0)) {
      marks.rows.push_back(
          {.why_not = "the file of " + possible[row]->student->key + " could be theirs" + remedy, .has_result = true});
    } else {
      marks.rows.push_back(rivals[0]->mark);
    }
  }
  return marks;
}

}  // namespace warplab
