#include <nvtx3/nvToolsExt.h>

void plugin_work(void);

int main(void) {
    nvtxRangePushA("host");
    plugin_work();
    nvtxRangePop();
    return 0;
}
