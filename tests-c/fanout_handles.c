/* A program makes handles, and a library with an NVTX of its own (-DLIBRARY) uses them. */

#include <nvtx3/nvToolsExt.h>

nvtxDomainHandle_t use_in_library(nvtxDomainHandle_t domain, nvtxStringHandle_t text);

/* It forgets version and size, as some programs do. */
static void mark(nvtxDomainHandle_t domain, nvtxStringHandle_t text) {
    nvtxEventAttributes_t event = {.messageType = NVTX_MESSAGE_TYPE_REGISTERED};
    event.message.registered = text;
    nvtxDomainMarkEx(domain, &event);
}

#ifdef LIBRARY
nvtxDomainHandle_t use_in_library(nvtxDomainHandle_t domain, nvtxStringHandle_t text) {
    mark(domain, text);
    return nvtxDomainCreateA("library");
}
#else
int main(void) {
    nvtxDomainHandle_t domain = nvtxDomainCreateA("program");
    nvtxStringHandle_t text = nvtxDomainRegisterStringA(domain, "text");
    mark(domain, text);
    nvtxDomainDestroy(use_in_library(domain, text));
    return 0;
}
#endif
