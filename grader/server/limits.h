// What no course can change. docs/server.md lists them.
#pragma once
#include <cstddef>

#include "common/files.h"

namespace warplab::server {

inline constexpr int most_connections = 1000;
inline constexpr int most_connections_of_address = 400;
inline constexpr std::size_t most_header_bytes = 16 * kibibyte;
inline constexpr std::size_t most_body_bytes = 4 * mebibyte;
inline constexpr std::size_t most_body_bytes_of_stranger = 4 * kibibyte;
inline constexpr int most_uploads_of_sender = 8;
// Large bodies share this much memory. Small ones need none of it, so that large ones cannot keep them out.
inline constexpr std::size_t room_for_large_bodies = 24 * mebibyte;
inline constexpr std::size_t small_body_bytes = 96 * kibibyte;
inline constexpr int header_seconds = 10;
inline constexpr int body_seconds = 60;  // to send one, and to read one

inline constexpr int free_guesses = 10;
inline constexpr int seconds_between_guesses = 2;
inline constexpr int session_days = 30;
inline constexpr int most_sessions_of_token = 20;

inline constexpr int most_unfinished_benches = 3;
inline constexpr int benches_of_a_sweep = 3;
inline constexpr int bench_minutes = 10;
inline constexpr int hand_in_minutes = 30;
inline constexpr std::size_t largest_group = 8;

}  // namespace warplab::server
