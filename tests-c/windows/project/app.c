#include <nvToolsExt.h>

int main(void) {
    nvtxRangePushA("step");
    nvtxRangePop();
    return 0;
}
