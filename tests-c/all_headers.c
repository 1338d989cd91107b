/* Includes every C header, the NVTX 2 paths too. With -DCALL it also uses them. */

#include <nvToolsExt.h>
#include <nvtx3/nvToolsExt.h>
#include <nvtx3/nvToolsExtCounters.h>
#include <nvtx3/nvToolsExtCuda.h>
#include <nvtx3/nvToolsExtCudaRt.h>
#include <nvtx3/nvToolsExtMem.h>
#include <nvtx3/nvToolsExtMemCudaRt.h>
#include <nvtx3/nvToolsExtOpenCL.h>
#include <nvtx3/nvToolsExtPayload.h>
#include <nvtx3/nvToolsExtSemanticsCorrelation.h>
#include <nvtx3/nvToolsExtSemanticsCounters.h>
#include <nvtx3/nvToolsExtSemanticsScope.h>
#include <nvtx3/nvToolsExtSemanticsTime.h>
#include <nvtx3/nvToolsExtSync.h>
#include <nvToolsExtCuda.h>
#include <nvToolsExtCudaRt.h>
#include <nvToolsExtOpenCL.h>
#include <nvToolsExtSync.h>
#include <nvtxw3/nvtxw3_helpers.h>

#ifdef CALL
uint64_t use(nvtxEventAttributes_t* event);
uint64_t use(nvtxEventAttributes_t* event) {
    event->size = NVTX_EVENT_ATTRIB_STRUCT_SIZE;
    nvtxPayloadMark(NVTX_NULLPTR, event, NVTX_TYPE_PAYLOAD_SCHEMA_RAW, "raw", 3);
    nvtxMemHeapReset(NVTX_NULLPTR, NVTX_MEM_HEAP_HANDLE_NO_TOOL);
    nvtxCounterSampleInt64(NVTX_NULLPTR, NVTX_COUNTER_ID_DYNAMIC_START, nvtxRangePush("range"));
    return nvtxRangeStartEx(event);
}
#endif
