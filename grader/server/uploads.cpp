#include "grader/server/uploads.h"

#include <fmt/format.h>

#include <algorithm>

#include "common/input_error.h"
#include "common/text.h"
#include "grader/base/base64.h"
#include "grader/base/scratch.h"
#include "grader/compile/read_source.h"
#include "grader/config/labs.h"
#include "grader/report/terminal.h"

namespace warplab::server {
namespace fs = std::filesystem;
namespace {

constexpr int most_json_parts = 600;
constexpr std::size_t longest_text = 250;

[[noreturn]] void refuse_request(const std::string& why) { throw Refusal(Status::bad_request, why); }

fs::path plain_path(const std::string& name) {
  fs::path path = fs::path(replace_all(name, "\\", "/")).lexically_normal();
  if (path.is_absolute() || !path.has_filename() || path == "." || *path.begin() == "..")
    refuse_request(fmt::format("'{}' is no file's name within the main file's folder", name));
  return path;
}

// Each file goes to disk under a number, and is then read as one of a download is.
Source source_in(const Form& form, const Lab& lab) {
  const std::vector<Form> files = form.list("files");
  if (files.empty()) refuse_request("no file was sent");
  const Scratch scratch;
  std::map<fs::path, fs::path> places;
  for (const Form& file : files) {
    const fs::path place = scratch.path() / std::to_string(places.size());
    if (!places.emplace(plain_path(file.text("name")), place).second)
      refuse_request(fmt::format("two files are named '{}'", file.text("name")));
    write_file(place, file.bytes("base64"));
  }
  const std::string main = files[0].text("name");
  try {
    Source source = read_source(
        lab, plain_path(main), form.optional_text("file").value_or(main),
        [&](const fs::path& name) { return places.contains(name) ? std::optional(places.at(name)) : std::nullopt; });
    for (const auto& [name, bytes] : source.files) {
      for (fs::path folder = fs::path(name).parent_path(); !folder.empty(); folder = folder.parent_path()) {
        if (source.files.contains(folder))
          refuse_request(fmt::format("'{}' is both a file and a folder", folder.string()));
      }
    }
    return source;
  } catch (const InputError& error) {
    refuse_request(error.what());
  }
}

}  // namespace

Form::Form(JsonValue json) : json_(std::move(json)) {
  if (!json_.is_object()) refuse_request("a JSON object was expected");
}

Form Form::of(const HttpRequest& request) {
  int parts = 0;
  const auto count = [&](int /*depth*/, JsonValue::parse_event_t /*event*/, JsonValue& /*value*/) {
    if (++parts > most_json_parts) refuse_request("the JSON has too many parts");
    return true;
  };
  return Form(JsonValue::parse(request.body, count, false));
}

const JsonValue& Form::field(const char* name, bool (JsonValue::*is_right)() const noexcept, const char* kind) const {
  if (!has(name) || !(json_[name].*is_right)()) refuse_request(fmt::format("'{}' must be {}", name, kind));
  return json_[name];
}

std::string Form::any_text(const char* name) const { return field(name, &JsonValue::is_string, "a text"); }

std::string Form::text(const char* name) const {
  std::string value = any_text(name);
  if (value.empty() || value.size() > longest_text || contains(value, "\n") || printable(value) != value)
    refuse_request(fmt::format("'{}' must have 1 to {} bytes, and no control characters", name, longest_text));
  return value;
}

std::optional<std::string> Form::optional_text(const char* name) const {
  return has(name) ? std::optional(text(name)) : std::nullopt;
}

std::string Form::bytes(const char* name) const {
  std::optional<std::string> decoded =
      from_base64(field(name, &JsonValue::is_string, "base64").get_ref<const std::string&>());
  if (!decoded) refuse_request(fmt::format("'{}' must be base64", name));
  return std::move(*decoded);
}

std::int64_t Form::integer(const char* name) const {
  return field(name, &JsonValue::is_number_integer, "a whole number");
}

bool Form::flag(const char* name) const {
  return has(name) && field(name, &JsonValue::is_boolean, "true or false").get<bool>();
}

std::vector<Form> Form::list(const char* name) const {
  std::vector<Form> items;
  for (const JsonValue& item : field(name, &JsonValue::is_array, "a list")) items.emplace_back(item);
  return items;
}

const Lab& lab_asked_for(const std::vector<Lab>& labs, const std::string& name, Status otherwise) try {
  return find_lab(labs, name);
} catch (const InputError& error) {
  throw Refusal(otherwise, error.what());
}

Upload read_upload(const Form& form, const Link& person, const std::vector<Lab>& labs) {
  const std::int64_t received = seconds_now();
  const auto* const kind = std::find(task_names.begin(), task_names.end(), form.text("kind"));
  if (kind == task_names.end()) refuse_request("'kind' must be submit, bench or sweep");
  const std::string key = form.text("key");
  if (key.size() < 8 || key.size() > 64) refuse_request("'key' must have 8 to 64 characters");
  const Lab& lab = lab_asked_for(labs, form.text("lab"), Status::bad_request);
  const Task task{static_cast<Task::Kind>(kind - task_names.begin()),
                  source_in(form, lab),
                  {},
                  form.optional_text("shapes"),
                  form.optional_text("sizes")};
  try {
    require_possible(task, lab);
  } catch (const InputError& error) {
    refuse_request(error.what());
  }
  const bool hands_in = task.kind == Task::Kind::submit;
  return {person,
          lab.name,
          task,
          hands_in ? std::nullopt : form.optional_text("rival"),
          key,
          received,
          hands_in ? Priority::hand_in : Priority::bench};
}

}  // namespace warplab::server
