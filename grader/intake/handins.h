// Chooses, among one student's files, the one for each lab.
#pragma once
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "grader/intake/layouts.h"
#include "grader/model/leaderboard.h"

namespace warplab {

struct Handin {
  std::string file{};
  std::shared_ptr<const Source> source{};  // null if one of the next two says why
  std::string unreadable{};
  std::string doubt{};
  bool of_any_lab = false;  // the doubt is which lab it is for, which is no reason to grade this one
  Stamp stamp{};
};

struct Choice {
  std::map<std::string, Handin> handins;  // by lab
  std::vector<Unused> unused;
};

struct Wanted {
  const std::vector<Lab>& known;  // all of the kit's
  std::vector<const Lab*> graded;
  const Lab* only = nullptr;
};

// `shared` holds the headers that are nobody's, which a loose file may include.
Choice choose_handins(const std::vector<Upload>& uploads, const std::vector<Upload>& shared, const Wanted& wanted);

}  // namespace warplab
