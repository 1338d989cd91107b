/* A complete NVTX tool: it prints ranges and marks as a tree.
 *
 *   cc -shared -fPIC -I PREFIX/include tree_tool.c -o tree_tool.so
 *   NVTX_INJECTION64_PATH=./tree_tool.so ./program */

#define NVTX_NO_IMPL
#include <nvtx3/nvToolsExt.h>
#include <stdio.h>

static __thread int depth;

static int on_push(const char* name) {
    printf("%*s%s\n", 2 * depth, "", name ? name : "");
    return depth++;
}

static int on_pop(void) { return depth > 0 ? --depth : -1; }

static void on_mark(const char* name) { printf("%*s* %s\n", 2 * depth, "", name ? name : ""); }

/* Each copy of NVTX in the process calls this once. Returning 0 refuses to attach. */
NVTX_DYNAMIC_EXPORT int InitializeInjectionNvtx2(NvtxGetExportTableFunc_t get_export_table) {
    const NvtxExportTableCallbacks* callbacks = get_export_table(NVTX_ETID_CALLBACKS);
    NvtxFunctionTable core;
    unsigned size;
    if (!callbacks || !callbacks->GetModuleFunctionTable(NVTX_CB_MODULE_CORE, &core, &size) ||
        size <= NVTX_CBID_CORE_RangePop)
        return 0;
    *core[NVTX_CBID_CORE_RangePushA] = (NvtxFunctionPointer)on_push;
    *core[NVTX_CBID_CORE_RangePop] = (NvtxFunctionPointer)on_pop;
    *core[NVTX_CBID_CORE_MarkA] = (NvtxFunctionPointer)on_mark;
    return 1;
}
