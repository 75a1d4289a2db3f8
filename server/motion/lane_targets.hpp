#pragma once

// A file that runs on vector instructions includes this before Highway, which then compiles it once for each of the
// other sets. Those that are left out would only add to the build, or have vectors that no struct can hold.

#define HWY_DISABLED_TARGETS (HWY_AVX3_DL | HWY_SSSE3 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
