#pragma once

namespace warplab {

// What a student's file may use. The names are those of course.toml.
struct Limits {
  int source_kib = 1024;
  int compile_seconds = 60;
  int compile_memory_mib = 4096;
  int small_call_seconds = 5;
  int call_seconds = 20;
  int memory_mib = 2048;
  int device_memory_mib = 32768;  // what it allocates through a GPU process
  int threads = 128;              // besides those that the lab's `threads` allows
  int printed_kib = 8;
  int file_mib = 64;
  int host_ms = 5;  // see timing/credibility.h
};

}  // namespace warplab
