// A peer's library, which the kit does not need and so looks for only when it builds the peer.
#pragma once
#include <string>

#include "grader/compile/steps.h"

namespace warplab {

Words peer_include_flags(const Installation& installation, const Peer& peer);
Words peer_link_flags(const Installation& installation, const Peer& peer);

// Given why the peer does not build, says what to install.
std::string why_no_peer(const Peer& peer, const Findings& errors);

}  // namespace warplab
