#include <nvtx3/nvtx3.hpp>

extern "C" void step() { nvtx3::scoped_range range{"step"}; }
