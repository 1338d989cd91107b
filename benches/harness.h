/* What a benchmark program is made of. harness.c has main, and describes the command line. */
#ifndef HARNESS_H
#define HARNESS_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { PLACEMENTS = 4 };

/* Makes `count` calls, with names that lie `stride` bytes apart. */
typedef void loop_t(const char* name, size_t stride, size_t count);

struct workload {
    const char* title;
    loop_t* loops[PLACEMENTS];
    struct workload* next;
};

void register_workload(struct workload* workload);

/* Of the job in progress. */
extern size_t job_depth, job_name_length;

/* A program may define these. The second runs after each job, and counts as its CPU time. */
void prepare(void);
void flush(size_t calls_so_far);

void require(int condition, const char* what);

#ifdef __cplusplus
}
#endif

/* Stands for the code inside a range, which the compiler cannot see through. */
#define WORK() __asm__ volatile("" ::: "memory")

/* Where a function starts in its cache line can change its time by more than NVTX costs, so each
 * workload is timed at all four places where a linker may put it. */
#define PLACED(title, offset)                                                                      \
    __attribute__((                                                                                \
        noinline, aligned(64),                                                                     \
        patchable_function_entry(offset, offset))) void title##_at_##offset(const char* name) {    \
        title(name);                                                                               \
        __asm__ volatile("/* placement " #offset " */");                                           \
    }                                                                                              \
    __attribute__((aligned(64))) static void title##_loop_##offset(const char* name,               \
                                                                   size_t stride, size_t count) {  \
        for (; count > 0; --count, name += stride)                                                 \
            title##_at_##offset(name);                                                             \
    }

/* Followed by the body of a function that gets `name`. */
#define WORKLOAD(title)                                                                            \
    __attribute__((always_inline)) static inline void title(const char* name);                     \
    PLACED(title, 0)                                                                               \
    PLACED(title, 16)                                                                              \
    PLACED(title, 32)                                                                              \
    PLACED(title, 48)                                                                              \
    __attribute__((constructor)) static void register_##title(void) {                              \
        static struct workload workload = {                                                        \
            #title, {title##_loop_0, title##_loop_16, title##_loop_32, title##_loop_48}, NULL};    \
        register_workload(&workload);                                                              \
    }                                                                                              \
    static inline void title(__attribute__((unused)) const char* name)

#endif
