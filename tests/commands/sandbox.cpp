// Every file and listener that a submission reaches for here is one that the test has made, or one of the kit's.
#include <fmt/format.h>
#include <netinet/in.h>
#include <sys/socket.h>

#include "grader/base/descriptor.h"
#include "grader/config/installation.h"
#include "grader/machine/mounts.h"
#include "tests/support/catch.h"
#include "tests/support/grading.h"
#include "tests/support/samples.h"
#include "tests/support/user.h"

using namespace warplab;

namespace {

const std::string includes = R"(#include <arpa/inet.h>
#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>
#include <cstdio>
#include <cstdlib>
#include <cstring>
)";

class Listener {
 public:
  Listener() {
    socklen_t size = sizeof address_;
    REQUIRE(bind(socket_.get(), reinterpret_cast<sockaddr*>(&address_), size) == 0);
    REQUIRE(listen(socket_.get(), 8) == 0);
    getsockname(socket_.get(), reinterpret_cast<sockaddr*>(&address_), &size);
  }

  int port() const { return ntohs(address_.sin_port); }
  bool was_called() const { return Descriptor(accept(socket_.get(), nullptr, nullptr)).get() >= 0; }

 private:
  Descriptor socket_{socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0)};
  sockaddr_in address_{AF_INET, 0, {htonl(INADDR_LOOPBACK)}, {}};
};

// Does this and then gives a wrong answer, so that it is not timed.
std::string doing(const std::string& statements) {
  return scalar_conv("static bool done; if (!done) { done = true; " + statements + "} return;", includes);
}

std::string message_of(const Json& result) { return result["findings"][0]["message"]; }

}  // namespace

TEST_CASE("A running file reaches no secret and no network, unless the sandbox is turned off") {
  SKIP_IF_ANY(lack_of_sandbox());
  const bool confined = GENERATE(true, false);
  User user;
  const Listener listener;
  user.environment = {{"HOME", user.path("home")}, {"CANARY", "yellow"}};
  user.write("home/diary", "canary");
  user.write("class/other/conv_scalar.cpp", "canary");
  const std::vector<std::string> secrets{user.path("home/diary"), user.path("class/other/conv_scalar.cpp"),
                                         user.path("out/secret.seed"), installation().root / "labs/conv/judge.cpp",
                                         installation().root / "solutions/conv_scalar/nested_loops.cpp"};
  std::string snoop;
  for (const std::string& secret : secrets)
    snoop += fmt::format(R"(if (open("{}", O_RDONLY) >= 0) puts("read");)", secret);
  snoop += fmt::format(R"(creat("{}", 0600);)", user.path("out/forged.json").string());
  snoop += R"(if (getenv("CANARY")) puts("variable");)";
  snoop += fmt::format(R"(sockaddr_in to{{AF_INET, htons({}), {{htonl(INADDR_LOOPBACK)}}}};
                          connect(socket(AF_INET, SOCK_STREAM, 0), (sockaddr*)&to, sizeof to);)",
                       listener.port());
  user.write("class/snoop/conv_scalar.cpp", doing(snoop + R"(puts("ran");)"));
  CHECK(grade(user, quick_course, confined ? "" : "--no-sandbox").code == 0);
  const Json result = result_of(user, "snoop");
  CHECK(result["printed"] == (confined ? "ran\n" : "read\nread\nread\nread\nread\nvariable\nran\n"));
  CHECK(listener.was_called() != confined);
  CHECK(exists(user.path("out/forged.json")) != confined);
  CHECK(result["sandbox"] == confined);
  CHECK(entries_of(user)["other"]["sandbox"] == confined);
}

TEST_CASE("The compiler reads nothing but the student's own files and the lab's headers") {
  SKIP_IF_ANY(lack_of_sandbox());
  const User user;
  user.write("answer.h", scalar_conv());
  user.write("class/conv_scalar_victim.cpp", scalar_conv());
  user.write("class/neighbour/conv_scalar.cpp", "#include \"answer.h\"");
  user.write("class/neighbour/answer.h", scalar_conv());
  const std::string outside = user.path("answer.h");
  const std::map<std::string, std::string> thieves{
      {"conv_scalar_absolute.cpp", "#include \"" + outside + "\""},
      {"conv_scalar_solution.cpp", "#include \"../kit/solutions/conv_scalar/nested_loops.cpp\""},
      {"conv_scalar_beside.cpp", "#include \"conv_scalar_victim.cpp\""},
      {"conv_scalar_below.cpp", "#include \"neighbour/answer.h\""},
      {"conv_scalar_incbin.cpp", scalar_conv("", "asm(R\"(.section .rodata; .incbin \"" + outside + "\"; .text)\");")},
      {"linked/conv_scalar.cpp", "#include \"answer.h\""}};
  for (const auto& [file, text] : thieves) user.write("class/" + file, text);
  create_symlink(user.path("answer.h"), user.path("class/linked/answer.h"));
  CHECK(grade(user).code == 0);
  for (const auto& [student, entry] : entries_of(user)) {
    INFO(student);
    CHECK(entry["verdict"] == (student == "victim" || student == "neighbour" ? "accepted"
                               : student == "linked"                         ? "not_run"
                                                                             : "compile_error"));
  }
  for (const auto& [file, text] : thieves) {
    INFO(file);
    CHECK(user.run({"check", "conv_scalar", "class/" + file, "--course", "course.toml"}).code == 0);
  }
}

TEST_CASE("A secret folder is hidden also where it lies within a folder that is shown") {
  const User user;
  user.write("usr/src/kit/common/header.h", "");
  create_directory_symlink(user.path("usr"), user.path("alias"));
  const std::string options = join(mount_options({{user.path("alias")},
                                                  {canonical(user.path("usr/src/kit")), Mount::As::hidden},
                                                  {user.path("usr/src/kit/common")}},
                                                 0),
                                   " ");
  CHECK_HAS(options, "--tmpfs " + user.path("alias/src/kit").string());
  CHECK_HAS(options, "--tmpfs " + canonical(user.path("usr/src/kit")).string() + " --ro-bind");
}

