/* Events that come with their own times. Ranges begin near the mark "zero". */
#include "schemas.h"
#include <sys/wait.h>

#define MS 1000000ll
#define TOOL NVTX_TIMESTAMP_TYPE_TOOL_PROVIDED
#define ON(clock)                                                                                  \
    .semantics = &(nvtxSemanticsTime_t){{sizeof(nvtxSemanticsTime_t), NVTX_SEMANTIC_ID_TIME_V1,    \
                                         NVTX_TIME_SEMANTIC_VERSION, 0},                           \
                                        clock}                                                     \
                      .header
#define TIME(role, ...) ENTRY(FLAG(TIMESTAMP) | FLAG(role), TYPE(INT64), #role, __VA_ARGS__)
#define NAME ENTRY(FLAG(EVENT_MESSAGE), TYPE(CSTRING), "name", LENGTH(16))
#define RANGES(flag, ...)                                                                          \
    FLAGGED(STATIC, flag, TIME(RANGE_BEGIN, __VA_ARGS__), TIME(RANGE_END, __VA_ARGS__), NAME)

typedef struct {
    int64_t begin, end;
    char name[16];
} Range;
typedef struct {
    int64_t time;
    uint64_t id;
    char name[16];
} Half;

static int64_t zero, wall, steady;

static void submit(uint64_t clock, Range range) {
    nvtxEventSubmit(domain, DATA(RANGES(RANGE_STARTEND, ON(clock)), range));
}

static uint64_t time_domain(uint64_t scope, uint64_t type, int64_t ticks_per_second) {
    return nvtxTimeDomainRegister(domain,
                                  &(nvtxTimeDomainAttr_t){scope, type, 0, 0, ticks_per_second, 0});
}

/* Each range lasts 100 ms. */
static void clocks(void) {
    submit(NVTX_TIMESTAMP_TYPE_CPP_HIGH_RESOLUTION_CLOCK,
           (Range){wall, wall + 100 * MS, "high_res"});

    /* It runs at half the speed after its second sync point. */
    uint64_t late = time_domain(0, 0, 0);
    submit(late, (Range){0, 75, "late_sync"});
    nvtxTimeSyncPoint(domain, late, TOOL, 100, zero + 150 * MS);
    nvtxTimeSyncPoint(domain, late, TOOL, 0, zero);
    nvtxTimeSyncPoint(domain, TOOL, late, zero + 50 * MS, 50);

    uint64_t nic = scope("nic", NVTX_SCOPE_ROOT);
    time_domain(nic, NVTX_TIMESTAMP_TYPE_CPU_CLOCK_GETTIME_REALTIME, 1000 * MS);
    Range by_scope = {wall, wall + 100 * MS, "by_scope"};
    nvtxEventBatchSubmit(
        domain, &(nvtxEventBatch_t){
                    .eventSchemaId = RANGES(RANGE_STARTEND, ), sizeof by_scope, &by_scope, nic});

    submit(time_domain(0, NVTX_TIMESTAMP_TYPE_CPP_STEADY_CLOCK, MS),
           (Range){steady / 1000, steady / 1000 + 100000, "microseconds"});
}

static void unknown_clock(void) { submit(time_domain(0, 0, 0), (Range){5, 900, "unknown"}); }

static void backwards(void) {
    Range ranges[] = {{zero + 500, zero + 400, "copy"}, {zero + 600, zero + 700, "copy"}};
    nvtxEventSubmit(domain, DATA(RANGES(RANGE_STARTEND, ), ranges[0]));
    nvtxEventSubmit(domain, DATA(RANGES(RANGE_PUSHPOP, ), ranges[0]));
    nvtxEventSubmit(domain, DATA(RANGES(RANGE_PUSHPOP, ), ranges[1]));
}

