/* Marks and ranges through NVTXW. Their times are on the stream's clock.
 * SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception */
#ifndef NVTXW_EVENT_HELPERS_API
#define NVTXW_EVENT_HELPERS_API

#include "nvtxw3.h"

#include <stddef.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Describes an event whose name is a registered string. 0 leaves a field out. */
typedef struct nvtxwEventAttributes_v1 {
    uint32_t color;
    uint32_t category;
    nvtxStringHandle_t message;
} nvtxwEventAttributes_t;

/** Describes an event whose name is text. With a length of 0, the text ends at its first zero. */
typedef struct nvtxwEventAttributesUtf8_v1 {
    uint32_t color;
    uint32_t category;
    uint32_t messageLength;
    const char* message;
} nvtxwEventAttributesUtf8_t;

/** The schema of each kind of event, or 0 where it is not registered. */
typedef struct nvtxwEventHelperSchemaIds_v1 {
    uint64_t markUtf8;
    uint64_t markRegString;
    uint64_t rangePushPopUtf8;
    uint64_t rangePushPopRegString;
    uint64_t rangeStartEndUtf8;
    uint64_t rangeStartEndRegString;
    uint64_t rangePushUtf8;
    uint64_t rangePushRegString;
    uint64_t rangePop;
    uint64_t rangeStartUtf8;
    uint64_t rangeStartRegString;
    uint64_t rangeEnd;
    /** The text of any `Utf8` event, which travels as a payload of its own. */
    uint64_t eventMessageUtf8;
} nvtxwEventHelperSchemaIds_t;

/** Which of those to register. */
typedef enum nvtxwEventHelperSchemaFlag_v1 {
    NVTXW_EVENT_HELPER_SCHEMA_MARK_UTF8 = 0x1,
    NVTXW_EVENT_HELPER_SCHEMA_MARK_REG_STRING = 0x2,
    NVTXW_EVENT_HELPER_SCHEMA_RANGE_PUSHPOP_UTF8 = 0x4,
    NVTXW_EVENT_HELPER_SCHEMA_RANGE_PUSHPOP_REG_STRING = 0x8,
    NVTXW_EVENT_HELPER_SCHEMA_RANGE_STARTEND_UTF8 = 0x10,
    NVTXW_EVENT_HELPER_SCHEMA_RANGE_STARTEND_REG_STRING = 0x20,
    NVTXW_EVENT_HELPER_SCHEMA_RANGE_PUSH_UTF8 = 0x40,
    NVTXW_EVENT_HELPER_SCHEMA_RANGE_PUSH_REG_STRING = 0x80,
    NVTXW_EVENT_HELPER_SCHEMA_RANGE_POP = 0x100,
    NVTXW_EVENT_HELPER_SCHEMA_RANGE_START_UTF8 = 0x200,
    NVTXW_EVENT_HELPER_SCHEMA_RANGE_START_REG_STRING = 0x400,
    NVTXW_EVENT_HELPER_SCHEMA_RANGE_END = 0x800,
    NVTXW_EVENT_HELPER_SCHEMA_ALL = 0xfff
} nvtxwEventHelperSchemaFlag_t;

/** All that a write needs. The schemas must be those of the stream's domain. For a further stream
 * of that domain, copy the writer and set `stream`. */
typedef struct nvtxwEventWriter_v1 {
    const nvtxwInterface_t* iface;
    nvtxwStreamHandle_t stream;
    nvtxwEventHelperSchemaIds_t schemaIds;
} nvtxwEventWriter_t;

/** `schemaIds` is copied. NULL stands for none. */
NVTX_INLINE_STATIC nvtxwResultCode_t
nvtxwEventWriterInit(nvtxwEventWriter_t* writer, const nvtxwInterface_t* iface,
                     nvtxwStreamHandle_t stream, const nvtxwEventHelperSchemaIds_t* schemaIds) {
    nvtxwEventHelperSchemaIds_t none;
    if (!writer)
        return NVTXW_RESULT_INVALID_ARGUMENT;
    memset(&none, 0, sizeof none);
    writer->schemaIds = schemaIds ? *schemaIds : none;
    writer->iface = iface;
    writer->stream = stream;
    return NVTXW_RESULT_SUCCESS;
}

