/* Calls that break NVTX's rules. What they point to ends at an inaccessible page, so a read past a
 * stated size is a crash. */
#include "host.h"
#include <nvtx3/nvToolsExtCounters.h>
#include <nvtx3/nvToolsExtSync.h>

enum { FENCES = 4, ROOM = 1 << 16 };

static void* fenced(int which, const void* bytes, size_t size) {
    static char* ends[FENCES];
    if (!ends[which]) {
        ends[which] = mmap(NULL, 2 * ROOM, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        assert(!mprotect(ends[which], ROOM, PROT_READ | PROT_WRITE));
        ends[which] += ROOM;
    }
    return memcpy(ends[which] - size, bytes, size);
}

static void sizes(void) {
    const uint16_t sizes[] = {8, 16, 32, 40, 48, 56, 4096, 0};
    for (int index = 0; index < 8; index++) {
        const uint16_t size = sizes[index];
        const nvtxMessageValue_t name = {"whole"};
        union {
            nvtxEventAttributes_t event;
            nvtxResourceAttributes_t resource;
            nvtxSyncUserAttributes_t lock;
            char larger[4096];
        } given = {{3, size, 0, NVTX_COLOR_ARGB, 7, NVTX_PAYLOAD_TYPE_INT64, 0, {size}, 1, name}};
        const size_t length = size ? size : sizeof given.event;
        nvtxMarkEx(fenced(0, &given, length));
        given.resource = (nvtxResourceAttributes_t){3, size, 1, {NULL}, 1, name};
        nvtxDomainResourceDestroy(nvtxDomainResourceCreate(NULL, fenced(0, &given, length)));
        given.lock = (nvtxSyncUserAttributes_t){3, size, 1, name};
        nvtxDomainSyncUserDestroy(nvtxDomainSyncUserCreate(NULL, fenced(0, &given, length)));
    }
}

static void stale_handles(void) {
    const nvtxDomainHandle_t domain = nvtxDomainCreateA("gone");
    const nvtxStringHandle_t name = nvtxDomainRegisterStringA(domain, "still known");
    const nvtxRangeId_t first = nvtxRangeStartA("first");
    nvtxDomainDestroy(domain), nvtxDomainDestroy(domain);
    nvtxDomainMarkEx(domain, registered(name));
    nvtxRangeEnd(first);
    nvtxRangeStartA("second");
    nvtxRangeEnd(first);
    assert(nvtxDomainRangePop(domain) < 0 && nvtxRangePop() < 0);
    assert(nvtxRangePushA("after stray pops") == 0 && nvtxRangePop() == 0);
}

static void long_names(void) {
    const size_t mebi = 1 << 20;
    char* narrow = memset(calloc(1, 17 * mebi + 1), 'x', 17 * mebi);
    wchar_t* wide = wmemset(calloc(mebi + 1, sizeof *wide), 0x3b1, mebi);
    ranges(narrow + 16 * mebi, 2);
    nvtxMarkW(wide);
    nvtxMarkEx(registered(nvtxDomainRegisterStringA(NULL, narrow + 14 * mebi)));
    nvtxDomainMarkEx(nvtxDomainCreateA(narrow + 13 * mebi), NULL);
    nvtxMarkA(narrow);
    free(narrow), free(wide);
}

static void nesting(void) {
    for (int depth = 0; depth < rounds; depth++)
        assert(nvtxRangePushA("step") == depth);
    for (int depth = rounds; depth--; tally->steps++)
        assert(nvtxRangePop() == depth);
}

static void many_domains(void) {
    for (int index = 0; index < 5000; index++) {
        char name[16];
        sprintf(name, "%d", index);
        nvtxDomainMarkEx(nvtxDomainCreateA(name), named(name));
    }
}

static uint64_t dice;

static uint64_t roll(uint64_t sides) {
    dice = dice * 6364136223846793005 + 1442695040888963407;
    return (dice >> 33) % sides;
}

#define PICK(...) ((uint64_t[]){__VA_ARGS__})[roll(sizeof((uint64_t[]){__VA_ARGS__}) / 8)]

static uint64_t wild(void) {
    return PICK(0, 0, 1, 2, roll(8), roll(64), roll(5000), 1ull << roll(64), -roll(9), dice);
}

static uint64_t given[64];
static uint64_t remember(uint64_t id) { return given[roll(64)] = id; }
static uint64_t some_id(void) { return PICK(given[roll(64)], (1 << 24) + roll(8), wild()); }

/* No type or flag that makes a tool follow a pointer, since the program vouches for those. */
static uint64_t some_type(void) {
    const uint64_t type = PICK(roll(90), roll(30), (1 << 24) + roll(8), some_id());
    const int is_string =
        type >= NVTX_PAYLOAD_ENTRY_TYPE_CSTRING && type <= NVTX_PAYLOAD_ENTRY_TYPE_CSTRING_UTF32;
    return is_string ? NVTX_PAYLOAD_ENTRY_TYPE_CHAR : type;
}

static void register_wild_schema(nvtxDomainHandle_t domain) {
    nvtxSemanticsTime_t ring = {{sizeof ring, roll(4), 1, &ring.header}, some_id()};
    nvtxPayloadSchemaEntry_t entries[5];
    const size_t count = roll(6);
    for (size_t index = 0; index < count; index++)
        entries[index] = (nvtxPayloadSchemaEntry_t){
            .flags = PICK(0, roll(5) << 4, roll(1 << 16) & ~NVTX_PAYLOAD_ENTRY_FLAG_DEEP_COPY),
            .type = some_type(),
            .name = roll(4) ? "field" : NULL,
            .arrayOrUnionDetail = PICK(roll(4), wild()),
            .offset = PICK(0, 0, wild()),
            .semantics = roll(4) ? NULL : &ring.header};
    const nvtxPayloadSchemaAttr_t schema = {.fieldMask = PICK(~0ull, dice),
                                            .type = PICK(1, 2, roll(6)),
                                            .flags = roll(64) & ~NVTX_PAYLOAD_SCHEMA_FLAG_DEEP_COPY,
                                            .entries = fenced(1, entries, count * sizeof *entries),
                                            .numEntries = count,
                                            .payloadStaticSize = PICK(0, wild()),
                                            .packAlign = PICK(0, wild()),
                                            .schemaId = PICK((1 << 24) + roll(8), wild())};
    remember(nvtxPayloadSchemaRegister(domain, roll(20) ? &schema : NULL));
}

static nvtxPayloadData_t wild_payload(int fence) {
    uint64_t words[12];
    for (int index = 0; index < 12; index++)
        words[index] = wild();
    const size_t size = roll(sizeof words + 1);
    return (nvtxPayloadData_t){some_type(), size, roll(20) ? fenced(fence, words, size) : NULL};
}

static void wild_call(void) {
    /* Handle 1 is the domain whose marks pause the recorder. */
    const uint64_t handle = roll(8) ? 0 : some_id();
    const nvtxDomainHandle_t domain = (nvtxDomainHandle_t)(handle == 1 ? 0 : handle);
    const nvtxPayloadData_t both[] = {wild_payload(2), wild_payload(3)}, *one = both;
    const size_t count = roll(3);
    const nvtxPayloadData_t* list = roll(20) ? fenced(0, both, count * sizeof *both) : NULL;
    nvtxEventAttributes_t* event = registered((nvtxStringHandle_t)some_id());
    event->messageType = PICK(0, 3, 4 + roll(1000));
    event->colorType = roll(3), event->payloadType = roll(9), event->payload.ullValue = wild();
    event = roll(20) ? event : NULL;
    const nvtxPayloadEnumAttr_t names = {
        .fieldMask = dice,
        .entries = (nvtxPayloadEnum_t[]){{"a", wild(), 1}, {NULL, wild(), roll(2)}},
        .numEntries = roll(3),
        .sizeOfEnum = roll(10),
        .schemaId = some_id()};
    const nvtxCounterAttr_t counter = {
        .structSize = PICK(sizeof counter, 8, 16), .schemaId = some_type(), .counterId = some_id()};
    const nvtxTimeDomainAttr_t clock = {.timeDomainId = (1 << 24) + roll(8),
                                        .timestampTypeId = roll(50),
                                        .timerResolution = wild()};
    const int64_t times[] = {wild(), wild()};
    const size_t skipped = roll(both[1].size + 1);

    /* clang-format off */
    switch (roll(24)) {
    case 0: nvtxDomainMarkEx(domain, event); break;
    case 1: nvtxDomainRangePushEx(domain, event); break;
    case 2: nvtxDomainRangePop(domain); break;
    case 3: remember(nvtxDomainRangeStartEx(domain, event)); break;
    case 4: nvtxDomainRangeEnd(domain, some_id()); break;
    case 5: remember((uint64_t)nvtxDomainCreateA(roll(2) ? "domain" : NULL)); break;
    case 6: remember((uint64_t)nvtxDomainRegisterStringW(domain, roll(2) ? L"" : NULL)); break;
    case 7: nvtxDomainNameCategoryA(domain, wild(), NULL), nvtxNameOsThreadW(wild(), NULL); break;
    case 8: remember((uint64_t)nvtxDomainSyncUserCreate(domain, NULL)); break;
    case 9: nvtxDomainSyncUserReleasing((nvtxSyncUser_t)some_id()); break;
    case 10: nvtxDomainSyncUserDestroy((nvtxSyncUser_t)some_id()), nvtxDomainDestroy(domain); break;
    case 11: remember(nvtxPayloadEnumRegister(domain, roll(20) ? &names : NULL)); break;
    case 12: register_wild_schema(domain); break;
    case 13: nvtxRangePushPayload(domain, list, count); break;
    case 14: nvtxRangePopPayload(domain, list, count); break;
    case 15: nvtxRangeEndPayload(domain, some_id(), list, count); break;
    case 16: nvtxEventSubmit(domain, list, count); break;
    case 17: nvtxEventBatchSubmit(domain, &(nvtxEventBatch_t){one->schemaId, one->size, one->payload, some_id(), wild(), both[1].payload, both[1].size - skipped, skipped}); break;
    case 18: remember(nvtxCounterRegister(domain, roll(20) ? &counter : NULL)); break;
    case 19: nvtxCounterSample(domain, some_id(), one->payload, one->size); break;
    case 20: nvtxCounterBatchSubmit(domain, &(nvtxCounterBatch_t){some_id(), one->payload, one->size, roll(4) << 32, times, roll(17)}); break;
    case 21: nvtxTimeDomainRegister(domain, &clock), nvtxTimeSyncPoint(domain, clock.timeDomainId, (1 << 24) + roll(8), wild(), wild()); break;
    default: nvtxMarkPayload(domain, list, count);
    }
    /* clang-format on */
}

/* The third argument is the seed. */
static void wild_calls(void) {
    dice = atol(arguments[3]);
    for (int round = 0; round < rounds; round++) {
        errno = EDOM;
        wild_call();
        assert(errno == EDOM);
    }
    step();
}

int main(int argc, char** argv) {
    SCENARIO(sizes);
    SCENARIO(stale_handles);
    SCENARIO(long_names);
    SCENARIO(nesting);
    SCENARIO(many_domains);
    SCENARIO(wild_calls);
    return 2;
}
