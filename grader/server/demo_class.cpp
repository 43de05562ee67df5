#include "grader/server/demo_class.h"

#include <fmt/format.h>

#include <algorithm>

#include "grader/author/example_class.h"
#include "grader/compile/read_source.h"
#include "grader/config/labs.h"

namespace warplab::server {
namespace {

constexpr const char* visitor = "Vic Visitor";

}  // namespace

ClassFiles write_demo_class(const Installation& installation, const std::filesystem::path& folder) {
  write_example_class(folder / "class", load_labs(installation));
  std::string roster = fmt::format("id,name,Marks\ns0,{},\n", visitor);
  int students = 0;
  for (const auto& student : std::filesystem::directory_iterator(folder / "class"))
    roster += fmt::format("s{},{},\n", ++students, student.path().filename().string());
  write_file(folder / "roster.csv", roster);
  return {installation.root / "assets/course.toml", folder / "roster.csv", {}};
}

std::string start_demo_class(Service& service, Tokens& tokens, const std::filesystem::path& folder) {
  const std::shared_ptr<const Classroom> classroom = service.classroom.get();
  // Every machine can time the CPU labs.
  std::vector<Lab> labs = classroom->course().labs;
  std::stable_partition(labs.begin(), labs.end(), [](const Lab& lab) { return !lab.cuda(); });
  for (const Lab& lab : labs) {
    for (const Person& person : classroom->semester().stored.roster.people()) {
      const std::filesystem::path file = folder / "class" / person.identity.name / lab.starter.filename();
      if (!exists(file)) continue;
      const Task task{Task::Kind::submit, read_source(lab, file, file.filename())};
      service.queue.add({{person.key, person.identity}, lab.name, task, {}, lab.name, seconds_now(), Priority::regrade},
                        classroom->course().server);
    }
  }
  return fmt::format(
      "The example class is handing in its files. Nothing is kept when the server ends.\n"
      "A student's token:       {}\nThe instructor's token:  {}\n",
      tokens.issue({Role::student, student_meant(classroom->semester(), visitor)}), tokens.issue({Role::instructor}));
}

}  // namespace warplab::server
