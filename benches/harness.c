/* Runs the jobs on the command line, and prints one line of JSON for each.
 * A job is WORKLOAD:CALLS:NAME_LENGTH:NAMES:DEPTH:THREADS:TIME_EACH_CALL. */
#define _GNU_SOURCE
#include "harness.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

struct job {
    const struct workload* workload;
    size_t calls, name_count, threads, stride;
    int time_each_call;
    char* names;
    pthread_barrier_t start;
};

struct runner {
    struct job* job;
    pthread_t thread;
    size_t next_name, calls;
    double began, ended;
};

size_t job_depth, job_name_length;
static struct workload* workloads;
static size_t calls_so_far;

__attribute__((weak)) void prepare(void) {}
__attribute__((weak)) void flush(size_t calls) { (void)calls; }

void register_workload(struct workload* workload) {
    workload->next = workloads;
    workloads = workload;
}

void require(int condition, const char* what) {
    if (!condition) {
        fprintf(stderr, "expected %s\n", what);
        _exit(1);
    }
}

static double now(clockid_t clock) {
    struct timespec time;
    clock_gettime(clock, &time);
    return time.tv_sec * 1e9 + time.tv_nsec;
}

/* Bytes, at the peak. */
static double memory(void) {
    char line[256];
    double kibibytes = 0;
    FILE* status = fopen("/proc/self/status", "r");
    while (fgets(line, sizeof line, status))
        sscanf(line, "VmHWM: %lf", &kibibytes);
    fclose(status);
    return kibibytes * 1024;
}

/* Random letters, then a serial number, as in "layer_0042". Every run has other letters. */
static void make_names(struct job* job) {
    const size_t size = job_name_length + 1;
    job->stride = job->name_count > 1 ? size : 0;
    job->names = calloc(job->name_count, size);
    for (size_t at = 0; at < job_name_length; ++at)
        job->names[at] = 'a' + rand() % 26;
    for (size_t index = 1; index < job->name_count; ++index) {
        char* name = memcpy(job->names + index * size, job->names, size);
        for (size_t rest = index, at = job_name_length; rest > 0 && at > 0; rest /= 10)
            name[--at] = '0' + rest % 10;
    }
}

static void call(struct runner* runner, size_t calls_per_placement) {
    const struct job* job = runner->job;
    for (int placement = 0; placement < PLACEMENTS; ++placement) {
        for (size_t left = calls_per_placement, run; left > 0; left -= run) {
            const size_t names_left = job->name_count - runner->next_name;
            run = job->stride && names_left < left ? names_left : left;
            job->workload->loops[placement](job->names + runner->next_name * job->stride,
                                            job->stride, run);
            runner->next_name = (runner->next_name + run) % job->name_count;
        }
        runner->calls += calls_per_placement;
    }
}

static void* run(void* argument) {
    struct runner* runner = argument;
    struct job* job = runner->job;
    const size_t share = job->calls / job->threads / PLACEMENTS;
    call(runner, 1);
    pthread_barrier_wait(&job->start);
    runner->began = now(CLOCK_MONOTONIC);
    call(runner, share);
    runner->ended = now(CLOCK_MONOTONIC);
    return NULL;
}

/* Threads are pinned in turn, or a short run might be over before the kernel spreads them.
 * Returns how many cores they use. */
static size_t run_on_threads(struct runner* runners, size_t threads) {
    cpu_set_t allowed, one;
    sched_getaffinity(0, sizeof allowed, &allowed);
    for (size_t index = 0, core = 0; index < threads; ++index) {
        do
            core = (core + 1) % CPU_SETSIZE;
        while (!CPU_ISSET(core, &allowed));
        CPU_ZERO(&one);
        CPU_SET(core, &one);
        pthread_attr_t attributes;
        pthread_attr_init(&attributes);
        pthread_attr_setaffinity_np(&attributes, sizeof one, &one);
        require(!pthread_create(&runners[index].thread, &attributes, run, &runners[index]),
                "a thread");
        pthread_attr_destroy(&attributes);
    }
    for (size_t index = 0; index < threads; ++index)
        pthread_join(runners[index].thread, NULL);
    const size_t cores = CPU_COUNT(&allowed);
    return threads < cores ? threads : cores;
}

static void time_all_calls(struct job* job) {
    struct runner* runners = calloc(job->threads, sizeof *runners);
    for (size_t index = 0; index < job->threads; ++index)
        runners[index].job = job;
    pthread_barrier_init(&job->start, NULL, job->threads);

    const double memory_before = memory(), cpu_before = now(CLOCK_PROCESS_CPUTIME_ID);
    size_t cores = 1, calls = 0;
    if (job->threads > 1)
        cores = run_on_threads(runners, job->threads);
    else
        run(runners);
    double began = runners->began, ended = runners->ended;
    for (const struct runner* runner = runners; runner < runners + job->threads; ++runner) {
        began = runner->began < began ? runner->began : began;
        ended = runner->ended > ended ? runner->ended : ended;
        calls += runner->calls;
    }
    flush(calls_so_far += calls);
    const double cpu = now(CLOCK_PROCESS_CPUTIME_ID) - cpu_before;
    printf("{\"calls\": %zu, \"ns\": %f, \"cpu_ns\": %f, \"memory\": %f}\n", calls,
           (ended - began) * cores / (calls - job->threads * PLACEMENTS), cpu / calls,
           memory() - memory_before);
    free(runners);
}

static int ascending(const void* left, const void* right) {
    const float a = *(const float*)left, b = *(const float*)right;
    return (a > b) - (a < b);
}

static void time_each_call(const struct job* job) {
    float* times = memset(malloc(job->calls * sizeof *times), 1, job->calls * sizeof *times);
    double before = now(CLOCK_MONOTONIC);
    for (size_t index = 0; index < job->calls; ++index) {
        job->workload->loops[0](job->names, 0, 1);
        const double after = now(CLOCK_MONOTONIC);
        times[index] = after - before;
        before = after;
    }
    qsort(times, job->calls, sizeof *times, ascending);
    printf("{\"calls\": %zu, \"p9999_ns\": %f, \"p99999_ns\": %f}\n", job->calls,
           times[job->calls - 1 - job->calls / 10000], times[job->calls - 1 - job->calls / 100000]);
    free(times);
}

int main(int count, char** arguments) {
    srand(getpid());
    prepare();
    for (int index = 1; index < count; ++index) {
        char title[64];
        struct job job = {.workload = workloads};
        require(sscanf(arguments[index], "%63[^:]:%zu:%zu:%zu:%zu:%zu:%d", title, &job.calls,
                       &job_name_length, &job.name_count, &job_depth, &job.threads,
                       &job.time_each_call) == 7,
                "WORKLOAD:CALLS:NAME_LENGTH:NAMES:DEPTH:THREADS:TIME_EACH_CALL");
        while (job.workload && strcmp(job.workload->title, title) != 0)
            job.workload = job.workload->next;
        require(job.workload != NULL, "the name of a workload");
        make_names(&job);
        if (job.time_each_call)
            time_each_call(&job);
        else
            time_all_calls(&job);
        fflush(stdout);
        free(job.names);
    }
    return 0;
}
