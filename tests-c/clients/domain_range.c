#include <nvtx3/nvToolsExt.h>

int main(void) {
    nvtxEventAttributes_t event = {.version = NVTX_VERSION, .size = sizeof event};
    event.messageType = NVTX_MESSAGE_TYPE_ASCII;
    event.message.ascii = "work";
    nvtxInitialize(NULL);
    nvtxDomainHandle_t domain = nvtxDomainCreateA("library");
    nvtxDomainRangeEnd(domain, nvtxDomainRangeStartEx(domain, &event));
    return 0;
}
