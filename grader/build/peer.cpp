#include "grader/build/peer.h"

#include <fmt/core.h>

#include "grader/kit/kit.h"

namespace warplab {

Words peer_include_flags(const Peer& peer) {
  Words flags;
  for (const std::filesystem::path prefix : kit().prefixes + Words{"/usr/local", "/usr"}) {
    const std::filesystem::path folder = prefix / "include" / peer.include_folder;
    if (!peer.include_folder.empty() && is_directory(folder)) flags = flags + Words{"-isystem", folder};
  }
  return flags;
}

Words peer_link_flags(const Peer& peer) {
  Words flags;
  for (const std::string& prefix : kit().prefixes) {
    for (const std::string& folder : {prefix + "/lib", prefix + "/lib/" + kit().triplet}) {
      flags = flags + Words{"-L" + folder, "-Wl,-rpath," + folder};
    }
  }
  for (const std::string& library : peer.libraries) flags.push_back("-l" + library);
  return flags;
}

std::string why_no_peer(const Peer& peer, const Findings& errors) {
  const std::string& message = errors.front().message;
  const std::string cause = message.substr(0, message.find('\n'));
  return peer.needs.empty() ? cause : fmt::format("it needs {} ({})", peer.needs, cause);
}

}  // namespace warplab
