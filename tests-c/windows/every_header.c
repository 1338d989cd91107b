/* The C headers that need neither CUDA nor OpenCL. */
#include <nvToolsExt.h>
#include <nvToolsExtSync.h>
#include <nvtx3/nvToolsExtCounters.h>
#include <nvtx3/nvToolsExtMem.h>
#include <nvtx3/nvToolsExtPayloadHelper.h>
#include <nvtxide/control.h>
#include <nvtxw3/nvtxw3_helpers.h>
#include <nvtxw3/nvtxw3_loader.h>

int main(void) { return nvtxRangePushW(L"step"); }
