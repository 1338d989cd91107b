/* Loads a backend of NVTXW, and says how that went. Built with -DBACKEND, it is such a backend. */
#include <nvtxw3/nvtxw3_helpers.h>
#include <stdio.h>

#ifdef BACKEND

nvtxwResultCode_t nvtxwGetInterface(nvtxwInterfaceVersion_t version, const void** table) {
    static nvtxwInterface_t none;
    printf("%s: ", BACKEND);
    *table = &none;
    return version == NVTXW_INTERFACE_VERSION ? RESULT : NVTXW_RESULT_FAILED;
}

void nvtxwFinalize(void) { printf("finalized, "); }

#else

int main(int argc, char** argv) {
    const nvtxwInterface_t* table;
    nvtxwModuleHandle_t module;
    char words[400], few[4];
    const nvtxwResultCode_t result = nvtxwLoadInterface(argc > 1 ? argv[1] : NULL, &table, &module);
    const size_t length = nvtxwGetError(result, words, sizeof words);
    nvtxwUnload(module);
    printf("%d %s\n", (int)result, words);
    return length != strlen(words) || nvtxwGetError(result, few, sizeof few) != 3 ||
           !table != (result != NVTXW_RESULT_SUCCESS);
}

#endif
