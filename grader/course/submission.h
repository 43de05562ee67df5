// What a results folder remembers of one file that was handed in.
#pragma once
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "grader/course/stamp.h"
#include "grader/model/leaderboard.h"

namespace warplab {

// The person of a roster whom a sender turned out to be. It is kept, since the next roster may not tell.
struct Link {
  std::string key;
  Identity identity;
  bool by_name = false;
};

struct Sender {
  Identity identity;
  std::optional<Link> link{};
  std::string student{};  // the key that the file was last filed under
};

// A mark of a results folder of format 1. It stands until its lab is graded again.
struct KeptMark {
  Result result;
  std::optional<int> rank;
  std::optional<Score> score;
};

// What the course server has noted of a file that it took.
struct Receipt {
  std::int64_t id;
  std::int64_t revision;          // larger after each grading
  std::optional<double> ratio{};  // to the reference, when the server timed it; absent unless that time was believed
};

struct Submission {
  enum class Form {
    attempt,   // a file for the lab
    unclear,   // it may be for the lab, but cannot be graded
    unused,    // it could not be read, or is for a lab that was not being graded; no mark hangs on it
    harmless,  // such as a report, or a project's other parts
    nothing    // the student is known, as by an empty folder
  };

  Form form;
  std::string file;
  std::string lab{};     // of an attempt or an unclear file. Empty if an unclear one may be for any
  std::string reason{};  // why it is no attempt
  std::shared_ptr<const Source> source{};
  std::string sha256{};
  Stamp stamp{};
  bool names_lab = false;  // it is surely for `lab`
  bool bundled = false;    // it came in a copy of the kit, or in an archive with other labs' files
  bool stray = false;      // its download is that of another lab's assignment
  std::string rival{};     // a file beside it that also defines the lab's function, under a less likely name

  std::vector<Sender> senders{};  // none if its name gives nobody
  std::string group{};            // the name of the group that handed it in
  std::vector<Sender> members{};  // of that group, if a roster gave them

  std::int64_t id = 0;         // in the store; a later arrival has a larger one
  std::int64_t first_run = 0;  // of the runs of grade that read it, which are counted from 1; 0 with a receipt
  std::int64_t last_run = 0;
  std::string origin{};         // the path of the download that the last of them read
  std::int64_t withdrawal = 0;  // 0 unless it is withdrawn; a later withdrawal has a larger one
  std::optional<KeptMark> kept{};
  std::optional<Receipt> receipt{};

  bool counts_for_mark() const { return form == Form::attempt || form == Form::unclear; }
  std::vector<Sender>& owners() { return members.empty() ? senders : members; }
  const std::vector<Sender>& owners() const { return members.empty() ? senders : members; }
  // Empty for a plain folder or a mailed file.
  std::string system() const { return senders.empty() ? "" : senders.front().identity.system; }
  // The same for all files of one sender.
  std::string sender_text() const;
};

// The same for a file that an earlier run has read.
std::string fingerprint_of(const Submission& submission);

}  // namespace warplab
