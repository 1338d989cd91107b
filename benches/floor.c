/* What the hardware charges for the parts of a recorded range. */
#include "harness.h"

#include <fcntl.h>
#include <stdint.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static int file;

void prepare(void) {
    file = open("floor.bytes", O_WRONLY | O_CREAT | O_TRUNC, 0600);
    require(file >= 0, "a writable folder");
}

static inline void read_counter(void) {
#if defined(__x86_64__)
    __asm__ volatile("rdtsc" ::: "rax", "rdx");
#else
    __asm__ volatile("mrs x0, cntvct_el0" ::: "x0");
#endif
}

WORKLOAD(counter_twice) {
    read_counter();
    read_counter();
}

WORKLOAD(monotonic_clock_twice) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    clock_gettime(CLOCK_MONOTONIC, &time);
}

WORKLOAD(write_name) {
    static char buffer[64 << 10];
    static size_t used;
    if (used + job_name_length > sizeof buffer) {
        require(write(file, buffer, used) == (ssize_t)used, "room on the disk");
        used = 0;
    }
    memcpy(buffer + used, name, job_name_length);
    used += job_name_length;
}
