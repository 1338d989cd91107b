#include <nvtx3/nvtx3.hpp>

__global__ void kernel() {}

int main() { nvtx3::scoped_range range{"step"}; }
