// The starters that the browser's editor begins with. Instructors try the labs in those very files.
#pragma once
#include <map>
#include <mutex>
#include <string>

#include "grader/server/service.h"

namespace warplab::server {

class Starters {
 public:
  Starters(Service& service, StopToken stop) : service_(service), stop_(stop) {}

  // Empty if it would give the answer away, as `kit` judges that. Each text is judged once.
  std::string text_of(const Lab& lab);

 private:
  Service& service_;
  StopToken stop_;
  std::mutex mutex_;
  std::map<std::string, bool> may_show_;  // by text
};

}  // namespace warplab::server
