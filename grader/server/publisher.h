// Keeps the store, the live files and the rules up to date, by running `publish` whenever there is news.
#pragma once
#include <array>
#include <map>
#include <optional>
#include <string>

#include "grader/server/commands.h"
#include "grader/server/live_files.h"
#include "grader/server/service.h"

namespace warplab::server {

// Each student's labs, as JSON, by the hash of the student's key.
using OwnParts = std::map<std::string, std::string, std::less<>>;

class Publisher {
 public:
  // Publishes once, with the files. Throws InputError.
  Publisher(Service& service, const ClassFiles& files, StopToken stop);

  // Does what is due. Only one thread may call it, several times a second.
  void tick(StopToken stop);

  const Notice& notice() const { return notice_; }
  // True if the notice takes in the last change of the store.
  bool knows_store() const { return store_time_of(service_.folder) == notice_.store_time; }
  std::shared_ptr<const OwnParts> own_parts() const { return own_parts_.get(); }

 private:
  struct Watched {
    Problems::With what;
    std::string option;
    std::optional<std::string> path;
    std::string taken{};  // the hash of what was last taken or refused
    std::string seen{};   // at the last look
  };

  Completed run(const std::vector<std::string>& arguments, StopToken stop);
  void read_news();
  void look_at_files(StopToken stop);
  void take(Watched& file, StopToken stop);
  void write_pages(StopToken stop);

  Service& service_;
  Encoding encoding_;
  std::array<Watched, 2> files_;
  Notice notice_;
  Current<OwnParts> own_parts_;
  Deadline next_look_{};
  Deadline next_publish_{};
  Deadline next_pages_{};
  bool pages_are_stale_ = true;
};

}  // namespace warplab::server
