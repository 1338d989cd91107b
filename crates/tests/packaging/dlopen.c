/* Opens each library named, or else libnvToolsExt.so, and nests one range through each. */
#include <dlfcn.h>
#include <stdio.h>

static int nest(char** names, int depth) {
    void* library = dlopen(*names, RTLD_LAZY | RTLD_LOCAL);
    if (!library)
        return fprintf(stderr, "%s\n", dlerror());
    int (*push)(const char*) = (int (*)(const char*))dlsym(library, "nvtxRangePushA");
    int (*pop)(void) = (int (*)(void))dlsym(library, "nvtxRangePop");

    return push("step") != depth || (names[1] && nest(names + 1, depth + 1)) || pop() != depth;
}

int main(int argc, char** argv) {
    char* usual[] = {"libnvToolsExt.so", NULL};
    return nest(argc > 1 ? argv + 1 : usual, 0) != 0;
}
