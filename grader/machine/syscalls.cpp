#include "grader/machine/syscalls.h"

#include <fcntl.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/ioctl.h>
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
  explicit Filter(std::uint32_t usual_action = SCMP_ACT_ALLOW)
      : context_(seccomp_init(usual_action), seccomp_release) {}

  void ban(std::string_view names, const std::vector<scmp_arg_cmp>& when = {}, int error = EPERM) {
    add(SCMP_ACT_ERRNO(error), names, when);
  }
  void allow(std::string_view names, const std::vector<scmp_arg_cmp>& when = {}) { add(SCMP_ACT_ALLOW, names, when); }

  std::string program() const {
    const Descriptor file(checked(memfd_create("filter", MFD_CLOEXEC), "make a seccomp filter"));
    require(seccomp_export_bpf(context_.get(), file.get()));
    std::string bytes(lseek(file.get(), 0, SEEK_END), '\0');
    checked(pread(file.get(), bytes.data(), bytes.size(), 0), "read a seccomp filter");
    return bytes;
  }

 private:
  void add(std::uint32_t action, std::string_view names, const std::vector<scmp_arg_cmp>& when) {
    for (const std::string& name : words(names)) {
      const int number = seccomp_syscall_resolve_name(name.c_str());
      if (number < 0) continue;  // this architecture has no such call
      require(seccomp_rule_add_array(context_.get(), action, number, when.size(), when.data()));
    }
  }

  static void require(int result) {
    if (result < 0) throw GraderError(std::string("cannot make a seccomp filter: ") + std::strerror(-result));
  }

  std::unique_ptr<void, void (*)(void*)> context_;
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

std::string rehearsal_filter(StandardInput input) {
  Filter filter(SCMP_ACT_TRAP);
  filter.allow(
      "brk mmap munmap mremap mprotect madvise msync mincore mlock munlock "
      "futex rseq set_robust_list sched_yield sched_getaffinity getcpu exit exit_group "
      "rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall tgkill "
      "clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time times getrusage "
      "getpid getppid gettid getuid geteuid getgid getegid getrandom sysinfo uname "
      "stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat getcwd chdir getdents64 "
      "write writev sendto recvfrom shutdown lseek fsync fdatasync fcntl dup close");
  filter.allow("read readv pread64", {{0, SCMP_CMP_GE, input == StandardInput::readable ? 0U : 1U, 0}});
  filter.allow("openat", {masked(2, O_ACCMODE | O_CREAT | O_TRUNC, O_RDONLY)});
  filter.allow("ioctl", {masked(1, whole_int, TCGETS)});
  filter.allow("prlimit64", {{2, SCMP_CMP_EQ, 0, 0}});
  filter.allow("clone", {masked(0, CLONE_THREAD, CLONE_THREAD)});
  filter.ban("clone3", {}, ENOSYS);
  return filter.program();
}

}  // namespace warplab