/* What the backend receives. */

typedef struct nvtxwEventUtf8HeaderAttr_v1 {
    uint32_t color;
    uint32_t category;
} nvtxwEventUtf8HeaderAttr_t;

typedef struct nvtxwEventUtf8Payload_v1 {
    int64_t timestamp;
    nvtxwEventUtf8HeaderAttr_t attr;
} nvtxwEventUtf8Payload_t;

typedef struct nvtxwEventRegStringPayload_v1 {
    int64_t timestamp;
    nvtxwEventAttributes_t attr;
} nvtxwEventRegStringPayload_t;

typedef struct nvtxwRangePopPayload_v1 {
    int64_t timestamp;
} nvtxwRangePopPayload_t;

typedef struct nvtxwRangeEventUtf8Payload_v1 {
    int64_t timestampBegin;
    int64_t timestampEnd;
    nvtxwEventUtf8HeaderAttr_t attr;
} nvtxwRangeEventUtf8Payload_t;

typedef struct nvtxwRangeEventRegStringPayload_v1 {
    int64_t timestampBegin;
    int64_t timestampEnd;
    nvtxwEventAttributes_t attr;
} nvtxwRangeEventRegStringPayload_t;

typedef struct nvtxwRangeIdEventUtf8Payload_v1 {
    nvtxRangeId_t rangeId;
    int64_t timestamp;
    nvtxwEventUtf8HeaderAttr_t attr;
} nvtxwRangeIdEventUtf8Payload_t;

typedef struct nvtxwRangeIdEventRegStringPayload_v1 {
    nvtxRangeId_t rangeId;
    int64_t timestamp;
    nvtxwEventAttributes_t attr;
} nvtxwRangeIdEventRegStringPayload_t;

typedef struct nvtxwRangeEndPayload_v1 {
    nvtxRangeId_t rangeId;
    int64_t timestamp;
} nvtxwRangeEndPayload_t;

/* A schema that is being described. No struct above has padding before or between its members. */
typedef struct nvtxideEventSchema {
    nvtxPayloadSchemaEntry_t entries[5];
    nvtxPayloadSchemaAttr_t attributes;
} nvtxideEventSchema;

NVTX_INLINE_STATIC void nvtxideAddEntry(nvtxideEventSchema* schema, uint64_t flags, uint64_t type,
                                        const char* name, size_t size) {
    nvtxPayloadSchemaEntry_t* entry = &schema->entries[schema->attributes.numEntries++];
    entry->flags = flags;
    entry->type = type;
    entry->name = name;
    entry->offset = schema->attributes.payloadStaticSize;
    schema->attributes.payloadStaticSize += size;
}

NVTX_INLINE_STATIC void nvtxideAddTime(nvtxideEventSchema* schema, uint64_t moment,
                                       const char* name) {
    nvtxideAddEntry(schema, NVTX_PAYLOAD_ENTRY_FLAG_TIMESTAMP | moment,
                    NVTX_PAYLOAD_ENTRY_TYPE_INT64, name, sizeof(int64_t));
}

