/* What recording costs in disk and in memory. */
#include "common.h"
#include <sys/mman.h>
#include <sys/wait.h>

static long number;

static void numbered_range(nvtxDomainHandle_t domain, long index) {
    char name[64];
    sprintf(name, "request %ld", index);
    nvtxEventAttributes_t* attributes = registered(nvtxDomainRegisterStringA(domain, name));
    attributes->category = domain ? (uint32_t)index + 1 : 0;
    if (domain)
        nvtxDomainNameCategoryA(domain, attributes->category, name);
    nvtxDomainRangePushEx(domain, attributes);
    nvtxDomainRangePop(domain);
}

/* Each child uses one of the many names that it inherits. */
static void forks_among_new_names(void) {
    const nvtxDomainHandle_t domain = nvtxDomainCreateA("loader");
    for (long index = 0; index < number; index++) {
        numbered_range(domain, index);
        if (index % 200 == 199 && !fork()) {
            nvtxEventAttributes_t* attributes = named("worker");
            attributes->category = 8;
            nvtxDomainMarkEx(domain, attributes);
            _exit(0);
        }
        wait(NULL);
    }
}

static void new_names(void) {
    for (long index = 0; index < number; index++)
        numbered_range(NULL, index);
}

static void one_range(void) { nvtxDomainRangePushEx(nvtxDomainCreateA("d"), named("step")); }

static void plain(void) { ranges("thirteen byte", number); }

static long address_space(void) {
    long pages;
    FILE* sizes = fopen("/proc/self/statm", "r");
    assert(fscanf(sizes, "%ld", &pages) == 1);
    fclose(sizes);
    return pages * getpagesize();
}

static pthread_barrier_t together;

static void* few_events(void* domain) {
    pthread_barrier_wait(&together);
    pthread_barrier_wait(&together);
    ranges("step", 20);
    nvtxRangeEnd(nvtxRangeStartW(L"wide"));
    nvtxDomainRangePushEx(domain, named("in a domain"));
    pthread_barrier_wait(&together);
    pthread_barrier_wait(&together);
    return NULL;
}

/* Prints the address space that each thread's first events take. */
static void idle_threads(void) {
    pthread_t thread;
    const nvtxDomainHandle_t domain = nvtxDomainCreateA("d");
    pthread_barrier_init(&together, NULL, number + 1);
    for (long index = 0; index < number; index++)
        assert(!pthread_create(&thread, NULL, few_events, domain));
    pthread_barrier_wait(&together);
    const long before = address_space();
    pthread_barrier_wait(&together);
    pthread_barrier_wait(&together);
    printf("%ld", (address_space() - before) / number);
}

/* The bytes between the fields hold a secret. */
static void padded_struct(void) {
    struct {
        int8_t small;
        int64_t large;
    } fields;
    const nvtxPayloadSchemaEntry_t entries[] = {
        {.type = NVTX_PAYLOAD_ENTRY_TYPE_INT8, .name = "small"},
        {.type = NVTX_PAYLOAD_ENTRY_TYPE_INT64, .name = "large"}};
    const nvtxPayloadSchemaAttr_t schema = {
        .type = NVTX_PAYLOAD_SCHEMA_TYPE_STATIC, .entries = entries, .numEntries = 2};
    memcpy(&fields, "-SECRET-", 8);
    *(volatile int8_t*)&fields.small = -3;
    fields.large = 1ll << 40;
    nvtxMarkPayload(
        NULL,
        &(nvtxPayloadData_t){nvtxPayloadSchemaRegister(NULL, &schema), sizeof fields, &fields}, 1);
}

int main(int argc, char** argv) {
    number = argc > 2 ? atol(argv[2]) : 0;
    SCENARIO(forks_among_new_names);
    SCENARIO(new_names);
    SCENARIO(one_range);
    SCENARIO(plain);
    SCENARIO(idle_threads);
    SCENARIO(padded_struct);
    return 2;
}