/* The marks come first, on the thread itself and on a track. */
static void marks(void) {
    uint64_t mark = FLAGGED(STATIC, MARK, TIME(MARK, ), ENTRY(0, TYPE(RANGE_ID), "id", ), NAME);
    uint64_t gpu = scope("gpu", NVTX_SCOPE_ROOT), range = RANGES(RANGE_PUSHPOP, );
    Half points[] = {{zero + 30, 0, "in inner"},
                     {zero + 5, 0, "before"},
                     {zero + 60, 0, "in outer"},
                     {zero + 200, 0, "after"}};
    Range ranges[] = {{zero + 20, zero + 50, "inner"}, {zero + 10, zero + 100, "outer"}};
    for (int index = 0; index < 4; index++)
        nvtxEventSubmit(domain, DATA(mark, points[index]));
    nvtxEventBatchSubmit(domain,
                         &(nvtxEventBatch_t){.eventSchemaId = mark, sizeof points, points, gpu});
    for (int index = 0; index < 2; index++)
        nvtxEventSubmit(domain, DATA(range, ranges[index]));
    nvtxEventBatchSubmit(domain,
                         &(nvtxEventBatch_t){.eventSchemaId = range, sizeof ranges, ranges, gpu});
}

static void nesting(void) {
    uint64_t gpu = scope("stream 7", scope("gpu", NVTX_SCOPE_ROOT));
    Range ranges[] = {{zero + 10, zero + 90, "inner"},
                      {zero + 1, zero + 101, "outer"},
                      {zero + 101, zero + 111, "next"}};
    nvtxEventBatchSubmit(domain, &(nvtxEventBatch_t){.eventSchemaId = RANGES(RANGE_PUSHPOP, ),
                                                     sizeof ranges,
                                                     ranges,
                                                     gpu,
                                                     NVTX_BATCH_FLAG_UNSORTED});
}

static void halves(void) {
#define HALF(flag, role, ...)                                                                      \
    nvtxEventSubmit(                                                                               \
        domain, DATA(FLAGGED(STATIC, flag, TIME(role, ), ENTRY(0, TYPE(RANGE_ID), "id", ), NAME),  \
                     ((Half){zero + __VA_ARGS__})))
    HALF(RANGE_PUSH, RANGE_BEGIN, 10, 0, "outer");
    HALF(RANGE_PUSH, RANGE_BEGIN, 20, 0, "inner");
    HALF(RANGE_POP, RANGE_END, 50, 0, "");
    HALF(RANGE_POP, RANGE_END, 110, 0, "");
    HALF(RANGE_START, RANGE_BEGIN, 200, 1, "first");
    HALF(RANGE_START, RANGE_BEGIN, 210, 2, "second");
    HALF(RANGE_END, RANGE_END, 220, 1, "");
    HALF(RANGE_END, RANGE_END, 260, 2, "");
}

/* Each range begins when the one before ends. All pushes come first, and then all pops. */
static void touching(void) {
    uint64_t push =
        FLAGGED(STATIC, RANGE_PUSH, TIME(RANGE_BEGIN, ), ENTRY(0, TYPE(RANGE_ID), "id", ), NAME);
    uint64_t pop =
        FLAGGED(STATIC, RANGE_POP, TIME(RANGE_END, ), ENTRY(0, TYPE(RANGE_ID), "id", ), NAME);
    Half pushes[] = {{zero + 1, 0, "a"},
                     {zero + 11, 0, "b"},
                     {zero + 31, 0, "c"},
                     {zero + 70, 0, "empty"},
                     {zero + 80, 0, "d"}};
    Half pops[] = {{zero + 11, 0, ""},
                   {zero + 31, 0, ""},
                   {zero + 61, 0, ""},
                   {zero + 70, 0, ""},
                   {zero + 85, 0, ""}};
    nvtxEventBatchSubmit(domain, &(nvtxEventBatch_t){.eventSchemaId = push, sizeof pushes, pushes});
    nvtxEventBatchSubmit(domain, &(nvtxEventBatch_t){.eventSchemaId = pop, sizeof pops, pops});

    HALF(RANGE_PUSH, RANGE_BEGIN, 100, 0, "outer");
    HALF(RANGE_PUSH, RANGE_BEGIN, 110, 0, "inner");
    HALF(RANGE_POP, RANGE_END, 110, 0, "");
    HALF(RANGE_POP, RANGE_END, 120, 0, "");

    HALF(RANGE_START, RANGE_BEGIN, 200, 1, "first");
    HALF(RANGE_START, RANGE_BEGIN, 210, 1, "again");
    HALF(RANGE_END, RANGE_END, 210, 1, "");
    HALF(RANGE_END, RANGE_END, 250, 1, "");
}