/* `event` is one of the schema flags for events, or 0 for the payload that holds a text. */
NVTX_INLINE_STATIC void nvtxideDescribeEvent(nvtxideEventSchema* schema, uint64_t event,
                                             int hasHandle) {
    const int isEnd =
        event == NVTX_PAYLOAD_SCHEMA_FLAG_RANGE_POP || event == NVTX_PAYLOAD_SCHEMA_FLAG_RANGE_END;
    memset(schema, 0, sizeof *schema);
    schema->attributes.fieldMask =
        NVTX_PAYLOAD_SCHEMA_ATTR_FIELD_TYPE | NVTX_PAYLOAD_SCHEMA_ATTR_FIELD_FLAGS |
        NVTX_PAYLOAD_SCHEMA_ATTR_FIELD_ENTRIES | NVTX_PAYLOAD_SCHEMA_ATTR_FIELD_NUM_ENTRIES |
        NVTX_PAYLOAD_SCHEMA_ATTR_FIELD_STATIC_SIZE;
    schema->attributes.type =
        event ? NVTX_PAYLOAD_SCHEMA_TYPE_STATIC : NVTX_PAYLOAD_SCHEMA_TYPE_DYNAMIC;
    schema->attributes.flags = event;
    schema->attributes.entries = schema->entries;
    if (!event) {
        nvtxideAddEntry(schema,
                        NVTX_PAYLOAD_ENTRY_FLAG_EVENT_MESSAGE |
                            NVTX_PAYLOAD_ENTRY_FLAG_ARRAY_ZERO_TERMINATED,
                        NVTX_PAYLOAD_ENTRY_TYPE_CSTRING_UTF8, "message", 0);
        return;
    }

    if (event == NVTX_PAYLOAD_SCHEMA_FLAG_RANGE_START ||
        event == NVTX_PAYLOAD_SCHEMA_FLAG_RANGE_END)
        nvtxideAddEntry(schema, 0, NVTX_PAYLOAD_ENTRY_TYPE_RANGE_ID, "rangeId",
                        sizeof(nvtxRangeId_t));
    if (event == NVTX_PAYLOAD_SCHEMA_FLAG_RANGE_PUSHPOP ||
        event == NVTX_PAYLOAD_SCHEMA_FLAG_RANGE_STARTEND) {
        nvtxideAddTime(schema, NVTX_PAYLOAD_ENTRY_FLAG_RANGE_BEGIN, "timestampBegin");
        nvtxideAddTime(schema, NVTX_PAYLOAD_ENTRY_FLAG_RANGE_END, "timestampEnd");
    } else if (event == NVTX_PAYLOAD_SCHEMA_FLAG_MARK) {
        nvtxideAddTime(schema, NVTX_PAYLOAD_ENTRY_FLAG_MARK, "timestamp");
    } else {
        nvtxideAddTime(
            schema, isEnd ? NVTX_PAYLOAD_ENTRY_FLAG_RANGE_END : NVTX_PAYLOAD_ENTRY_FLAG_RANGE_BEGIN,
            "timestamp");
    }
    if (isEnd)
        return;
    nvtxideAddEntry(schema, 0, NVTX_PAYLOAD_ENTRY_TYPE_COLOR_ARGB, "color", sizeof(uint32_t));
    nvtxideAddEntry(schema, 0, NVTX_PAYLOAD_ENTRY_TYPE_CATEGORY, "category", sizeof(uint32_t));
    if (hasHandle)
        nvtxideAddEntry(schema, NVTX_PAYLOAD_ENTRY_FLAG_EVENT_MESSAGE,
                        NVTX_PAYLOAD_ENTRY_TYPE_NVTX_REGISTERED_STRING_HANDLE, "message",
                        sizeof(nvtxwEventAttributes_t) - sizeof(nvtxwEventUtf8HeaderAttr_t));
}

