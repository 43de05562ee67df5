#pragma once

namespace warplab {

// The clock speed of the core that this runs on.
double measure_gigahertz();

}  // namespace warplab
