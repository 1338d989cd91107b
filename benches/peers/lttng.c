/* LTTng-UST: a range is two tracepoints. */
#define LTTNG_UST_TRACEPOINT_CREATE_PROBES
#define LTTNG_UST_TRACEPOINT_DEFINE
#include "lttng_events.h"

#include "../harness.h"

WORKLOAD(push) {
    lttng_ust_tracepoint(nvtxide_bench, push, name);
    WORK();
    lttng_ust_tracepoint(nvtxide_bench, pop);
}