/** Registers the schemas that `schemaMask` selects, by `NVTXW_EVENT_HELPER_SCHEMA_*`. */
NVTX_INLINE_STATIC nvtxwResultCode_t
nvtxwEventSchemasRegister(const nvtxwInterface_t* iface, nvtxDomainHandle_t domain,
                          uint32_t schemaMask, nvtxwEventHelperSchemaIds_t* schemaIdsOut) {
    /* In the order of the ids, which is also that of the mask's bits. */
    static const struct {
        uint8_t event, hasHandle, hasText;
    } kinds[] = {{NVTX_PAYLOAD_SCHEMA_FLAG_MARK, 0, 1},
                 {NVTX_PAYLOAD_SCHEMA_FLAG_MARK, 1, 0},
                 {NVTX_PAYLOAD_SCHEMA_FLAG_RANGE_PUSHPOP, 0, 1},
                 {NVTX_PAYLOAD_SCHEMA_FLAG_RANGE_PUSHPOP, 1, 0},
                 {NVTX_PAYLOAD_SCHEMA_FLAG_RANGE_STARTEND, 0, 1},
                 {NVTX_PAYLOAD_SCHEMA_FLAG_RANGE_STARTEND, 1, 0},
                 {NVTX_PAYLOAD_SCHEMA_FLAG_RANGE_PUSH, 0, 1},
                 {NVTX_PAYLOAD_SCHEMA_FLAG_RANGE_PUSH, 1, 0},
                 {NVTX_PAYLOAD_SCHEMA_FLAG_RANGE_POP, 0, 0},
                 {NVTX_PAYLOAD_SCHEMA_FLAG_RANGE_START, 0, 1},
                 {NVTX_PAYLOAD_SCHEMA_FLAG_RANGE_START, 1, 0},
                 {NVTX_PAYLOAD_SCHEMA_FLAG_RANGE_END, 0, 0},
                 {0, 0, 0}};
    uint64_t ids[sizeof kinds / sizeof *kinds] = {0};
    nvtxwResultCode_t result = NVTXW_RESULT_SUCCESS;
    nvtxideEventSchema schema;
    int needsText = 0;
    size_t index;
    if (!NVTXW_INTERFACE_HAS(iface, SchemaRegister) || !domain || !schemaIdsOut || !schemaMask ||
        schemaMask > NVTXW_EVENT_HELPER_SCHEMA_ALL)
        return NVTXW_RESULT_INVALID_ARGUMENT;
    for (index = 0; index < sizeof ids / sizeof *ids && result == NVTXW_RESULT_SUCCESS; ++index) {
        if (kinds[index].event ? (schemaMask >> index & 1) != 0 : needsText != 0) {
            needsText |= kinds[index].hasText;
            nvtxideDescribeEvent(&schema, kinds[index].event, kinds[index].hasHandle);
            result = iface->SchemaRegister(domain, &schema.attributes, &ids[index]);
        }
    }
    memcpy(schemaIdsOut, ids, sizeof *schemaIdsOut);
    return result;
}

NVTX_INLINE_STATIC nvtxwResultCode_t nvtxideWritePayloads(const nvtxwInterface_t* iface,
                                                          nvtxwStreamHandle_t stream,
                                                          const nvtxPayloadData_t* payloads,
                                                          size_t count) {
    size_t index;
    for (index = 0; index < count; ++index) {
        if (!payloads[index].schemaId || !payloads[index].size || !payloads[index].payload)
            return NVTXW_RESULT_INVALID_ARGUMENT;
    }
    return NVTXW_INTERFACE_HAS(iface, EventWrite) && stream
               ? iface->EventWrite(stream, payloads, count)
               : NVTXW_RESULT_INVALID_ARGUMENT;
}

NVTX_INLINE_STATIC nvtxPayloadData_t nvtxidePayloadOf(uint64_t schemaId, const void* bytes,
                                                      size_t size) {
    nvtxPayloadData_t payload;
    payload.schemaId = schemaId;
    payload.size = size;
    payload.payload = bytes;
    return payload;
}

NVTX_INLINE_STATIC nvtxwResultCode_t nvtxwEventHelperImplWritePayload(const nvtxwInterface_t* iface,
                                                                      nvtxwStreamHandle_t stream,
                                                                      uint64_t schemaId,
                                                                      const void* payload,
                                                                      size_t payloadSize) {
    const nvtxPayloadData_t only = nvtxidePayloadOf(schemaId, payload, payloadSize);
    return nvtxideWritePayloads(iface, stream, &only, 1);
}

