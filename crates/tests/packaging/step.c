#include <nvtx3/nvToolsExt.h>

void step(void) {
    nvtxRangePushA("step");
    nvtxRangePop();
}
