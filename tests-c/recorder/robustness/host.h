/* What the demanding hosts share. Each counts the ranges that it expects in the trace. */
#include "../common.h"
#include <errno.h>
#include <nvtx3/nvToolsExtSemanticsTime.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>

/* Shared with forked children. */
static struct { long steps, unheard; } * tally;

static char** arguments;
static long rounds;

__attribute__((constructor(101))) static void begin(int argc, char** argv) {
    const int patience_seconds = 200;
    arguments = argv;
    rounds = argc > 2 ? atol(argv[2]) : 1;
    tally = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    alarm(patience_seconds);
}

__attribute__((destructor(101))) static void end(void) {
    char line[64];
    const int length = sprintf(line, "%ld %ld\n", __atomic_load_n(&tally->steps, __ATOMIC_RELAXED),
                               __atomic_load_n(&tally->unheard, __ATOMIC_RELAXED));
    assert(write(STDOUT_FILENO, line, length) == length);
}

static inline void step_with(const nvtxEventAttributes_t* attributes) {
    const int before = errno;
    errno = EDOM;
    const int depth = nvtxRangePushEx(attributes);
    assert(nvtxRangePop() == depth && errno == EDOM);
    __atomic_add_fetch(depth < 0 ? &tally->unheard : &tally->steps, 1, __ATOMIC_RELAXED);
    errno = before;
}

static inline void step_named(int type, nvtxMessageValue_t name) {
    nvtxEventAttributes_t attributes = {.size = sizeof attributes, .messageType = type};
    attributes.message = name;
    step_with(&attributes);
}

static inline void step(void) {
    step_named(NVTX_MESSAGE_TYPE_ASCII, (nvtxMessageValue_t){.ascii = "step"});
}

static inline void step_as(nvtxStringHandle_t name) {
    step_named(NVTX_MESSAGE_TYPE_REGISTERED, (nvtxMessageValue_t){.registered = name});
}

static inline void* steps(void* count) {
    for (long left = (long)count; left--;)
        step();
    return NULL;
}

/* Registers a name that is new to the process. Safe in a signal handler. */
static inline nvtxStringHandle_t new_name(void) {
    static unsigned count;
    char name[] = "step 00000000";
    unsigned number = __atomic_add_fetch(&count, 1, __ATOMIC_RELAXED);
    for (char* digit = name + 5; *digit; number >>= 4)
        *digit++ += number & 15;
    return nvtxDomainRegisterStringA(NULL, name);
}

static inline pthread_t start_thread(void* (*work)(void*), void* argument) {
    pthread_t thread;
    assert(!pthread_create(&thread, NULL, work, argument));
    return thread;
}

static inline void await_child(pid_t child) {
    int status;
    assert(waitpid(child, &status, 0) == child && status == 0);
}

static inline uint64_t register_schema(uint64_t id, nvtxPayloadSchemaEntry_t* entries,
                                       size_t count) {
    const nvtxPayloadSchemaAttr_t attributes = {.fieldMask = ~0ull,
                                                .type = NVTX_PAYLOAD_SCHEMA_TYPE_DYNAMIC,
                                                .entries = entries,
                                                .numEntries = count,
                                                .schemaId = id};
    return nvtxPayloadSchemaRegister(NULL, &attributes);
}

/* A deferred mark named "step". */
static inline void step_at(uint64_t clock, int64_t time) {
    nvtxSemanticsTime_t on = {{sizeof on, NVTX_SEMANTIC_ID_TIME_V1, 1, NULL}, clock};
    nvtxPayloadSchemaEntry_t entries[] = {
        {.flags = NVTX_PAYLOAD_ENTRY_FLAG_EVENT_MESSAGE, .type = NVTX_PAYLOAD_ENTRY_TYPE_CSTRING},
        {.flags = NVTX_PAYLOAD_ENTRY_FLAG_TIMESTAMP,
         .type = NVTX_PAYLOAD_ENTRY_TYPE_INT64,
         .semantics = &on.header}};
    const struct {
        const char* name;
        int64_t time;
    } event = {"step", time};
    const uint64_t schema = register_schema(0, entries, 2);
    nvtxEventSubmit(NULL, &(nvtxPayloadData_t){schema, sizeof event, &event}, 1);
    __atomic_add_fetch(&tally->steps, 1, __ATOMIC_RELAXED);
}
