#include <nvToolsExt.h>

int main(void) {
    nvtxRangePushA("step");
    return nvtxRangePop();
}