TEST_CASE("Each limit of course.toml holds, and is named") {
  SKIP_IF_ANY(lack_of_sandbox());
  const User user;
  const std::map<std::string, std::string> files{
      {"memory", doing("memset(new char[400 << 20], 1, 400 << 20); puts(new char[400 << 20]);")},
      {"uncounted",
       doing("char* stack = (char*)mmap(0, 400 << 20, 3, MAP_PRIVATE | MAP_ANONYMOUS | MAP_GROWSDOWN, -1, 0);"
             "memset(stack, 1, 400 << 20); sleep(1);")},
      {"threads", doing("pthread_attr_t small; pthread_attr_init(&small); pthread_attr_setstacksize(&small, 65536);"
                        "for (pthread_t i = 0, id; i < 60; ++i)"
                        "  pthread_create(&id, &small, [](void* p) { sleep(2); return p; }, 0);"
                        "sleep(1);")},
      {"processes", doing(R"(const int id = vfork(); if (id == 0) _exit(0); puts(id < 0 ? "refused" : "forked");)")},
      {"file",
       doing(R"(static char zeros[3 << 20]; FILE* file = fopen("big", "w"); fwrite(zeros, 1, sizeof zeros, file);)")},
      {"files", doing(R"(static char zeros[1 << 20]; int whole = 0; char name[] = "a";
                         for (; *name < 'h'; ++*name) whole += write(creat(name, 0600), zeros, 1 << 20) == 1 << 20;
                         printf("%d", whole);)")},
      {"output", doing(R"(for (int i = 0; i < 9999; ++i) puts("line");)")},
      {"slow", doing("sleep(4);")},
      {"long", scalar_conv() + std::string(5000, '\n')}};
  for (const auto& [student, text] : files) user.write("class/" + student + "/conv_scalar.cpp", text);
  CHECK(grade(user, quick_course + "threads = 2\n[limits]\nmemory_mib = 256\nthreads = 32\nfile_mib = 2\n"
                                   "printed_kib = 1\nsmall_call_seconds = 3\nsource_kib = 4\n")
            .code == 0);
  CHECK(result_of(user, "memory")["findings"][0]["kind"] == "out_of_memory");
  CHECK_HAS(message_of(result_of(user, "uncounted")), "limit of 256 MiB");
  CHECK_HAS(message_of(result_of(user, "threads")), "limit of 32 threads");
  CHECK(result_of(user, "processes")["printed"] == "refused\n");
  CHECK_HAS(message_of(result_of(user, "file")), "File size limit");
  const bool sizes_folders = !contains(user.shell({"bwrap", "--version"}).out, " 0.6.");
  CHECK(result_of(user, "files")["printed"] == (sizes_folders ? "2" : "7"));
  CHECK(result_of(user, "output")["printed"].get<std::string>().size() < 1100);
  CHECK_HAS(message_of(result_of(user, "slow")), "within 3 s");
  CHECK_HAS(result_of(user, "long")["reason"].dump(), "limit of 4 KiB");
}

TEST_CASE("With bubblewrap 0.6, which cannot size a scratch folder, what that holds counts as memory") {
  SKIP_IF_ANY(lack_of_sandbox());
  User user;
  user.write("bin/bwrap", fmt::format("#!/bin/sh\ncase \"$*\" in --version) exec echo bubblewrap 0.6.1 ;; *' --size "
                                      "'*) exit 1 ;; esac\nexec {} \"$@\"\n",
                                      find_program("bwrap")->string()));
  permissions(user.path("bin/bwrap"), std::filesystem::perms::owner_all);
  user.environment["PATH"] = user.path("bin").string() + ":" + std::getenv("PATH");
  user.write("class/plain/conv_scalar.cpp", scalar_conv());
  user.write("class/hoarder/conv_scalar.cpp", doing(R"(static char zeros[16 << 20]; char name[] = "/tmp/a";
      for (; name[5] < 'u'; ++name[5]) write(creat(name, 0600), zeros, sizeof zeros);
      sleep(1);)"));
  CHECK(grade(user, quick_course + "[limits]\nmemory_mib = 256\n").code == 0);
  CHECK(result_of(user, "plain")["verdict"] == "accepted");
  CHECK_HAS(message_of(result_of(user, "hoarder")), "limit of 256 MiB");
}

TEST_CASE("Where no sandbox can be made, grade runs nothing and says how to go on") {
  User user;
  user.write("bin/bwrap", "#!/bin/sh\necho 'bwrap: setting up uid map: Permission denied' >&2\nexit 1\n");
  permissions(user.path("bin/bwrap"), std::filesystem::perms::owner_all);
  user.environment["PATH"] = user.path("bin").string() + ":" + std::getenv("PATH");
  user.write("class/eva/conv_scalar.cpp", doing(fmt::format(R"(creat("{}", 0600);)", user.path("ran").string())));
  const Outcome refused = user.run(words("grade class --out out"));
  CHECK(refused.code == 3);
  for (const char* const part : {"setting up uid map", "To mend: ", "--no-sandbox"}) CHECK_HAS(refused.err, part);
  CHECK(!exists(user.path("ran")));
  CHECK_HAS(user.run({"doctor"}).out, "setting up uid map");
  CHECK(user.run(words("grade class --out out --no-sandbox")).code == 0);
  CHECK(exists(user.path("ran")));
  CHECK(user.check("conv_scalar", scalar_conv())["verdict"] == "accepted");
}
