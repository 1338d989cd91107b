/* The member of libnvtxide.a that `--undefined=nvtxideArchive` asks for. Windows has no weak
 * references by which the inline functions could find the library, so this tells them. */
#include <nvtx3/nvToolsExt.h>

const void* nvtxideResolve(unsigned group, const nvtxideClient* client);

const char nvtxideArchive = 1;

static int bindHeaders(void) {
    nvtxideLoader.library = nvtxideResolve;
    return 0;
}

/* The C library runs this section before any constructor. */
__attribute__((section(".CRT$XIU"), used)) static int (*const initialiser)(void) = bindHeaders;
