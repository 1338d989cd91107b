// Annotated host code beside a kernel. The test lists every header in all_headers.h.
#include "all_headers.h"

struct launches {
    static constexpr char const* name{"launches"};
};
struct shape {
    int blocks;
};
NVTX3_DEFINE_SCHEMA_GET(launches, shape, "shape", NVTX_PAYLOAD_ENTRIES((blocks, TYPE_INT)))

__global__ void fill(float* values) { values[threadIdx.x] = 1; }

void launch(float* values, cudaStream_t stream) {
    NVTX3_FUNC_RANGE_IN(launches);
    shape const grid{1};
    nvtx3::payload_data const data{grid};
    nvtx3::scoped_range_in<launches> range{"fill", nvtx3::rgb{118, 185, 0}, data};
    nvtx3::unique_range started{"started", nvtx3::named_category{1, "kernels"}};
    nvtxNameCudaStreamA(stream, "main");
    fill<<<grid.blocks, 32, 0, stream>>>(values);
}
