/* A tool that takes its time, and calls NVTX while it loads and initialises.
 * AWKWARD=thread also waits for a thread that does; AWKWARD=fork lets the program fork meanwhile.
 */

#define NVTX_NO_IMPL
#include <errno.h>
#include <nvtx3/nvToolsExt.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* In the program. */
int call_nvtx(void);
void on_tool_initialising(void);

static int is_ready;

static int pop(void) { return is_ready ? 1 : 0; }

static void* call_from_thread(void* unused) {
    printf("thread %d\n", call_nvtx());
    return unused;
}

__attribute__((constructor)) static void load(void) { printf("loading %d\n", call_nvtx()); }

int InitializeInjectionNvtx2(NvtxGetExportTableFunc_t get_export_table) {
    const NvtxExportTableCallbacks* callbacks = get_export_table(NVTX_ETID_CALLBACKS);
    const char* mode = getenv("AWKWARD");
    NvtxFunctionTable table;
    printf("empty %d\n", call_nvtx());
    callbacks->GetModuleFunctionTable(NVTX_CB_MODULE_CORE, &table, NULL);
    *table[NVTX_CBID_CORE_RangePop] = (NvtxFunctionPointer)pop;
    printf("filled %d\n", call_nvtx());

    if (strcmp(mode, "thread") == 0) {
        pthread_t thread;
        pthread_create(&thread, NULL, call_from_thread, NULL);
        pthread_join(thread, NULL);
    }
    if (strcmp(mode, "fork") == 0)
        on_tool_initialising();
    usleep(50000);
    is_ready = 1;
    errno = EIO;
    return 1;
}
