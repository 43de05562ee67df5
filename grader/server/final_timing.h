// Has `grade` time each student's best file again, side by side, once a lab's deadline has passed.
#pragma once
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>

#include "grader/server/publisher.h"
#include "grader/server/workers.h"

namespace warplab::server {

class FinalTiming {
 public:
  FinalTiming(Service& service, Workers& workers) : service_(service), workers_(workers) {}
  FinalTiming(const FinalTiming&) = delete;
  ~FinalTiming();

  // Starts or ends a run. Only one thread may call it.
  void tick(const Publisher& publisher);

  // For a lab without a deadline, or to try again at once.
  void ask_for(const std::string& lab);
  // Those that are being timed, or wait for the workers to finish.
  std::set<std::string> labs() const;

 private:
  struct Try {
    std::string finalists;
    Deadline again_at;
    int repeats = 0;
  };

  void choose_labs(const Publisher& publisher);
  void finish(int status);

  Service& service_;
  Workers& workers_;
  mutable std::mutex mutex_;
  std::set<std::string> asked_for_;
  std::set<std::string> labs_;
  std::map<std::string, Try> tries_;
  std::optional<Process> grade_;
};

}  // namespace warplab::server
