#include <nvtx3/nvToolsExt.h>

int main(void) {
    nvtxRangePushA("step");
    return nvtxRangePop();
}
