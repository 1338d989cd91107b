/* Traces to read, each with another shape. In all of them the outermost range is "step".
 * usage: shapes SHAPE EVENTS */
#define _GNU_SOURCE
#include <nvtx3/nvToolsExt.h>
#include <nvtx3/nvToolsExtCounters.h>

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PER_STEP = 100, RANKS = 1000, THREADS = 2000, DEPTH = 1000, COUNTERS = 50 };

static void range(const char* name) {
    nvtxRangePushA(name);
    nvtxRangePop();
}

static void steps(long events) {
    static const char* const phases[] = {"load", "forward", "backward"};
    for (long step = 0; step < events / PER_STEP; ++step) {
        nvtxRangePushA("step");
        for (int call = 1; call < PER_STEP; ++call)
            range(phases[call % 3]);
        nvtxRangePop();
    }
}

/* As `emit_nvtx(record_shapes=True)` names them: no name comes twice. */
static void pytorch(long events) {
    static const char* const operators[] = {"linear", "t",   "transpose",  "as_strided", "addmm",
                                            "relu",   "mul", "layer_norm", "softmax",    "copy_"};
    char name[128];
    long id = 0;
    for (long step = 0; step < events / PER_STEP; ++step) {
        nvtxRangePushA("step");
        for (int call = 1; call < PER_STEP; ++call, ++id) {
            snprintf(name, sizeof name,
                     "aten::%s, seq = %ld, op_id = %ld, sizes = [[64, %d], [%d, 768]]",
                     operators[call % 10], id / 3, id, 256 << call % 4, 256 << call % 4);
            nvtxRangePushA(name);
            if (call % 3 == 0)
                for (int level = 0; level < 3; ++level)
                    nvtxRangePop();
        }
        nvtxRangePop();
    }
}

static void ranks(long events) {
    for (int rank = 0; rank < RANKS; ++rank) {
        if (fork() == 0) {
            char number[16];
            snprintf(number, sizeof number, "%d", rank);
            setenv("RANK", number, 1);
            steps(events / RANKS);
            exit(0);
        }
        wait(NULL);
    }
}

static pthread_barrier_t all_alive;

static void* on_thread(void* events) {
    steps(*(const long*)events);
    pthread_barrier_wait(&all_alive);
    return NULL;
}

static void threads(long events) {
    static pthread_t started[THREADS];
    events /= THREADS;
    pthread_barrier_init(&all_alive, NULL, THREADS);
    for (int thread = 0; thread < THREADS; ++thread)
        if (pthread_create(&started[thread], NULL, on_thread, &events))
            exit(1);
    for (int thread = 0; thread < THREADS; ++thread)
        pthread_join(started[thread], NULL);
}

static void deep(long events) {
    for (long step = 0; step < events / DEPTH; ++step) {
        nvtxRangePushA("step");
        for (int level = 1; level < DEPTH; ++level)
            nvtxRangePushA(level % 2 ? "visit" : "descend");
        for (int level = 0; level < DEPTH; ++level)
            nvtxRangePop();
    }
}

static void counters(long events) {
    uint64_t ids[COUNTERS];
    for (int counter = 0; counter < COUNTERS; ++counter) {
        const char name[] = {'q', 'u', 'e', 'u', 'e', ' ', 'a' + counter / 26, 'a' + counter % 26,
                             0};
        const nvtxCounterAttr_t attributes = {.structSize = sizeof attributes,
                                              .schemaId = NVTX_PAYLOAD_ENTRY_TYPE_INT64,
                                              .name = name};
        ids[counter] = nvtxCounterRegister(NULL, &attributes);
    }
    nvtxRangePushA("step");
    for (long sample = 1; sample < events; ++sample)
        nvtxCounterSampleInt64(NULL, ids[sample % COUNTERS], rand() % 1000);
    nvtxRangePop();
}

int main(int count, char** arguments) {
    const struct {
        const char* name;
        void (*record)(long events);
    } shapes[] = {{"steps", steps},     {"pytorch", pytorch}, {"ranks", ranks},
                  {"threads", threads}, {"deep", deep},       {"counters", counters}};
    for (size_t index = 0; count == 3 && index < sizeof shapes / sizeof *shapes; ++index) {
        if (strcmp(arguments[1], shapes[index].name) == 0) {
            shapes[index].record(atol(arguments[2]));
            return 0;
        }
    }
    fputs("usage: shapes SHAPE EVENTS\n", stderr);
    return 2;
}
