/* With -DPLUGIN, an annotated plugin. Without, a host that has no NVTX of its own and loads the
 * plugin again and again, for threads that outlive it. */
#include "../common.h"
#include <dlfcn.h>

#ifdef PLUGIN

int64_t read_clock(void) { return now_ns(CLOCK_MONOTONIC); }

__attribute__((constructor, destructor)) static void around(void) { ranges("step", 1); }

void work(void) {
    nvtxDomainHandle_t domain = nvtxDomainCreateA("plugin");
    nvtxDomainMarkEx(domain, registered(nvtxDomainRegisterStringA(domain, "step")));
    nvtxDomainDestroy(domain);
}

#else

static void* use_plugin(void* path) {
    void* plugin = dlopen(path, RTLD_NOW);
    assert(plugin);
    ((void (*)(void))dlsym(plugin, "work"))();
    assert(!dlclose(plugin));
    return NULL;
}

int main(int argc, char** argv) {
    for (int round = 0; argc == 3 && round < atoi(argv[2]); round++)
        on_thread(use_plugin, argv[1]);
    return 0;
}

#endif
