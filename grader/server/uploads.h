// Reads what a request sends. Nothing in it is trusted. Everything here throws Refusal.
#pragma once
#include <optional>
#include <string>
#include <vector>

#include "grader/report/json_values.h"
#include "grader/server/http.h"
#include "grader/server/queue.h"

namespace warplab::server {

// A JSON object. An absent field and a null one are the same.
class Form {
 public:
  explicit Form(JsonValue json);
  static Form of(const HttpRequest& request);

  std::string any_text(const char* name) const;
  std::string text(const char* name) const;  // one short line
  std::optional<std::string> optional_text(const char* name) const;
  std::string bytes(const char* name) const;
  std::int64_t integer(const char* name) const;
  bool flag(const char* name) const;
  std::vector<Form> list(const char* name) const;
  bool has(const char* name) const { return json_.contains(name) && !json_[name].is_null(); }

 private:
  const JsonValue& field(const char* name, bool (JsonValue::*is_right)() const noexcept, const char* kind) const;

  JsonValue json_;
};

const Lab& lab_asked_for(const std::vector<Lab>& labs, const std::string& name, Status otherwise);

Upload read_upload(const Form& form, const Link& person, const std::vector<Lab>& labs);

}  // namespace warplab::server
