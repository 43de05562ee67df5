// Where a course server is.
#pragma once
#include <string>
#include <string_view>

namespace warplab {

struct ServerAddress {
  std::string url;  // scheme, host and port, in one spelling: a token is bound to this text
  bool loopback;

  // Takes what people type or paste: the scheme may be missing, and a path is dropped. Throws InputError, also for
  // plain http to another machine. The message never quotes `typed`, which may be a token.
  static ServerAddress from(std::string_view typed);
};

}  // namespace warplab
