/* The shortest annotated process. */
#include <nvtx3/nvToolsExt.h>

int main(void) {
    nvtxRangePushA("main");
    nvtxRangePop();
    return 0;
}
