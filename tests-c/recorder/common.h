/* What the recorder's test programs share. Each runs the scenario named by its first argument. */
#define _GNU_SOURCE
#include <assert.h>
#include <nvtx3/nvToolsExt.h>
#include <nvtx3/nvToolsExtPayload.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define SCENARIO(name)                                                                             \
    if (argc > 1 && !strcmp(argv[1], #name))                                                       \
    return name(), 0

static inline nvtxEventAttributes_t* named(const char* name) {
    static __thread nvtxEventAttributes_t attributes;
    memset(&attributes, 0, sizeof attributes);
    attributes.version = NVTX_VERSION;
    attributes.size = NVTX_EVENT_ATTRIB_STRUCT_SIZE;
    attributes.messageType = NVTX_MESSAGE_TYPE_ASCII;
    attributes.message.ascii = name;
    return &attributes;
}

static inline nvtxEventAttributes_t* registered(nvtxStringHandle_t name) {
    nvtxEventAttributes_t* attributes = named(NULL);
    attributes->messageType = NVTX_MESSAGE_TYPE_REGISTERED;
    attributes->message.registered = name;
    return attributes;
}

static inline void ranges(const char* name, long count) {
    while (count--) {
        nvtxRangePushA(name);
        nvtxRangePop();
    }
}

static inline void on_thread(void* (*work)(void*), void* argument) {
    pthread_t thread;
    assert(!pthread_create(&thread, NULL, work, argument));
    pthread_join(thread, NULL);
}

static inline long now_ns(clockid_t clock) {
    struct timespec time;
    clock_gettime(clock, &time);
    return time.tv_sec * 1000000000 + time.tv_nsec;
}
