#include "grader/course/course.h"

#include "grader/course/encoding.h"
#include "grader/course/written_dates.h"

namespace warplab {
namespace {

Moment read_deadline(const Table& table, const Course& course) {
  const std::optional<Moment> deadline = parse_moment(table.written("deadline"));
  if (!deadline) table.refuse("deadline", "must be a date, with or without a time, such as 2031-03-04 23:59:00");
  if (!deadline->offset && course.time_zone.empty()) {
    table.refuse("deadline",
                 "needs an offset such as +01:00, or time_zone = \"Europe/Budapest\" at the top of the file");
  }
  return *deadline;
}

void read_deadlines(Course& course, const Table& labs) {
  for (const std::string& name : labs.keys()) {
    if (!labs.table(name).has("deadline")) continue;
    const Moment deadline = read_deadline(labs.table(name), course);
    for (Lab& lab : course.labs) {
      if (lab.name == name) lab.settings.deadline = deadline;
    }
  }
}

void read_exceptions(Course& course, const Table& table) {
  for (const Table& item : table.tables("extensions")) {
    item.allow_only({"student", "lab", "deadline"});
    if (item.has("lab")) require_lab(item, "lab", item.text("lab"), course.known_labs);
    course.extensions.push_back({item.text("student"), item.text("lab", ""), read_deadline(item, course)});
  }
  for (const Table& item : table.tables("overrides")) {
    item.allow_only({"student", "lab", "score", "reason"});
    require_lab(item, "lab", item.text("lab"), course.known_labs);
    course.overrides.push_back({item.text("student"), item.text("lab"), item.number("score"), item.text("reason")});
  }
}

Cluster read_cluster(const Table& table) {
  table.allow_only({"options", "files_per_task", "tasks_at_once"});
  const Cluster usual;
  return {table.texts("options"), table.integer("files_per_task", 1, 100'000, usual.files_per_task),
          table.integer("tasks_at_once", 1, 1000, usual.tasks_at_once)};
}

}  // namespace

Course parse_course(const Installation& installation, const CourseFile& file) {
  const Table table = Table::parse(file.text, file.name);
  Course course{read_course_rules(installation, table)};
  course.time_zone = table.text("time_zone", "");
  if (table.has("time_zone") && !is_time_zone(course.time_zone)) {
    table.refuse("time_zone", "must be a zone of the package tzdata, such as Europe/Budapest");
  }
  if (table.has("encoding")) course.encoding = table.text("encoding");
  if (course.encoding && !is_encoding(*course.encoding))
    table.refuse("encoding", "must be a name that iconv -l lists, such as windows-1252");
  if (table.has("pseudonyms")) course.pseudonyms = table.boolean("pseudonyms", false);
  course.slurm = read_cluster(table.table("slurm"));
  read_deadlines(course, table.table("labs"));
  read_exceptions(course, table);
  return course;
}

}  // namespace warplab
