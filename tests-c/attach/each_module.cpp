#include <nvtx3/nvToolsExtCounters.h>
#include <nvtx3/nvToolsExtMem.h>

int main() {
    for (int round = 0; round < 2; round++) {
        printf("counters\n");
        nvtxCounterSampleInt64(nullptr, 1, 2);
        printf("enabled %d\n", nvtxDomainIsEnabled(nullptr));
        nvtxMemHeapReset(nullptr, nullptr);
        printf("depth %d\n", nvtxRangePushA("unhandled"));
    }
}