NVTX_INLINE_STATIC nvtxwResultCode_t
nvtxwEventHelperImplWriteUtf8(const nvtxwInterface_t* iface, nvtxwStreamHandle_t stream,
                              uint64_t schemaId, uint64_t messageSchemaId, const void* header,
                              size_t headerSize, const char* message, uint32_t messageLength) {
    nvtxPayloadData_t both[2];
    both[0] = nvtxidePayloadOf(schemaId, header, headerSize);
    /* A backend ignores a payload of no bytes, so an empty text is sent as its terminator. */
    if (message && (messageLength || *message))
        both[1] = nvtxidePayloadOf(messageSchemaId, message,
                                   messageLength ? messageLength : strlen(message));
    else
        both[1] = nvtxidePayloadOf(messageSchemaId, "", 1);
    return nvtxideWritePayloads(iface, stream, both, 2);
}

/* These end a function that has `writer`, `payload` and, for the last two, `attr`. */
#define NVTXIDE_WRITE(schema)                                                                      \
    return writer ? nvtxwEventHelperImplWritePayload(writer->iface, writer->stream,                \
                                                     writer->schemaIds.schema, &payload,           \
                                                     sizeof payload)                               \
                  : NVTXW_RESULT_INVALID_ARGUMENT
#define NVTXIDE_WRITE_WITH_HANDLE(schema)                                                          \
    payload.attr = attr;                                                                           \
    NVTXIDE_WRITE(schema)
#define NVTXIDE_WRITE_WITH_TEXT(schema)                                                            \
    payload.attr.color = attr.color;                                                               \
    payload.attr.category = attr.category;                                                         \
    return writer                                                                                  \
               ? nvtxwEventHelperImplWriteUtf8(writer->iface, writer->stream,                      \
                                               writer->schemaIds.schema,                           \
                                               writer->schemaIds.eventMessageUtf8, &payload,       \
                                               sizeof payload, attr.message, attr.messageLength)   \
               : NVTXW_RESULT_INVALID_ARGUMENT

/** An instant. */
NVTX_INLINE_STATIC nvtxwResultCode_t nvtxwMarkWrite(const nvtxwEventWriter_t* writer,
                                                    int64_t timestamp,
                                                    nvtxwEventAttributes_t attr) {
    nvtxwEventRegStringPayload_t payload;
    payload.timestamp = timestamp;
    NVTXIDE_WRITE_WITH_HANDLE(markRegString);
}

NVTX_INLINE_STATIC nvtxwResultCode_t nvtxwMarkWriteUtf8(const nvtxwEventWriter_t* writer,
                                                        int64_t timestamp,
                                                        nvtxwEventAttributesUtf8_t attr) {
    nvtxwEventUtf8Payload_t payload;
    payload.timestamp = timestamp;
    NVTXIDE_WRITE_WITH_TEXT(markUtf8);
}

/** A whole range that nests with others. */
NVTX_INLINE_STATIC nvtxwResultCode_t nvtxwRangePushPopWrite(const nvtxwEventWriter_t* writer,
                                                            int64_t timestampBegin,
                                                            int64_t timestampEnd,
                                                            nvtxwEventAttributes_t attr) {
    nvtxwRangeEventRegStringPayload_t payload;
    payload.timestampBegin = timestampBegin;
    payload.timestampEnd = timestampEnd;
    NVTXIDE_WRITE_WITH_HANDLE(rangePushPopRegString);
}

NVTX_INLINE_STATIC nvtxwResultCode_t nvtxwRangePushPopWriteUtf8(const nvtxwEventWriter_t* writer,
                                                                int64_t timestampBegin,
                                                                int64_t timestampEnd,
                                                                nvtxwEventAttributesUtf8_t attr) {
    nvtxwRangeEventUtf8Payload_t payload;
    payload.timestampBegin = timestampBegin;
    payload.timestampEnd = timestampEnd;
    NVTXIDE_WRITE_WITH_TEXT(rangePushPopUtf8);
}

