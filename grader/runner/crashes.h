#pragma once

namespace warplab {

// From now on, a crash, an uncaught exception or a call of exit is reported to the judge with its call stack.
void report_crashes();

}  // namespace warplab
