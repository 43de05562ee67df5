#include "grader/machine/syscalls.h"

#include <fcntl.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>

#include <csignal>
#include <memory>

#include "common/text.h"
#include "grader/base/descriptor.h"

namespace warplab {
namespace {

constexpr scmp_datum_t whole_int = 0xffffffff;

scmp_arg_cmp masked(unsigned argument, scmp_datum_t mask, scmp_datum_t value) {
  return {argument, SCMP_CMP_MASKED_EQ, mask, value};
}

class Filter {
 public:
  void ban(std::string_view names, const std::vector<scmp_arg_cmp>& when = {}, int error = EPERM) {
    for (const std::string& name : words(names)) {
      const int number = seccomp_syscall_resolve_name(name.c_str());
      if (number < 0) continue;  // this architecture has no such call
      require(seccomp_rule_add_array(context_.get(), SCMP_ACT_ERRNO(error), number, when.size(), when.data()));
    }
  }

  std::string program() const {
    const Descriptor file(checked(memfd_create("filter", MFD_CLOEXEC), "make a seccomp filter"));
    require(seccomp_export_bpf(context_.get(), file.get()));
    std::string bytes(lseek(file.get(), 0, SEEK_END), '\0');
    checked(pread(file.get(), bytes.data(), bytes.size(), 0), "read a seccomp filter");
    return bytes;
  }

 private:
  static void require(int result) {
    if (result < 0) throw GraderError(std::string("cannot make a seccomp filter: ") + std::strerror(-result));
  }

  std::unique_ptr<void, void (*)(void*)> context_{seccomp_init(SCMP_ACT_ALLOW), seccomp_release};
};

void ban_escapes(Filter& filter) {
  filter.ban(
      "ptrace process_vm_readv process_vm_writev pidfd_getfd kcmp "
      "unshare setns mount umount2 pivot_root chroot fsopen fsmount fspick move_mount open_tree mount_setattr "
      "open_by_handle_at bpf perf_event_open userfaultfd io_uring_setup keyctl add_key request_key syslog modify_ldt "
      "shmget msgget semget mq_open memfd_secret");
  filter.ban("clone", {masked(0, CLONE_NEWUSER, CLONE_NEWUSER)});
  filter.ban("socket socketpair", {{0, SCMP_CMP_NE, AF_UNIX, 0}});
  // The judge stops and kills a process group. With these a program could leave it, or have itself woken.
  filter.ban("setsid setpgid timer_create");
  filter.ban("fcntl", {masked(1, whole_int, F_SETSIG)});
  filter.ban("prctl", {masked(0, whole_int, PR_SET_PDEATHSIG), masked(1, whole_int, SIGCONT)});
}

}  // namespace

std::string syscall_filter(const Bans& bans) {
  Filter filter;
  // A filter cannot see this call's flags. Told that it does not exist, the C library uses clone.
  filter.ban("clone3", {}, ENOSYS);
  if (bans.escapes) ban_escapes(filter);
  if (bans.uncounted_memory) {
    filter.ban("memfd_create");
    filter.ban("mmap", {masked(3, MAP_SHARED | MAP_ANONYMOUS, MAP_SHARED | MAP_ANONYMOUS)});
  }
  if (bans.processes) {
    filter.ban("fork vfork");
    filter.ban("clone", {masked(0, CLONE_THREAD, 0)});
  }
  if (bans.threads) filter.ban("clone", {masked(0, CLONE_THREAD, CLONE_THREAD)});
  if (bans.other_cores) filter.ban("sched_setaffinity");
  if (bans.new_code) {
    filter.ban("execve execveat personality");
    filter.ban("mmap mprotect pkey_mprotect", {masked(2, PROT_EXEC, PROT_EXEC)});
  }
  return filter.program();
}

}  // namespace warplab
