#include "grader/compile/peer.h"

#include <fmt/format.h>

#include "grader/config/installation.h"

namespace warplab {

Words peer_include_flags(const Installation& installation, const Peer& peer) {
  Words flags;
  for (const std::filesystem::path prefix : installation.prefixes + Words{"/usr/local", "/usr"}) {
    const std::filesystem::path folder = prefix / "include" / peer.include_folder;
    if (!peer.include_folder.empty() && is_directory(folder)) flags = flags + Words{"-isystem", folder};
  }
  return flags;
}

Words peer_link_flags(const Installation& installation, const Peer& peer) {
  Words flags;
  for (const std::string& prefix : installation.prefixes) {
    for (const std::string& folder : {prefix + "/lib", prefix + "/lib/" + installation.triplet}) {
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
