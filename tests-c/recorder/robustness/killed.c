/* usage: killed MICROSECONDS TALLY
 * Threads write until SIGKILL comes. Each keeps the number of its returned calls in the file TALLY.
 * Event N of thread T has the category T, the payload N, and a name that ends in N. */
#include "../common.h"
#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>

enum { THREADS = 4, LONG_NAME = 50000 };

static volatile uint64_t* returned;

static void* write_on(void* argument) {
    const long thread = (long)argument;
    char* text = memset(malloc(LONG_NAME + 32), '0', LONG_NAME);
    for (uint64_t number = 0;; number++) {
        const char* name = text + (thread == 1 && number % 100 == 0 ? 0 : LONG_NAME - 40);
        sprintf(text + LONG_NAME, "%lu", number);
        nvtxEventAttributes_t* attributes =
            thread == 2 ? registered(nvtxDomainRegisterStringA(NULL, name)) : named(name);
        attributes->category = thread;
        attributes->payloadType = NVTX_PAYLOAD_TYPE_UNSIGNED_INT64;
        attributes->payload.ullValue = number;
        const nvtxRangeId_t id = thread == 3 ? nvtxRangeStartEx(attributes) : 0;
        if (thread != 3)
            nvtxRangePushEx(attributes);
        returned[thread]++;
        id ? nvtxRangeEnd(id) : (void)nvtxRangePop();
        returned[thread]++;
        if (number % 500 == 0)
            sched_yield();
    }
    return NULL;
}

int main(int argc, char** argv) {
    struct sigevent death = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGKILL};
    timer_t timer;
    pthread_t thread;
    assert(argc == 3);
    const int fd = open(argv[2], O_RDWR | O_CREAT, 0600);
    assert(!ftruncate(fd, THREADS * sizeof *returned));
    returned = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    timer_create(CLOCK_MONOTONIC, &death, &timer);
    timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_nsec = 1000 * atol(argv[1])}, NULL);
    for (long index = 1; index < THREADS; index++)
        pthread_create(&thread, NULL, write_on, (void*)index);
    write_on(NULL);
}
