// The rules and the roster that the server goes by, until it is given others.
#pragma once
#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>

#include "grader/course/deadlines.h"
#include "grader/course/semester.h"

namespace warplab::server {

class Classroom {
 public:
  // From the folder's store. Throws InputError.
  Classroom(const Installation& installation, const std::filesystem::path& folder);
  Classroom(const Classroom&) = delete;

  // It has only the labs that are assigned now.
  const Course& course() const { return course_; }
  // It has no submissions, and also has the labs that were assigned once.
  const Semester& semester() const { return semester_; }

  // Null for one who is not on the roster.
  const Person* person(const std::string& key) const;
  // With extensions, and in seconds since 1970.
  std::optional<std::int64_t> deadline_of(const std::string& student, const Lab& lab) const;
  bool is_late(const std::string& student, const std::string& lab, std::int64_t received) const;

 private:
  std::set<std::string> team_of(const std::string& student, const Lab& lab) const;

  Semester semester_;
  Course course_;
  std::map<std::string, const Person*> people_;
  std::map<std::string, Deadlines> deadlines_;
};

// One thread replaces the value, while others go on with the one that they have got.
template <class Value>
class Current {
 public:
  std::shared_ptr<const Value> get() const {
    const std::lock_guard lock(mutex_);
    return value_;
  }
  void set(std::shared_ptr<const Value> value) {
    const std::lock_guard lock(mutex_);
    value_.swap(value);
  }

 private:
  mutable std::mutex mutex_;
  std::shared_ptr<const Value> value_;
};

// As 2031-03-04T22:59:00Z.
std::string utc_text(std::int64_t seconds);

}  // namespace warplab::server
