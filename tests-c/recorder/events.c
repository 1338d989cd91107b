/* The core API, used well and badly. */
#include "common.h"
#include <nvtx3/nvToolsExtMem.h>
#include <nvtx3/nvToolsExtSync.h>

static void* end_range(void* id) {
    nvtxNameOsThreadA((uint32_t)pthread_self(), "worker");
    nvtxRangeEnd(*(nvtxRangeId_t*)id);
    ranges("on worker", 1);
    return NULL;
}

#define MARK_WITH(type, member, value)                                                             \
    attributes = named(#type);                                                                     \
    attributes->payloadType = NVTX_PAYLOAD_TYPE_##type;                                            \
    attributes->payload.member = value;                                                            \
    nvtxDomainMarkEx(io, attributes)

static void varied(void) {
    nvtxDomainHandle_t io = nvtxDomainCreateA("io");
    nvtxEventAttributes_t* attributes;
    nvtxRangeId_t id;
    char buffer[] = "first";
    nvtxNameOsThreadW(gettid(), L"main");
    nvtxDomainNameCategoryA(io, 7, "disk");
    nvtxRangePushA("outer");
    ranges(buffer, 1);
    strcpy(buffer, "again");
    ranges(buffer, 1);
    nvtxRangePushW(L"wide");
    attributes = registered(nvtxDomainRegisterStringA(io, "read"));
    attributes->category = 7;
    attributes->colorType = NVTX_COLOR_ARGB;
    attributes->color = 0x00102030;
    nvtxDomainRangePushEx(io, attributes);
    nvtxRangePop();
    MARK_WITH(UNSIGNED_INT64, ullValue, 1ull << 40);
    MARK_WITH(INT64, llValue, -5);
    MARK_WITH(DOUBLE, dValue, 2.5);
    MARK_WITH(UNSIGNED_INT32, uiValue, 4000000000u);
    MARK_WITH(INT32, iValue, -6);
    MARK_WITH(FLOAT, fValue, 0.25f);
    nvtxDomainRangePop(io);
    id = nvtxRangeStartA("handed over");
    on_thread(end_range, &id);
    nvtxRangePop();
}

static void objects(void) {
    nvtxDomainHandle_t locks = nvtxDomainCreateW(L"locks");
    nvtxSyncUserAttributes_t lock = {NVTX_VERSION, sizeof lock, NVTX_MESSAGE_TYPE_ASCII, {"lock"}};
    nvtxResourceAttributes_t mutex = {NVTX_VERSION,
                                      sizeof mutex,
                                      NVTX_RESOURCE_TYPE_SYNC_PTHREAD_MUTEX,
                                      {(void*)16},
                                      NVTX_MESSAGE_TYPE_ASCII,
                                      {"queue"}};
    nvtxSyncUser_t handle = nvtxDomainSyncUserCreate(locks, &lock);
    assert(nvtxDomainCreateA("locks") == locks);
    assert(nvtxDomainRegisterStringA(locks, "x") == nvtxDomainRegisterStringW(locks, L"x"));
    nvtxDomainSyncUserAcquireStart(handle);
    nvtxDomainSyncUserAcquireSuccess(handle);
    nvtxDomainSyncUserReleasing(handle);
    nvtxDomainResourceDestroy(nvtxDomainResourceCreate(locks, &mutex));
    nvtxMemHeapReset(locks, NULL);
    nvtxMemHeapReset(locks, NULL);
    nvtxDomainDestroy(NULL);
}

static void bad_calls(void) {
    nvtxEventAttributes_t* attributes;
    nvtxRangeId_t id = nvtxRangeStartA("ended twice");
    char* huge = calloc(1, 1000001);
    nvtxRangeEnd(id);
    nvtxRangeEnd(id);
    nvtxRangeEnd(0x123456789abcull);
    ranges("popped twice", 1);
    assert(nvtxRangePop() < 0);
    nvtxMarkA(NULL);
    nvtxMarkEx(NULL);
    nvtxMarkA("bad \xff");
    nvtxMarkW(L"\x3b1 \xd800");
    nvtxDomainMarkEx((nvtxDomainHandle_t)0xdead0000, registered((nvtxStringHandle_t)0xbeef0000));
    attributes = named("past its size");
    attributes->size = 16;
    nvtxMarkEx(attributes);
    attributes = named("unknown codes");
    attributes->size = 200;
    attributes->payloadType = attributes->colorType = 99;
    nvtxMarkEx(attributes);
    nvtxMarkA(memset(huge, 'x', 1000000));
    free(huge);
}

static void deep(void) {
    for (int depth = 0; depth < 100000; depth++)
        assert(nvtxRangePushA("level") == depth);
    for (int depth = 100000; depth--;)
        assert(nvtxRangePop() == depth);
}

/* Each mark carries the number from which its name is made. */
static void many_names(void) {
    char name[600];
    for (unsigned index = 0; index < 100000; index++) {
        unsigned number = index * 7919 % 6007;
        nvtxEventAttributes_t* attributes = named(name);
        sprintf(name, "%*u%*s", number % 37, number, number % 9 ? number % 19 : 500, "");
        attributes->payloadType = NVTX_PAYLOAD_TYPE_UNSIGNED_INT32;
        attributes->payload.uiValue = number;
        nvtxMarkEx(attributes);
    }
}

static void plain(void) { ranges("plain", 200000); }

static void numbered(void) {
    nvtxEventAttributes_t event = {.version = NVTX_VERSION, .size = sizeof event};
    event.payloadType = NVTX_PAYLOAD_TYPE_UNSIGNED_INT64;
    for (; event.payload.ullValue < 200000; ++event.payload.ullValue) {
        nvtxRangePushEx(&event);
        nvtxRangePop();
        if (event.payload.ullValue % 500 == 0)
            usleep(100);
    }
}

int main(int argc, char** argv) {
    SCENARIO(varied);
    SCENARIO(objects);
    SCENARIO(bad_calls);
    SCENARIO(deep);
    SCENARIO(many_names);
    SCENARIO(plain);
    SCENARIO(numbered);
    return 2;
}