/* The first two ranges last 100 ms. */
static void indirect_clocks(void) {
    nvtxTimeSyncPoint(domain, NVTX_TIMESTAMP_TYPE_NONE, TOOL, 1000, zero);
    nvtxTimeSyncPoint(domain, NVTX_TIMESTAMP_TYPE_NONE, TOOL, 2000, zero + 200 * MS);
    submit(NVTX_TIMESTAMP_TYPE_NONE, (Range){1000, 1500, "no type"});

    uint64_t device = time_domain(0, 0, 0);
    nvtxTimeSyncPoint(domain, device, NVTX_TIMESTAMP_TYPE_GPU_GLOBALTIMER, 0, 0);
    nvtxTimeSyncPoint(domain, device, NVTX_TIMESTAMP_TYPE_GPU_GLOBALTIMER, 10, 1000 * MS);
    submit(device, (Range){1, 2, "rate of another"});
    unknown_clock();
}

static void batches(void) {
    struct {
        int64_t time;
        char name[8];
    } dynamic[] = {{zero + 1, "seven.."}, {zero + 2, "again.."}};
    uint64_t inline_names =
        FLAGGED(DYNAMIC, MARK, TIME(MARK, ),
                ENTRY(FLAG(EVENT_MESSAGE) | FLAG(ARRAY_ZERO_TERMINATED), TYPE(CSTRING), "name", ));
    nvtxEventBatchSubmit(
        domain, &(nvtxEventBatch_t){.eventSchemaId = inline_names, sizeof dynamic, dynamic});

    const char names[] = "skipped\0one\0two";
    struct {
        int64_t time;
        size_t name;
    } flexible[] = {{zero + 3, 8}, {zero + 4, 12}};
    uint64_t far_names =
        FLAGGED(STATIC, MARK, TIME(MARK, ),
                ENTRY(FLAG(EVENT_MESSAGE) | FLAG(OFFSET_FROM_BASE), TYPE(CSTRING), "name", ));
    nvtxEventBatchSubmit(domain, &(nvtxEventBatch_t){.eventSchemaId = far_names,
                                                     sizeof flexible,
                                                     flexible,
                                                     .flexData = names,
                                                     .flexDataSize = 8,
                                                     .flexDataOffset = 8});
}

static void forked(void) {
    uint64_t device = time_domain(0, 0, MS), nic = scope("nic", NVTX_SCOPE_ROOT);
    nvtxTimeSyncPoint(domain, device, TOOL, 0, zero);
    if (!fork()) {
        Range range = {0, 100000, "in the child"};
        nvtxEventBatchSubmit(
            domain,
            &(nvtxEventBatch_t){
                .eventSchemaId = RANGES(RANGE_STARTEND, ON(device)), sizeof range, &range, nic});
        exit(0);
    }
    wait(NULL);
}

int main(int argc, char** argv) {
    domain = nvtxDomainCreateA("data");
    nvtxMarkA("zero");
    zero = nvtxTimestampGet(), wall = now_ns(CLOCK_REALTIME), steady = now_ns(CLOCK_MONOTONIC);
    SCENARIO(clocks);
    SCENARIO(unknown_clock);
    SCENARIO(backwards);
    SCENARIO(marks);
    SCENARIO(nesting);
    SCENARIO(halves);
    SCENARIO(touching);
    SCENARIO(indirect_clocks);
    SCENARIO(batches);
    SCENARIO(forked);
    return 2;
}
