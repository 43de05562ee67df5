#include "grader/server/routes.h"

#include <array>

#include "common/text.h"

namespace warplab::server {
namespace {

enum class Who { anyone, any_holder, student, instructor };

struct Route {
  std::string_view method;
  std::string_view pattern;  // a * stands for one part of the path
  Who who;
  HttpResponse (*answer)(const Call&);
};

constexpr std::array routes{Route{"GET", "/", Who::anyone, get_front_page},
                            Route{"GET", "/colours.css", Who::anyone, get_colours},
                            Route{"GET", "/app/*", Who::anyone, get_page_part},
                            Route{"GET", "/api/v1/course", Who::anyone, get_course},
                            Route{"GET", "/api/v1/leaderboard", Who::anyone, get_leaderboard},
                            Route{"GET", "/api/v1/leaderboard/*", Who::anyone, get_board},
                            Route{"POST", "/api/v1/session", Who::anyone, post_session},
                            Route{"DELETE", "/api/v1/session", Who::anyone, delete_session},
                            Route{"GET", "/api/v1/me", Who::any_holder, get_me},
                            Route{"GET", "/api/v1/labs/*", Who::any_holder, get_lab},
                            Route{"GET", "/api/v1/handout", Who::any_holder, get_handout},
                            Route{"POST", "/api/v1/attempts", Who::student, post_attempt},
                            Route{"GET", "/api/v1/attempts", Who::any_holder, get_attempts},
                            Route{"GET", "/api/v1/attempts/*", Who::any_holder, get_attempt},
                            Route{"GET", "/api/v1/attempts/*/source", Who::any_holder, get_source},
                            Route{"GET", "/api/v1/staff/status", Who::instructor, get_status},
                            Route{"GET", "/api/v1/staff/class", Who::instructor, get_class},
                            Route{"POST", "/api/v1/staff/regrade", Who::instructor, post_regrade},
                            Route{"POST", "/api/v1/staff/final", Who::instructor, post_final},
                            Route{"POST", "/api/v1/staff/gradebook", Who::instructor, post_gradebook}};

// Returns the argument, which is empty for a pattern without one.
std::optional<std::string> match(const Route& route, const HttpRequest& request) {
  if (route.method != (request.method == "HEAD" ? "GET" : request.method)) return std::nullopt;
  const std::string& path = request.path;
  const std::size_t star = route.pattern.find('*');
  if (star == std::string::npos) return path == route.pattern ? std::optional<std::string>("") : std::nullopt;
  if (path.size() < route.pattern.size() || !path.starts_with(route.pattern.substr(0, star)) ||
      !path.ends_with(route.pattern.substr(star + 1)))
    return std::nullopt;
  const std::string argument = path.substr(star, path.size() - route.pattern.size() + 1);
  return contains(argument, "/") ? std::nullopt : std::optional(argument);
}

Holder holder_for(const Route& route, const Site& site, const HttpRequest& request) {
  Holder holder = site.gate.holder_of(request);
  require_enrolled(holder, *site.service.classroom.get());
  if (route.who == Who::instructor && holder.role != Role::instructor)
    throw Refusal(Status::forbidden, "this is for the instructor");
  if (route.who == Who::student && holder.role != Role::student)
    throw Refusal(Status::forbidden,
                  "the instructor's token cannot send files; put yourself on the roster to get a student's");
  return holder;
}

}  // namespace

void require_enrolled(const Holder& holder, const Classroom& classroom) {
  if (holder.role == Role::student && classroom.person(holder.student) == nullptr)
    throw Refusal(Status::unauthorized, "the token's student is no longer on the roster");
}

Admission admit(const Site& site, const HttpRequest& request) {
  site.gate.require_own_site(request);
  for (const Route& route : routes) {
    const std::optional<std::string> argument = match(route, request);
    if (!argument) continue;
    const std::optional<Holder> holder =
        route.who == Who::anyone ? std::nullopt : std::optional(holder_for(route, site, request));
    return {holder ? std::optional(holder->student) : std::nullopt,
            [&site, &route, holder, argument](const HttpRequest& whole) {
              const Call call{site, whole, site.service.classroom.get(), holder, *argument};
              if (holder) require_enrolled(*holder, *call.classroom);
              return route.answer(call);
            }};
  }
  throw Refusal(Status::not_found, "there is no such page");
}

}  // namespace warplab::server
