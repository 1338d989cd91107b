/* Threads that race, come and go, have little stack, are cancelled or trap arithmetic. */
#include "host.h"
#include <fenv.h>
#include <math.h>
#include <sys/resource.h>

static pthread_barrier_t line;

static void* race(void* count) {
    pthread_barrier_wait(&line);
    step_as(nvtxDomainRegisterStringA(NULL, "step, registered by all"));
    step_as(new_name());
    step_at(NVTX_TIMESTAMP_TYPE_TOOL_PROVIDED, nvtxTimestampGet());
    nvtxRangeEnd(nvtxRangeStartW(L"step, with a name that is too long for a key"));
    __atomic_add_fetch(&tally->steps, 1, __ATOMIC_RELAXED);
    return steps(count);
}

static void racing(void) {
    pthread_t threads[64];
    pthread_barrier_init(&line, NULL, 64);
    for (int index = 0; index < 64; index++)
        threads[index] = start_thread(race, (void*)rounds);
    for (int index = 0; index < 64; index++)
        pthread_join(threads[index], NULL);
}

static int has_ended;

static void* end_unjoined(void* unused) {
    ranges("step, with a name that is too long for a key", 1);
    __atomic_add_fetch(&tally->steps, 1, __ATOMIC_RELAXED);
    __atomic_add_fetch(&has_ended, 1, __ATOMIC_RELAXED);
    return unused;
}

/* Nothing in the program orders one thread before the next, which takes over its buffer. */
static void detached(void) {
    for (int round = 0; round < rounds; round++) {
        pthread_detach(start_thread(end_unjoined, NULL));
        while (__atomic_load_n(&has_ended, __ATOMIC_RELAXED) == round)
            usleep(500);
    }
}

static long peak_kib(void) {
    struct rusage usage;
    return getrusage(RUSAGE_SELF, &usage), usage.ru_maxrss;
}

static void short_lived(void) {
    long warm = 0;
    for (int round = 0; round < rounds; round += 8) {
        pthread_t threads[8];
        for (int index = 0; index < 8; index++)
            threads[index] = start_thread(steps, (void*)1);
        for (int index = 0; index < 8; index++)
            pthread_join(threads[index], NULL);
        warm = warm ? warm : peak_kib();
    }
    assert(peak_kib() - warm < 4096);
}

static void* go_deep(void* unused) {
    const uint64_t id = 1 << 24;
    nvtxEventAttributes_t* attributes = named("step");
    steps((void*)20000);
    register_schema(id, &(nvtxPayloadSchemaEntry_t){.type = NVTX_PAYLOAD_ENTRY_TYPE_SCOPE_ID}, 1);
    for (uint64_t depth = 1; depth <= 8; depth++)
        register_schema(id + depth,
                        &(nvtxPayloadSchemaEntry_t){NVTX_PAYLOAD_ENTRY_FLAG_ARRAY_FIXED_SIZE,
                                                    id + depth - 1, .arrayOrUnionDetail = 1},
                        1);
    nvtxPayloadMark(NULL, attributes, id + 8, &id, sizeof id);
    tally->steps++;
    step_at(NVTX_TIMESTAMP_TYPE_TOOL_PROVIDED, nvtxTimestampGet());
    return unused;
}

static void tiny_stack(void) {
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    assert(!pthread_attr_setstacksize(&attributes, PTHREAD_STACK_MIN));
    assert(!pthread_create(&thread, &attributes, go_deep, NULL));
    pthread_join(thread, NULL);
}

static int64_t read_device_clock(void) { return usleep(1), now_ns(CLOCK_MONOTONIC); }

static void* outlast_cancellation(void* has_finished) {
    pthread_cancel(pthread_self());
    steps((void*)30000);
    const uint64_t clock = nvtxTimeDomainRegister(NULL, &(nvtxTimeDomainAttr_t){0});
    nvtxTimerSource(NULL, clock, 0, read_device_clock);
    step_at(clock, now_ns(CLOCK_MONOTONIC));
    *(int*)has_finished = 1;
    pthread_testcancel();
    return NULL;
}

static void cancelled(void) {
    int has_finished = 0;
    void* result;
    pthread_join(start_thread(outlast_cancellation, &has_finished), &result);
    assert(result == PTHREAD_CANCELED && has_finished);
    step();
}

/* The third argument is a plugin. */
static void clock_of_a_closed_plugin(void) {
    void* plugin = dlopen(arguments[3], RTLD_NOW);
    nvtxTimerSource(NULL, 1 << 24, 0, (int64_t(*)(void))dlsym(plugin, "read_clock"));
    dlclose(plugin);
    step_at(1 << 24, now_ns(CLOCK_MONOTONIC));
}

/* As with gfortran's -ffpe-trap. Its runtime also reports the flags at exit. */
static void trapping_arithmetic(void) {
    const double slopes[] = {0, 0.3, 1e300, 1e-320, INFINITY, NAN};
    feclearexcept(FE_ALL_EXCEPT);
    feenableexcept(FE_ALL_EXCEPT);
    const int traps = fegetexcept();
    step_at(NVTX_TIMESTAMP_TYPE_TOOL_PROVIDED, nvtxTimestampGet());
    step_at(NVTX_TIMESTAMP_TYPE_TOOL_PROVIDED, nvtxTimestampGet() - 7);
    for (int index = 0; index < 6; index++) {
        const uint64_t clock = nvtxTimeDomainRegister(NULL, &(nvtxTimeDomainAttr_t){0});
        nvtxTimestampConversionFactor(NULL, NVTX_TIMESTAMP_TYPE_CPU_CLOCK_GETTIME_MONOTONIC, clock,
                                      slopes[index], now_ns(CLOCK_MONOTONIC), 0);
        step_at(clock, 0);
    }
    assert(!fetestexcept(FE_ALL_EXCEPT) && fegetexcept() == traps);
}

static void last_step(void* unused) { (void)unused, step(); }
static void last_pop(void* unused) { (void)unused, assert(nvtxRangePop() == 0); }

static void* leave_work_for_the_end(void* unused) {
    /* What C++ calls for a thread_local with a destructor. */
    extern int __cxa_thread_atexit_impl(void (*)(void*), void*, void*);
    extern void* __dso_handle;
    pthread_key_t keys[2];
    __cxa_thread_atexit_impl(last_step, NULL, &__dso_handle);
    nvtxRangePushA("step");
    tally->steps++;
    for (int index = 0; index < 2; index++) {
        pthread_key_create(&keys[index], index ? last_step : last_pop);
        pthread_setspecific(keys[index], keys);
    }
    return unused;
}

static int is_outside_main(void) { return arguments[1] && !strcmp(arguments[1], "outside_main"); }

__attribute__((constructor, destructor)) static void around_main(void) {
    if (is_outside_main())
        step();
}

static void outside_main(void) {
    atexit(step);
    on_thread(leave_work_for_the_end, NULL);
}

int main(int argc, char** argv) {
    SCENARIO(racing);
    SCENARIO(detached);
    SCENARIO(short_lived);
    SCENARIO(tiny_stack);
    SCENARIO(cancelled);
    SCENARIO(clock_of_a_closed_plugin);
    SCENARIO(trapping_arithmetic);
    SCENARIO(outside_main);
    return 2;
}
