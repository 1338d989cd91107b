/* Coloured ranges as hypre makes them. */

#include "nvToolsExt.h"
#include "nvToolsExtCudaRt.h"

static void push(const char* name, uint32_t colour) {
    nvtxEventAttributes_t event = {0};
    event.version = NVTX_VERSION;
    event.size = NVTX_EVENT_ATTRIB_STRUCT_SIZE;
    event.colorType = NVTX_COLOR_ARGB;
    event.color = colour;
    event.messageType = NVTX_MESSAGE_TYPE_ASCII;
    event.message.ascii = name;
    nvtxDomainRangePushEx(NULL, &event);
}

int main(void) {
    nvtxNameCudaStreamA((cudaStream_t)1, "compute");
    push("solve", 0x00ff0000);
    push("relax", 0x000000ff);
    nvtxRangePop();
    nvtxRangePop();
    return 0;
}
