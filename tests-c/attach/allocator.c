/* An annotated malloc makes the first call. It says whether NVTX called it back. */

#include <nvtx3/nvToolsExtMem.h>

void* __libc_malloc(size_t size);

static int depth, deepest;

void* malloc(size_t size) {
    nvtxMemVirtualRangeDesc_t range = {size, __libc_malloc(size)};
    nvtxMemRegionHandle_t handle;
    nvtxMemRegionsRegisterBatch_t batch = {.extCompatID = NVTX_EXT_COMPATID_MEM,
                                           .structSize = sizeof batch,
                                           .regionType = NVTX_MEM_TYPE_VIRTUAL_ADDRESS,
                                           .regionCount = 1,
                                           .regionDescElementSize = sizeof range,
                                           .regionDescElements = &range,
                                           .regionHandleElementsOut = &handle};
    deepest = ++depth > deepest ? depth : deepest;
    nvtxRangeEnd(nvtxRangeStartA("malloc"));
    nvtxMemRegionsRegister(NULL, &batch);
    depth--;
    return (void*)range.ptr;
}

/* The first call, and then one with every tool attached. */
int main(void) {
    int depths[2];
    for (int call = 0; call < 2; call++) {
        deepest = 0;
        free(malloc(8));
        depths[call] = deepest;
    }
    printf("first %s, then %s\n", depths[0] > 1 ? "nested" : "alone",
           depths[1] > 1 ? "nested" : "alone");
    return 0;
}
