/* Structs of an older, smaller size, and of a later, larger one. Each ends at an inaccessible page,
 * so a read past its stated size is a crash. Built with -DTOOL, this is a tool that heeds sizes. */
#include <assert.h>
#include <nvtx3/nvToolsExtCounters.h>
#include <nvtx3/nvToolsExtSemanticsScope.h>
#include <stddef.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#ifdef TOOL

#define SHOW(pointer, size, field)                                                                 \
    if ((size_t)((const char*)(&(pointer)->field + 1) - (const char*)(pointer)) <= (size))         \
    printf(" " #field "=%lld", (long long)(pointer)->field)

static uint64_t register_scope(nvtxDomainHandle_t domain, const nvtxScopeAttr_t* scope) {
    (void)domain;
    printf("%d: scope of %zu", TOOL, scope->structSize);
    SHOW(scope, scope->structSize, parentScope);
    if (scope->structSize > sizeof *scope)
        printf(" later=%lld", *(const long long*)(scope + 1));
    puts("");
    return NVTX_SCOPE_ID_DYNAMIC_START + TOOL;
}

static uint64_t register_counter(nvtxDomainHandle_t domain, const nvtxCounterAttr_t* counter) {
    (void)domain;
    printf("%d: counter of %zu", TOOL, counter->structSize);
    SHOW(counter, counter->structSize, scopeId);
    SHOW(counter, counter->structSize, counterId);
    if (counter->structSize > offsetof(nvtxCounterAttr_t, semantics)) {
        const nvtxSemanticsScope_t* link = (const nvtxSemanticsScope_t*)counter->semantics;
        SHOW(link, link->header.structSize, scopeId);
    }
    puts("");
    return NVTX_COUNTER_ID_DYNAMIC_START + TOOL;
}

int InitializeInjectionNvtx2(NvtxGetExportTableFunc_t tables) { return tables != NULL; }

int InitializeInjectionNvtxExtension(nvtxExtModuleInfo_t* info) {
    intptr_t* slots = info->segments->functionSlots;
    if (info->moduleId == NVTX_EXT_PAYLOAD_MODULEID)
        slots[NVTX3EXT_CBID_nvtxScopeRegister] = (intptr_t)register_scope;
    if (info->moduleId == NVTX_EXT_COUNTERS_MODULEID)
        slots[NVTX3EXT_CBID_nvtxCounterRegister] = (intptr_t)register_counter;
    return 1;
}

#else

static void* before_guard_page(const void* bytes, size_t size) {
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    char* pages = mmap(NULL, 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert(!mprotect(pages, page, PROT_READ | PROT_WRITE));
    return memcpy(pages + page - size, bytes, size);
}

int main(void) {
    const nvtxScopeAttr_t root = {sizeof root, "root", NVTX_SCOPE_ROOT, 0};
    const uint64_t parent = nvtxScopeRegister(NULL, &root);
    for (size_t size = 8; size <= sizeof root + 8; size += 8) {
        const struct {
            nvtxScopeAttr_t known;
            int64_t later;
        } scope = {{size, "child", parent, 0}, 77};
        nvtxScopeRegister(NULL, before_guard_page(&scope, size));
    }
    for (size_t size = 8; size <= sizeof(nvtxCounterAttr_t); size += 8) {
        const uint32_t link_size = size == sizeof(nvtxCounterAttr_t) ? 24 : 16;
        const nvtxSemanticsScope_t link = {{link_size, NVTX_SEMANTIC_ID_SCOPE_V1, 1, NULL}, parent};
        const nvtxCounterAttr_t counter = {
            size,   NVTX_PAYLOAD_ENTRY_TYPE_INT64,       "counter", NULL,
            parent, before_guard_page(&link, link_size), 0};
        nvtxCounterRegister(NULL, before_guard_page(&counter, size));
    }
    return 0;
}

#endif
