#include "grader/server/starters.h"

#include "common/text.h"
#include "grader/author/spoilers.h"
#include "grader/config/labs.h"
#include "grader/server/commands.h"

namespace warplab::server {

std::string Starters::text_of(const Lab& lab) {
  const std::lock_guard lock(mutex_);
  const std::string text = read_text(lab.starter);
  if (!may_show_.contains(text)) {
    const Completed judged =
        run_to_end(own_command(service_.installation, OwnProgram::server, {"starter", lab.name}), stop_, 300);
    if (read_text(lab.starter) != text) return "";
    may_show_[text] = judged.succeeded();
    if (!judged.succeeded())
      service_.problems.note(Problems::With::starter, "the browser gets no starter: " + complaint_in(judged.output));
  }
  return may_show_[text] ? text : "";
}

ExitCode starter_command(const StarterOptions& options, const Invocation& invocation) {
  const Installation& installation = invocation.installation;
  const Lab lab = find_lab(load_labs(installation), options.lab);
  refuse_worked_starters({{lab.starter.lexically_relative(installation.root), {}}}, {},
                         invocation.testbed(Probe::cpu_only), invocation.console.progress);
  return exit_accepted;
}

}  // namespace warplab::server
