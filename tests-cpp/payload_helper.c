/* Every macro of nvToolsExtPayloadHelper.h, with every number of arguments. Also built as C++. */
#include <nvtx3/nvToolsExtPayload.h>
#include <nvtx3/nvToolsExtPayloadHelper.h>

#include <stdio.h>

#define STATIC_ID (NVTX_PAYLOAD_SCHEMA_ID_STATIC_START + 5)

static const nvtxSemanticsHeader_t meaning = {sizeof meaning, 77, 1, NULL};

/* clang-format off */
NVTX_DEFINE_STRUCT(sample, (double, weight), (uint8_t, level), (float, position[3]),
                   (char, label[8]), (int, plain), (int, counted))
typedef sample bare, named, prefixed, flagged, numbered;

NVTX_DEFINE_SCHEMA_FOR_STRUCT(sample, "sample", static const, NVTX_PAYLOAD_ENTRIES(
    (weight, TYPE_DOUBLE),
    (level, TYPE_UINT8, "level"),
    (plain, TYPE_INT, "plain", "has a description"),
    (label, TYPE_CSTRING, "label", NULL, 8),
    (position, TYPE_FLOAT, "position", NULL, 3, ARRAY_FIXED_SIZE),
    (counted, TYPE_INT, "counted", NULL, 0, UNUSED, &meaning)))
NVTX_DEFINE_SCHEMA_FOR_STRUCT(bare, NVTX_PAYLOAD_ENTRIES((level, TYPE_UINT8)))
NVTX_DEFINE_SCHEMA_FOR_STRUCT(named, "named", ((level, TYPE_UINT8)))
NVTX_DEFINE_SCHEMA_FOR_STRUCT(prefixed, "empty prefix", , ((level, TYPE_UINT8)))
NVTX_DEFINE_SCHEMA_FOR_STRUCT(flagged, "flagged", static, NVTX_PAYLOAD_SCHEMA_FLAG_DEEP_COPY,
                              ((level, TYPE_UINT8)))
NVTX_DEFINE_SCHEMA_FOR_STRUCT(numbered, "numbered", static, 0, STATIC_ID, ((level, TYPE_UINT8)))

NVTX_DEFINE_STRUCT_WITH_SCHEMA(transfer, "transfer", static const, 0, STATIC_ID + 1, (
    (char, tag, TYPE_CHAR),
    (size_t, bytes, TYPE_SIZE, "bytes"),
    (numbered, inner, NVTX_PAYLOAD_NESTED(STATIC_ID), "inner", "nested"),
    (char, (peer, 16), TYPE_CSTRING, "peer", NULL, 16),
    (const char*, (note), TYPE_CSTRING, "note", NULL, 0, POINTER),
    (short, (shape, 2), TYPE_SHORT, "shape", NULL, 2, ARRAY_FIXED_SIZE)))
NVTX_DEFINE_STRUCT_WITH_SCHEMA(many, (
    (char, a, TYPE_CHAR), (char, b, TYPE_CHAR), (char, c, TYPE_CHAR), (char, d, TYPE_CHAR),
    (char, e, TYPE_CHAR), (char, f, TYPE_CHAR), (char, g, TYPE_CHAR), (char, h, TYPE_CHAR),
    (char, i, TYPE_CHAR), (char, j, TYPE_CHAR), (char, k, TYPE_CHAR), (char, l, TYPE_CHAR),
    (char, m, TYPE_CHAR), (char, n, TYPE_CHAR), (int, o, TYPE_INT)))
NVTX_DEFINE_STRUCT_WITH_SCHEMA(two, "two", ((int, value, TYPE_INT)))
NVTX_DEFINE_STRUCT_WITH_SCHEMA(three, "three", static, ((int, value, TYPE_INT)))
NVTX_DEFINE_STRUCT_WITH_SCHEMA(four, "four", static, NVTX_PAYLOAD_SCHEMA_FLAG_REFERENCED,
                               ((int, value, TYPE_INT)))

/* NCCL builds its schemas from these parts. */
#define STRUCT_AND_ENTRIES(name, entries) \
    _NVTX_PAYLOAD_TYPEDEF_STRUCT(name, _NVTX_PAYLOAD_PASS_THROUGH entries) \
    static const _NVTX_PAYLOAD_SCHEMA_INIT_ENTRIES(name, _NVTX_PAYLOAD_PASS_THROUGH entries)
STRUCT_AND_ENTRIES(collective, NVTX_PAYLOAD_ENTRIES((int, root, TYPE_INT, "root")))
static NVTX_PAYLOAD_SCHEMA_ATTR(collective, NULL, 0, 0, , 1)
    /* clang-format on */

    static void print_schema(const nvtxPayloadSchemaAttr_t* schema) {
    size_t i;
    printf("%s: fields %d, type %d, flags %d, size %d, id %d\n", schema->name ? schema->name : "-",
           (int)schema->fieldMask, (int)schema->type, (int)schema->flags,
           (int)schema->payloadStaticSize, (int)schema->schemaId);
    for (i = 0; i <= schema->numEntries; ++i) {
        const nvtxPayloadSchemaEntry_t* entry = &schema->entries[i];
        printf("  %s (%s): flags %d, type %d, length %d, offset %d, semantics %d\n",
               entry->name ? entry->name : "-", entry->description ? entry->description : "-",
               (int)entry->flags, (int)entry->type, (int)entry->arrayOrUnionDetail,
               (int)entry->offset, entry->semantics == &meaning);
    }
}

int main(void) {
    const nvtxPayloadSchemaAttr_t* const schemas[] = {
        &sampleAttr,   &bareAttr, &namedAttr, &prefixedAttr, &flaggedAttr, &numberedAttr,
        &transferAttr, &manyAttr, &twoAttr,   &threeAttr,    &fourAttr,    &collectiveAttr};
    typedef sample existing;
    NVTX_DEFINE_SCHEMA_FOR_STRUCT_AND_REGISTER(NULL, existing, "existing", ((level, TYPE_UINT8)))
    NVTX_DEFINE_STRUCT_WITH_SCHEMA_AND_REGISTER(NULL, local, "local", ((int, value, TYPE_INT)))
    uint64_t const sample_id = NVTX_PAYLOAD_SCHEMA_REGISTER(NULL, sample);
    size_t i;

    printf("ids %d %d %d\n", (int)existing_schemaId, (int)local_schemaId, (int)sample_id);
    for (i = 0; i < sizeof schemas / sizeof schemas[0]; ++i)
        print_schema(schemas[i]);
    return 0;
}
