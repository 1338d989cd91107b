#if __has_include(<nvToolsExt.h>)
#include <nvToolsExt.h>
#else
#include <nvtx3/nvToolsExt.h>
#endif

void plugin_work(void) { nvtxMarkA("plugin"); }
