// Ranges through the NVTX helper headers that rmm and CCCL ship.
#include <nvtx3/nvtx3.hpp>

#include <cuda/__nvtx/nvtx.h>
#include <nv/target>
#include <rmm/detail/nvtx/ranges.hpp>

static void reduce() { _CCCL_NVTX_RANGE_SCOPE("cub::DeviceReduce::Sum"); }

static void allocate() {
    RMM_FUNC_RANGE();
    rmm::scoped_range growing{"grow pool"};
    reduce();
}

int main() {
    allocate();
    allocate();
}
