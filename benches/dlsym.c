/* A program that looks NVTX up at run time, in the library that LIBRARY names. */
#include "harness.h"

#include <dlfcn.h>

static int (*range_push)(const char*);
static int (*range_pop)(void);

void prepare(void) {
    void* library = dlopen(LIBRARY, RTLD_LAZY);
    require(library != NULL, LIBRARY);
    range_push = dlsym(library, "nvtxRangePushA");
    range_pop = dlsym(library, "nvtxRangePop");
}

WORKLOAD(push) {
    range_push(name);
    WORK();
    range_pop();
}
