/* The calls of nvToolsExt.h. */
#include "attributes.h"
#include "harness.h"

#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

static nvtxDomainHandle_t domain;
static nvtxStringHandle_t registered_name;

void prepare(void) {
    domain = nvtxDomainCreateA("bench");
    registered_name = nvtxDomainRegisterStringA(domain, "registered name");
}

WORKLOAD(empty) { WORK(); }

WORKLOAD(push) {
    nvtxRangePushA(name);
    WORK();
    nvtxRangePop();
}

WORKLOAD(push_attributes) {
    nvtxEventAttributes_t attributes = NAMED(name);
    attributes.colorType = NVTX_COLOR_ARGB;
    attributes.color = 0xff76b900;
    attributes.category = 3;
    nvtxRangePushEx(&attributes);
    WORK();
    nvtxRangePop();
}

WORKLOAD(push_registered) {
    nvtxEventAttributes_t attributes = NAMED(NULL);
    attributes.messageType = NVTX_MESSAGE_TYPE_REGISTERED;
    attributes.message.registered = registered_name;
    nvtxDomainRangePushEx(domain, &attributes);
    WORK();
    nvtxDomainRangePop(domain);
}

WORKLOAD(push_wide) {
    nvtxRangePushW(L"a wide name");
    WORK();
    nvtxRangePop();
}

WORKLOAD(start) {
    const nvtxRangeId_t range = nvtxRangeStartA(name);
    WORK();
    nvtxRangeEnd(range);
}

WORKLOAD(mark) { nvtxMarkA(name); }

WORKLOAD(nested) {
    for (size_t level = 0; level < job_depth; ++level)
        nvtxRangePushA(name);
    for (size_t level = 0; level < job_depth; ++level)
        nvtxRangePop();
}

WORKLOAD(push_or_pop) {
    static int is_open;
    if ((is_open ^= 1))
        nvtxRangePushA(name);
    else
        nvtxRangePop();
}

static void* one_range(void* name) {
    push(name);
    return NULL;
}

WORKLOAD(in_new_thread) {
    pthread_t thread;
    require(!pthread_create(&thread, NULL, one_range, (void*)name), "a thread");
    pthread_join(thread, NULL);
}

WORKLOAD(in_forked_child) {
    const pid_t child = fork();
    if (child == 0) {
        push(name);
        _exit(0);
    }
    require(waitpid(child, NULL, 0) > 0, "a child");
}
