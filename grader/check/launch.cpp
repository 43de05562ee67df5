#include "grader/check/launch.h"

#include "grader/compile/emulated/build.h"
#include "grader/machine/leases.h"
#include "grader/machine/sandbox.h"
#include "grader/machine/syscalls.h"

namespace warplab {
namespace {

constexpr std::size_t library_bytes = 512 * mebibyte;  // what CUDA's take, which no allocation counts

bool has_tool(const Launch& launch) { return launch.address_sanitizer || !launch.tool.empty(); }

// The seccomp filter that the runner installs on itself before the student's code runs; empty for none.
std::string own_filter(const Lab& lab, const Program& program, const Launch& launch) {
  if (program.forwarded) return syscall_filter({.processes = true, .new_code = true});
  if (lab.cuda()) return program.testbed().sandbox && has_tool(launch) ? syscall_filter({.processes = true}) : "";
  if (has_tool(launch)) return "";
  return syscall_filter(
      {.processes = true, .threads = lab.settings.threads == 1, .other_cores = true, .new_code = true});
}

// The stand-in runtime tells the device's addresses from its own, so the two processes' must not overlap.
Addresses addresses_for(const Program& program, const Launch& launch) {
  return launch.address_sanitizer ? Addresses::fixed : program.forwarded ? Addresses::apart : Addresses::usual;
}

// Nothing that a runner writes outlasts it, but for a sanitizer's report.
Access access_for(const Lab& lab, const Program& program, const Launch& launch) {
  const BuildFolder& build_folder = *program.build_folder;
  Access access{{{program.executable}, {build_folder.path(), Mount::As::scratch}, {"/tmp", Mount::As::scratch}},
                !launch.tool.empty(),
                lab.cuda() && !program.emulated && !program.forwarded};
  if (program.emulated) access.mounts.push_back({program.ptx});
  if (access.gpu) access.mounts.push_back({"/dev/shm", Mount::As::scratch});
  for (const std::string& name : launch.reports)
    access.mounts.push_back({build_folder.path(name), Mount::As::writable});
  return access;
}

}  // namespace

Command runner_command(const Lab& lab, const Program& program, const Launch& launch, std::vector<int> descriptors) {
  Command command{.arguments = launch.tool,
                  .directory = program.build_folder->path(),
                  .environment = launch.environment,
                  .descriptors = std::move(descriptors),
                  .inputs = {own_filter(lab, program, launch)},
                  .memory_limit = has_tool(launch) ? 0 : lab.settings.limits.memory_mib * mebibyte,
                  .output_limit = lab.settings.limits.printed_kib * kibibyte,
                  .addresses = addresses_for(program, launch),
                  .interactive = launch.interactive};
  if (launch.tool.empty()) command.file_limit = lab.settings.limits.file_mib * mebibyte;
  command.arguments.push_back(program.executable);
  command.environment.merge(environment_of(program));
  command.environment["WARPLAB_BLOCK_SHAPE"] = program.block_shape;
  command.environment["OMP_NUM_THREADS"] = std::to_string(lab.settings.threads);
  if (launch.transport == Transport::drawn) command.environment["WARPLAB_TIMED"] = "1";
  // The driver opens and closes one context at a time, and most of that time goes into its eight queues to the GPU.
  // They matter only where copies on one stream overlap kernels on another.
  if (lab.cuda() && (!lab.host_pointers() || program.one_stream || has_tool(launch)))
    command.environment["CUDA_DEVICE_MAX_CONNECTIONS"] = "1";
  const std::shared_ptr<const Sandbox>& sandbox = program.testbed().sandbox;
  return sandbox ? sandbox->confine(command, access_for(lab, program, launch)) : command;
}

std::optional<Lease> lease_for_check(const Lab& lab, const Program& program) {
  if (!lab.cuda() || program.emulated) return std::nullopt;
  return lease_gpu(program.testbed(), Lease::Mode::shared);
}

Allowance runner_allowance(const Lab& lab, const Program& program, const Launch& launch) {
  const bool has_driver = lab.cuda() && !program.forwarded;
  return {(has_tool(launch) ? 2 : 1) * mebibyte * lab.settings.limits.memory_mib + (has_driver ? library_bytes : 0),
          lab.settings.limits.threads + lab.settings.threads};
}

}  // namespace warplab
