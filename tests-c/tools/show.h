/* Prints NVTX arguments without any address that changes between runs. */

#include <inttypes.h>
#include <stdio.h>

static void show_signed(long long value) { printf(" %lld", value); }
static void show_unsigned(unsigned long long value) { printf(" %#llx", value); }
static void show_real(double value) { printf(" %g", value); }
static void show_handle(const void* handle) { show_unsigned((uintptr_t)handle); }
static void show_text(const char* text) { text ? printf(" \"%s\"", text) : printf(" NULL"); }

static void show_wide(const wchar_t* text) {
    printf(text ? " L\"" : " NULL");
    for (; text && *text; text++)
        printf(*text < 127 ? "%c" : "\\u%04x", (int)*text);
    printf(text ? "\"" : " ");
}

static void show_bytes(const void* bytes, size_t size) {
    printf(" <");
    for (size_t i = 0; bytes && size != SIZE_MAX && i < size; i++)
        printf("%02x", ((const unsigned char*)bytes)[i]);
    printf(">");
}

static void show_message(int32_t type, nvtxMessageValue_t message) {
    if (type == NVTX_MESSAGE_TYPE_ASCII)
        show_text(message.ascii);
    else if (type == NVTX_MESSAGE_TYPE_UNICODE)
        show_wide(message.unicode);
    else if (type == NVTX_MESSAGE_TYPE_REGISTERED)
        printf(" registered=%p", (void*)message.registered);
}

static void show_payloads(const nvtxPayloadData_t* list, size_t count) {
    for (size_t i = 0; list && i < count; i++) {
        printf(" schema=%#" PRIx64 " size=%zd", list[i].schemaId, list[i].size);
        show_bytes(list[i].payload, list[i].size);
    }
}

static void show_semantics(const nvtxSemanticsHeader_t* link) {
    for (; link; link = link->next) {
        printf(" semantics=%d", link->semanticId);
        if (link->semanticId == NVTX_SEMANTIC_ID_SCOPE_V1)
            show_unsigned(((const nvtxSemanticsScope_t*)link)->scopeId);
        if (link->semanticId == NVTX_SEMANTIC_ID_TIME_V1)
            show_unsigned(((const nvtxSemanticsTime_t*)link)->timeDomainId);
    }
}

#define SCALARS                                                                                    \
    long long : show_signed,                                                                       \
                unsigned long long : show_unsigned,                                                \
                                     int : show_signed,                                            \
                                           long : show_signed,                                     \
                                                  signed char : show_signed,                       \
                                                                unsigned char : show_unsigned,     \
                                                                                unsigned short     \
        : show_unsigned,                                                                           \
          unsigned : show_unsigned,                                                                \
                     unsigned long : show_unsigned,                                                \
                                     double : show_real,                                           \
                                              const char* : show_text,                             \
                                                            const wchar_t* : show_wide,            \
                                                                             default : show_handle
#define FIELD(name) _Generic(it->name, SCALARS)(it->name);

