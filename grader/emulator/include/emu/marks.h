// A huge alignment marks what lives on the device. It shows in the object file, works in templates, and leaves a gap
// after each variable, into which an overrun falls. Where two marks meet, the larger wins.
#pragma once

#define EMU_DEVICE_MARK (1 << 16)
#define EMU_CONSTANT_MARK (1 << 17)
#define EMU_SHARED_MARK (1 << 18)
#define EMU_MANAGED_MARK (1 << 19)

// What such a function does is blamed on the line that calls it.
#define EMU_INLINE inline __attribute__((always_inline, artificial))
