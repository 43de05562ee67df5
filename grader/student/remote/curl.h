// One HTTP request, made by the curl program. With libcurl, the prebuilt checker would carry a TLS library that gets no
// updates, and look for certificates where the instructor's system has them.
#pragma once
#include <optional>
#include <string>

#include "grader/base/grader_error.h"
#include "grader/base/stop_token.h"
#include "grader/student/remote/login.h"

namespace warplab {

// The same request may succeed a little later.
class ServerAway : public GraderError {
 public:
  using GraderError::GraderError;
};

struct HttpResponse {
  int status;
  std::string body;
  int retry_after_seconds;  // 0 if the server does not say
};

// A POST if there is a body, and otherwise a GET. It follows no redirect.
// Throws ServerAway, or InputError where trying again cannot help, as with a certificate that is not trusted.
HttpResponse request_with_curl(const Login& login, const std::string& path, const std::optional<std::string>& json_body,
                               StopToken stop);

}  // namespace warplab
