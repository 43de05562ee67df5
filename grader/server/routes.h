// Who may ask for what. docs/server-api.md describes each answer.
#pragma once
#include <memory>
#include <optional>
#include <string>

#include "grader/model/machine.h"
#include "grader/server/final_timing.h"
#include "grader/server/gate.h"
#include "grader/server/http.h"
#include "grader/server/starters.h"
#include "grader/server/uploads.h"

namespace warplab::server {

struct Site {
  Service& service;
  Gate& gate;
  const Publisher& publisher;
  const Workers& workers;
  FinalTiming& final_timing;
  Starters& starters;
  const Machine& machine;
  ClassFiles files;
  StopToken stop;
};

// One request that has been let in.
struct Call {
  const Site& site;
  const HttpRequest& request;
  std::shared_ptr<const Classroom> classroom;
  std::optional<Holder> holder;  // absent where anyone may ask
  std::string argument;          // what stands in the path in place of the route's *

  Queue& queue() const { return site.service.queue; }
};

Admission admit(const Site& site, const HttpRequest& request);

// One who has left the roster is refused like one without a token.
void require_enrolled(const Holder& holder, const Classroom& classroom);

inline HttpResponse json_response(const JsonValue& json, Status status = Status::ok) {
  return {compact_text(json), status};
}

// In course_routes.cpp.
HttpResponse get_front_page(const Call& call);
HttpResponse get_colours(const Call& call);
HttpResponse get_page_part(const Call& call);
HttpResponse get_course(const Call& call);
HttpResponse get_leaderboard(const Call& call);
HttpResponse get_board(const Call& call);
HttpResponse get_lab(const Call& call);
HttpResponse get_handout(const Call& call);
HttpResponse post_session(const Call& call);
HttpResponse delete_session(const Call& call);
HttpResponse get_me(const Call& call);

// In attempt_routes.cpp.
HttpResponse post_attempt(const Call& call);
HttpResponse get_attempts(const Call& call);
HttpResponse get_attempt(const Call& call);
HttpResponse get_source(const Call& call);
// Without their outcomes.
JsonValue attempts_json(const std::vector<Ticket>& tickets, const Call& call);

// In staff_routes.cpp.
HttpResponse get_status(const Call& call);
HttpResponse get_class(const Call& call);
HttpResponse post_regrade(const Call& call);
HttpResponse post_final(const Call& call);
HttpResponse post_gradebook(const Call& call);

}  // namespace warplab::server