/** A whole range that may overlap others. */
NVTX_INLINE_STATIC nvtxwResultCode_t nvtxwRangeStartEndWrite(const nvtxwEventWriter_t* writer,
                                                             int64_t timestampBegin,
                                                             int64_t timestampEnd,
                                                             nvtxwEventAttributes_t attr) {
    nvtxwRangeEventRegStringPayload_t payload;
    payload.timestampBegin = timestampBegin;
    payload.timestampEnd = timestampEnd;
    NVTXIDE_WRITE_WITH_HANDLE(rangeStartEndRegString);
}

NVTX_INLINE_STATIC nvtxwResultCode_t nvtxwRangeStartEndWriteUtf8(const nvtxwEventWriter_t* writer,
                                                                 int64_t timestampBegin,
                                                                 int64_t timestampEnd,
                                                                 nvtxwEventAttributesUtf8_t attr) {
    nvtxwRangeEventUtf8Payload_t payload;
    payload.timestampBegin = timestampBegin;
    payload.timestampEnd = timestampEnd;
    NVTXIDE_WRITE_WITH_TEXT(rangeStartEndUtf8);
}

/** The start of a range that the stream's matching pop ends. */
NVTX_INLINE_STATIC nvtxwResultCode_t nvtxwRangePushWrite(const nvtxwEventWriter_t* writer,
                                                         int64_t timestamp,
                                                         nvtxwEventAttributes_t attr) {
    nvtxwEventRegStringPayload_t payload;
    payload.timestamp = timestamp;
    NVTXIDE_WRITE_WITH_HANDLE(rangePushRegString);
}

NVTX_INLINE_STATIC nvtxwResultCode_t nvtxwRangePushWriteUtf8(const nvtxwEventWriter_t* writer,
                                                             int64_t timestamp,
                                                             nvtxwEventAttributesUtf8_t attr) {
    nvtxwEventUtf8Payload_t payload;
    payload.timestamp = timestamp;
    NVTXIDE_WRITE_WITH_TEXT(rangePushUtf8);
}

NVTX_INLINE_STATIC nvtxwResultCode_t nvtxwRangePopWrite(const nvtxwEventWriter_t* writer,
                                                        int64_t timestamp) {
    nvtxwRangePopPayload_t payload;
    payload.timestamp = timestamp;
    NVTXIDE_WRITE(rangePop);
}

/** The start of a range that the end with the same id ends. */
NVTX_INLINE_STATIC nvtxwResultCode_t nvtxwRangeStartWrite(const nvtxwEventWriter_t* writer,
                                                          int64_t timestamp, nvtxRangeId_t rangeId,
                                                          nvtxwEventAttributes_t attr) {
    nvtxwRangeIdEventRegStringPayload_t payload;
    payload.timestamp = timestamp;
    payload.rangeId = rangeId;
    NVTXIDE_WRITE_WITH_HANDLE(rangeStartRegString);
}

NVTX_INLINE_STATIC nvtxwResultCode_t nvtxwRangeStartWriteUtf8(const nvtxwEventWriter_t* writer,
                                                              int64_t timestamp,
                                                              nvtxRangeId_t rangeId,
                                                              nvtxwEventAttributesUtf8_t attr) {
    nvtxwRangeIdEventUtf8Payload_t payload;
    payload.timestamp = timestamp;
    payload.rangeId = rangeId;
    NVTXIDE_WRITE_WITH_TEXT(rangeStartUtf8);
}

NVTX_INLINE_STATIC nvtxwResultCode_t nvtxwRangeEndWrite(const nvtxwEventWriter_t* writer,
                                                        int64_t timestamp, nvtxRangeId_t rangeId) {
    nvtxwRangeEndPayload_t payload;
    payload.timestamp = timestamp;
    payload.rangeId = rangeId;
    NVTXIDE_WRITE(rangeEnd);
}

#undef NVTXIDE_WRITE
#undef NVTXIDE_WRITE_WITH_HANDLE
#undef NVTXIDE_WRITE_WITH_TEXT

#ifdef __cplusplus
}
#endif

#endif
