/* A DLL that annotates from its entry point too, under the loader's lock. */
#include <nvtx3/nvToolsExt.h>
#include <windows.h>

__declspec(dllexport) void work(void) { nvtxMarkA("plugin"); }

BOOL WINAPI DllMain(HINSTANCE self, DWORD reason, void* is_exit) {
    (void)self;
    if (reason == DLL_PROCESS_ATTACH)
        nvtxMarkA("loaded");
    if (reason == DLL_PROCESS_DETACH) {
        nvtxMarkA("unloaded");
        if (is_exit)
            nvtxDomainCreateA("needs the lock");
    }
    return TRUE;
}
