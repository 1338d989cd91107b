/* Four threads start and end two million ranges, each ending some that another began, and register
 * one string as often. Then one range is ended twice. */

#include <nvtx3/nvToolsExt.h>
#include <sys/resource.h>

static nvtxRangeId_t open_ranges[1000];

static void* churn(void* unused) {
    for (int i = 0; i < 500000; i++) {
        nvtxRangeId_t id = nvtxRangeStartA("range");
        id = __atomic_exchange_n(&open_ranges[i % 1000], id, __ATOMIC_ACQ_REL);
        if (id)
            nvtxRangeEnd(id);
        nvtxDomainRegisterStringA(NULL, "again");
    }
    return unused;
}

static long peak_kilobytes(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
}

int main(void) {
    pthread_t threads[4];
    nvtxInitialize(NULL);
    const long before = peak_kilobytes();
    for (int i = 0; i < 4; i++)
        pthread_create(&threads[i], NULL, churn, NULL);
    for (int i = 0; i < 4; i++)
        pthread_join(threads[i], NULL);
    for (int i = 0; i < 1000; i++)
        nvtxRangeEnd(open_ranges[i]);

    nvtxRangeId_t reuser = nvtxRangeStartA("takes the place of the last range");
    nvtxRangeEnd(open_ranges[999]);
    nvtxRangeEnd(reuser);
    printf("bounded %d\n", peak_kilobytes() - before < 8000);
    return 0;
}
