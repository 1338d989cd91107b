#include <nvtx3/nvToolsExt.h>

/* A function that returned the struct would add a slow copy to what is timed. */
#define NAMED(name)                                                                                \
    {                                                                                              \
        .version = NVTX_VERSION, .size = NVTX_EVENT_ATTRIB_STRUCT_SIZE,                            \
        .messageType = NVTX_MESSAGE_TYPE_ASCII, .message.ascii = name                              \
    }
