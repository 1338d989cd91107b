/* Makes its first call at the moment that FIRST names, and one at each later moment. */

#include <nvtx3/nvToolsExt.h>

static void mark(const char* moment) {
    static int has_begun;
    has_begun |= strcmp(getenv("FIRST"), moment) == 0;
    if (has_begun)
        nvtxMarkA(moment);
}

static void at_exit(void) { mark("atexit"); }
__attribute__((constructor(101))) static void construct(void) { mark("constructor"); }
__attribute__((destructor(101))) static void destroy(void) { mark("destructor"); }

int main(void) { return atexit(at_exit); }
