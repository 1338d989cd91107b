/* Makes the calls that its arguments spell out:
 *   push NAME, pop, mark NAME, sleep MILLISECONDS, kill
 *   took NAME COUNT NS    COUNT deferred ranges of exactly NS, whatever the machine's load
 *   await                 prints a line, and waits for one on stdin; at its end, for ever
 *   distinct COUNT        ranges named "name 0", "name 1", ...
 *   repeat COUNT          ranges named "step"
 *   nest DEPTH            ranges named "level", each inside the last
 *   thread WORDS...       runs the other words on this thread and on a new one
 *   exec WORDS...         runs the other words in a new image, under the same pid */
#include <nvtx3/nvToolsExt.h>
#include <nvtx3/nvToolsExtPayload.h>
#include <nvtx3/nvToolsExtSemanticsTime.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

struct span {
    int64_t begin, end;
    char name[32];
};

static void submit_ranges(const char* name, long count, long ns) {
    const nvtxSemanticsTime_t clock = {
        {sizeof clock, NVTX_SEMANTIC_ID_TIME_V1, NVTX_TIME_SEMANTIC_VERSION, NULL},
        NVTX_TIMESTAMP_TYPE_CPU_CLOCK_GETTIME_MONOTONIC,
    };
    const nvtxPayloadSchemaEntry_t entries[] = {
        {.flags = NVTX_PAYLOAD_ENTRY_FLAG_TIMESTAMP | NVTX_PAYLOAD_ENTRY_FLAG_RANGE_BEGIN,
         .type = NVTX_PAYLOAD_ENTRY_TYPE_INT64,
         .semantics = &clock.header},
        {.flags = NVTX_PAYLOAD_ENTRY_FLAG_TIMESTAMP | NVTX_PAYLOAD_ENTRY_FLAG_RANGE_END,
         .type = NVTX_PAYLOAD_ENTRY_TYPE_INT64,
         .semantics = &clock.header},
        {.flags = NVTX_PAYLOAD_ENTRY_FLAG_EVENT_MESSAGE,
         .type = NVTX_PAYLOAD_ENTRY_TYPE_CSTRING,
         .arrayOrUnionDetail = 32},
    };
    const nvtxPayloadSchemaAttr_t schema = {
        .fieldMask = NVTX_PAYLOAD_SCHEMA_ATTR_FIELD_TYPE | NVTX_PAYLOAD_SCHEMA_ATTR_FIELD_FLAGS |
                     NVTX_PAYLOAD_SCHEMA_ATTR_FIELD_ENTRIES |
                     NVTX_PAYLOAD_SCHEMA_ATTR_FIELD_NUM_ENTRIES |
                     NVTX_PAYLOAD_SCHEMA_ATTR_FIELD_STATIC_SIZE,
        .type = NVTX_PAYLOAD_SCHEMA_TYPE_STATIC,
        .flags = NVTX_PAYLOAD_SCHEMA_FLAG_RANGE_STARTEND,
        .entries = entries,
        .numEntries = 3,
        .payloadStaticSize = sizeof(struct span),
    };
    struct span span;
    const nvtxPayloadData_t data = {nvtxPayloadSchemaRegister(NULL, &schema), sizeof span, &span};
    snprintf(span.name, sizeof span.name, "%s", name);
    while (count--) {
        struct timespec now;
        clock_gettime(CLOCK_MONOTONIC, &now);
        span.begin = now.tv_sec * 1000000000 + now.tv_nsec;
        span.end = span.begin + ns;
        nvtxEventSubmit(NULL, &data, 1);
    }
}

static void push_distinct(long count) {
    for (long number = 0; number < count; ++number) {
        char name[32];
        snprintf(name, sizeof name, "name %ld", number);
        nvtxRangePushA(name);
        nvtxRangePop();
    }
}

static void nest(long depth) {
    for (long level = 0; level < depth; ++level)
        nvtxRangePushA("level");
    for (long level = 0; level < depth; ++level)
        nvtxRangePop();
}

static void* run(void* script) {
    for (char** word = script; *word; ++word) {
        if (!strcmp(*word, "push")) {
            nvtxRangePushA(*++word);
        } else if (!strcmp(*word, "pop")) {
            nvtxRangePop();
        } else if (!strcmp(*word, "mark")) {
            nvtxMarkA(*++word);
        } else if (!strcmp(*word, "sleep")) {
            usleep(1000 * atoi(*++word));
        } else if (!strcmp(*word, "kill")) {
            raise(SIGKILL);
        } else if (!strcmp(*word, "await")) {
            char line;
            if (write(1, "\n", 1) != 1 || read(0, &line, 1) != 1)
                pause();
        } else if (!strcmp(*word, "took")) {
            submit_ranges(word[1], atol(word[2]), atol(word[3]));
            word += 3;
        } else if (!strcmp(*word, "distinct")) {
            push_distinct(atol(*++word));
        } else if (!strcmp(*word, "repeat")) {
            for (long left = atol(*++word); left > 0; --left) {
                nvtxRangePushA("step");
                nvtxRangePop();
            }
        } else if (!strcmp(*word, "nest")) {
            nest(atol(*++word));
        } else if (!strcmp(*word, "thread")) {
            pthread_t thread;
            pthread_create(&thread, NULL, run, word + 1);
            run(word + 1);
            pthread_join(thread, NULL);
            break;
        } else if (!strcmp(*word, "exec")) {
            execv("/proc/self/exe", word);
        } else {
            abort();
        }
    }
    return NULL;
}

int main(int argc, char** argv) {
    (void)argc;
    run(argv + 1);
    return 0;
}
