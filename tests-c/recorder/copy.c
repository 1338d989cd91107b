/* Built as a program and as libraries, each with its own NVTX. The program enters them all. */
#include <dlfcn.h>
#include <nvtx3/nvToolsExt.h>

void enter(void) { nvtxRangePushA("copy"); }

int main(int argc, char** argv) {
    enter();
    for (int index = 1; index < argc; index++) {
        ((void (*)(void))dlsym(dlopen(argv[index], RTLD_NOW), "enter"))();
    }
    return 0;
}
