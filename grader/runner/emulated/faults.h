// How the emulator reports what it finds.
#pragma once
#include <string>
#include <string_view>

#include "grader/protocol/protocol.h"
#include "grader/runner/emulated/execution.h"

namespace emu {

using warplab::Fault;
using warplab::Kind;

// The running code's call stack. In a kernel, the remark is `action` and the thread's name.
warplab::Site this_site(const std::string& action = "");
warplab::Site site_of(CodeAddress address, const std::string& remark);

// The run goes on. A fault is held until its block ends, and only the first at each pair of lines is kept.
void hold(const Fault& fault);
// Whether a fault of this kind at these addresses would be news. Each is news once.
bool is_news(Kind kind, CodeAddress first, CodeAddress second = 0);
void send_held();
void drop_held();

[[noreturn]] void fail(Kind kind, const std::string& message, std::string_view hint = "",
                       const std::string& action = "");
[[noreturn]] void fail(const Fault& fault);

// What `check --debug` wants the debugger to stop at.
extern warplab::Trap trap;

}  // namespace emu
