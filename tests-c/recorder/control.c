/* Choosing what is recorded. */
#include "common.h"
#include <nvtxide/control.h>

static char** arguments;

static void domains(void) {
    const char* names[] = {NULL, "a", "b"};
    for (int index = 0; index < 3; index++) {
        nvtxDomainHandle_t domain = index ? nvtxDomainCreateA(names[index]) : NULL;
        printf("%d", nvtxDomainIsEnabled(domain));
        assert(nvtxDomainRangePushEx(domain, named("pushed")) == 0);
        nvtxRangeEnd(nvtxDomainRangeStartEx(domain, named("started")));
        assert(nvtxDomainRangePop(domain) == 0);
    }
}

static void pauses(void) {
    nvtxStringHandle_t name;
    nvtxRangeId_t id;
    nvtxRangePushA("around");
    nvtxRangePushA("into the pause");
    nvtxidePause();
    nvtxRangePop();
    name = nvtxDomainRegisterStringA(NULL, "registered while paused");
    ranges("unseen", 3);
    nvtxRangePushA("out of the pause");
    id = nvtxRangeStartA("out of the pause");
    nvtxideResume();
    nvtxRangePushEx(registered(name));
    nvtxRangePop();
    nvtxRangeEnd(id);
    nvtxRangePop();
    nvtxRangePop();
}

/* The second argument is the nvtxide command. */
static void commanded(void) {
    setenv("NVTXIDE", arguments[2], 1);
    nvtxMarkA("before");
    assert(nvtxDomainIsEnabled(NULL));
    assert(!system("\"$NVTXIDE\" resume \"$NVTXIDE_OUTPUT\""));
    nvtxMarkA("during");
    assert(!system("\"$NVTXIDE\" pause \"$NVTXIDE_OUTPUT\""));
    nvtxMarkA("after");
}

static void* work(void* name) { return ranges(name, 1), NULL; }

static void steps(void) {
    nvtxStringHandle_t step = nvtxDomainRegisterStringA(NULL, "step");
    for (int index = 0; index < 6; index++) {
        char name[16];
        nvtxRangeId_t id = 0;
        sprintf(name, "stage %d", index);
        if (index % 3 == 0)
            id = nvtxRangeStartW(L"step");
        if (index % 3 == 1)
            nvtxRangePushA("step");
        if (index % 3 == 2)
            nvtxRangePushEx(registered(step));
        on_thread(work, name);
        id ? nvtxRangeEnd(id) : (void)nvtxRangePop();
        ranges("setup", 1);
    }
}

static void numbered(void) {
    nvtxStringHandle_t early = nvtxDomainRegisterStringA(NULL, "early");
    nvtxRangePushA("job");
    for (unsigned index = 0; index < 200000; index++) {
        nvtxEventAttributes_t* attributes = index % 2 ? registered(early) : named("spelled");
        attributes->payloadType = NVTX_PAYLOAD_TYPE_UNSIGNED_INT32;
        attributes->payload.uiValue = index;
        nvtxRangePushEx(attributes);
        nvtxRangePop();
    }
    nvtxRangePop();
}

static void recursive_steps(void) {
    for (int index = 0; index < 3; index++) {
        nvtxRangePushA("step");
        ranges("step", 2);
        nvtxMarkA(index == 1 ? "second" : "other");
        nvtxRangePop();
    }
}

static void naming_in_every_step(void) {
    for (long index = 0; index < 50000; index++) {
        nvtxResourceAttributes_t buffer = {
            3, sizeof buffer, NVTX_RESOURCE_TYPE_GENERIC_POINTER, {(void*)index}, 1, {"buffer"}};
        nvtxDomainResourceDestroy(nvtxDomainResourceCreate(NULL, &buffer));
        nvtxNameCategoryA(1, "category");
        nvtxNameOsThreadA(gettid(), index == 49998 ? "briefly" : "main");
        ranges("step", 1);
    }
}

static void step_ended_twice(void) {
    nvtxRangeId_t first = nvtxRangeStartA("step"), second = nvtxRangeStartA("step");
    nvtxRangeEnd(first);
    nvtxRangeEnd(first);
    nvtxMarkA("inside");
    nvtxRangeEnd(second);
    nvtxMarkA("outside");
}

int main(int argc, char** argv) {
    arguments = argv;
    SCENARIO(domains);
    SCENARIO(pauses);
    SCENARIO(commanded);
    SCENARIO(steps);
    SCENARIO(recursive_steps);
    SCENARIO(naming_in_every_step);
    SCENARIO(step_ended_twice);
    SCENARIO(numbered);
    return 2;
}
