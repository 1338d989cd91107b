/* An ordinary NVTX program. It builds unchanged with NVIDIA's headers or with nvtxide. */

#include <nvtx3/nvToolsExt.h>
#include <unistd.h>

static void stage(const char* name, unsigned microseconds) {
    nvtxRangePushA(name);
    usleep(microseconds);
    nvtxRangePop();
}

int main(void) {
    nvtxRangePushA("train");
    stage("load data", 3000);
    for (int step = 0; step < 2; step++) {
        nvtxRangePushA("step");
        stage("forward", 1000);
        stage("backward", 2000);
        nvtxRangePop();
    }
    nvtxMarkA("checkpoint");
    nvtxRangePop();
    return 0;
}