/* clang-format off */
#define STRUCTS(X)                                                                                 \
    X(nvtxEventAttributes_t,                                                                       \
      printf(" v%d/%d", it->version, it->size);                                                    \
      show_message(it->messageType, it->message);                                                  \
      if (it->category) printf(" category=%u", it->category);                                      \
      if (it->colorType) printf(" color%d=%#010x", it->colorType, it->color);                      \
      if (it->payloadType == NVTX_PAYLOAD_TYPE_EXT)                                                \
          show_payloads((const void*)(uintptr_t)it->payload.ullValue, (size_t)it->reserved0);      \
      else if (it->payloadType)                                                                    \
          printf(" payload%d=%#" PRIx64, it->payloadType,                                          \
                 it->payloadType < 4 ? it->payload.ullValue : it->payload.uiValue);)               \
    X(nvtxSyncUserAttributes_t, FIELD(size) show_message(it->messageType, it->message);)           \
    X(nvtxPayloadSchemaAttr_t,                                                                     \
      FIELD(fieldMask) FIELD(name) FIELD(type) FIELD(flags) FIELD(payloadStaticSize)               \
      FIELD(packAlign) FIELD(schemaId)                                                             \
      for (size_t i = 0; i < it->numEntries; i++) {                                                \
          printf(" |");                                                                            \
          FIELD(entries[i].flags) FIELD(entries[i].type) FIELD(entries[i].name)                    \
          FIELD(entries[i].description) FIELD(entries[i].arrayOrUnionDetail)                       \
          FIELD(entries[i].offset) show_semantics(it->entries[i].semantics);                       \
      })                                                                                           \
    X(nvtxPayloadEnumAttr_t,                                                                       \
      FIELD(fieldMask) FIELD(name) FIELD(sizeOfEnum) FIELD(schemaId)                               \
      for (size_t i = 0; i < it->numEntries; i++) { FIELD(entries[i].name) FIELD(entries[i].value) }) \
    X(nvtxScopeAttr_t, FIELD(path) FIELD(parentScope) FIELD(scopeId))                              \
    X(nvtxTimeDomainAttr_t, FIELD(scopeId) FIELD(timestampTypeId) FIELD(timeDomainId)              \
      FIELD(timerFlags) FIELD(timerResolution) FIELD(timerStart))                                  \
    X(nvtxEventBatch_t, FIELD(eventSchemaId) FIELD(scope) show_bytes(it->events, it->size);)       \
    X(nvtxCounterAttr_t,                                                                           \
      FIELD(schemaId) FIELD(name) FIELD(scopeId) FIELD(counterId) show_semantics(it->semantics);)  \
    X(nvtxCounterBatch_t,                                                                          \
      FIELD(counterId) FIELD(flags) show_bytes(it->counters, it->countersSize);                    \
      show_bytes(it->timestamps, it->timestampsSize);)                                             \
    X(nvtxMemHeapDesc_t, FIELD(usage) show_message((int32_t)it->messageType, it->message);)        \
    X(nvtxMemRegionsRegisterBatch_t,                                                               \
      FIELD(heap) FIELD(regionCount)                                                               \
      for (size_t i = 0; it->regionHandleElementsOut && i < it->regionCount; i++)                  \
          it->regionHandleElementsOut[i] = (nvtxMemRegionHandle_t)new_id();)                       \
    X(nvtxMemRegionsResizeBatch_t, FIELD(regionDescCount))                                         \
    X(nvtxMemMarkInitializedBatch_t, FIELD(regionDescCount))                                       \
    X(nvtxMemRegionsUnregisterBatch_t,                                                             \
      for (size_t i = 0; i < it->refCount; i++) FIELD(refElements[i].handle))                      \
    X(nvtxMemRegionsNameBatch_t,                                                                   \
      for (size_t i = 0; i < it->regionCount; i++) {                                               \
          FIELD(regionElements[i].region.handle)                                                   \
          show_message((int32_t)it->regionElements[i].nameType, it->regionElements[i].name);       \
      })                                                                                           \
    X(nvtxMemPermissionsAssignBatch_t,                                                             \
      FIELD(permissions)                                                                           \
      for (size_t i = 0; i < it->regionCount; i++) FIELD(regionElements[i].region.handle))

#define DEFINE_SHOW(type, ...)                                                                     \
    static void show_##type(const type* it) {                                                      \
        if (!it) { printf(" NULL"); return; }                                                      \
        __VA_ARGS__                                                                                \
    }
STRUCTS(DEFINE_SHOW)
DEFINE_SHOW(nvtxResourceAttributes_t,
            FIELD(identifierType) FIELD(identifier.ullValue) show_message(it->messageType, it->message);)

#define CHOOSE_SHOW(type, ...) const type*: show_##type,
#define SHOW(value)                                                                                \
    _Generic(value, STRUCTS(CHOOSE_SHOW) nvtxResourceAttributes_t*: show_nvtxResourceAttributes_t, \
             SCALARS)(value);
/* clang-format on */
