#include <nvtxide/control.h>

int main() {
    nvtxide::pause();
    nvtxMarkA("before");
    {
        nvtxide::scoped_recording recording;
        nvtxMarkA("during");
    }
    nvtxMarkA("after");
}
