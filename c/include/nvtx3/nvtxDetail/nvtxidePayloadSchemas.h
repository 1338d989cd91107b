/* What the macros of nvToolsExtPayloadHelper.h expand to.
 * SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
 *
 * The guard and the names that start with NVTX or _NVTX are NVIDIA's, so that whichever copy comes
 * first serves both. NCCL also uses some of them directly. */
#ifndef NVTX_EXT_PAYLOAD_HELPER_INTERNAL_H
#define NVTX_EXT_PAYLOAD_HELPER_INTERNAL_H

#include "nvtxidePreprocessor.h"

/* clang-format off */

#define _NVTX_PAYLOAD_PASS_THROUGH NVTXIDE_PP_OPEN

#define _NVTX_PAYLOAD_DATA_VAR NVTXIDE_PASTE(nvtxPayloadOfLine, __LINE__)

/* The prefix that is pasted to an entry's type must vanish from a nested schema's id. */
#define _NVTX_PAYLOAD_NESTED(id) SCHEMA_ID_FOLLOWS id
#define NVTX_PAYLOAD_ENTRY_SCHEMA_ID_FOLLOWS

/* A member is written `name`, `(name)` or `(name, length)`, which count here as 1, 2 and 3. */
#define NVTXIDE_MEMBER_FORM(stem, member) NVTXIDE_PP_BY_COUNT(stem, NVTXIDE_MEMBER_WIDEN member)
#define NVTXIDE_MEMBER_WIDEN(...) ~, __VA_ARGS__

#define NVTXIDE_MEMBER_NAME(member) NVTXIDE_MEMBER_FORM(NVTXIDE_MEMBER_NAME_, member) member
#define NVTXIDE_MEMBER_NAME_1
#define NVTXIDE_MEMBER_NAME_2(name) name
#define NVTXIDE_MEMBER_NAME_3(name, length) name

#define NVTXIDE_DECLARATOR(member) NVTXIDE_MEMBER_FORM(NVTXIDE_DECLARATOR_, member) member
#define NVTXIDE_DECLARATOR_1
#define NVTXIDE_DECLARATOR_2(name) name
#define NVTXIDE_DECLARATOR_3(name, length) name[length]

/* The struct. */
#define _NVTX_PAYLOAD_TYPEDEF_STRUCT(id, ...) \
    typedef struct { NVTXIDE_PP_EACH(NVTXIDE_FIELD, ~, __VA_ARGS__) } id;
#define NVTXIDE_FIELD(unused, entry) NVTXIDE_FIELD_OF(NVTXIDE_PP_OPEN entry, ~)
#define NVTXIDE_FIELD_OF(...) NVTXIDE_FIELD_FROM_PARTS(__VA_ARGS__)
#define NVTXIDE_FIELD_FROM_PARTS(c_type, member, ...) c_type NVTXIDE_DECLARATOR(member);

/* One entry. Each step supplies the default of the next part. */
#define NVTXIDE_ENTRY(id, entry) NVTXIDE_ENTRY_OF(id, NVTXIDE_PP_OPEN entry)
#define NVTXIDE_TYPED_ENTRY(id, entry) NVTXIDE_ENTRY_OF(id, NVTXIDE_WITHOUT_C_TYPE entry)
#define NVTXIDE_WITHOUT_C_TYPE(c_type, ...) __VA_ARGS__
#define NVTXIDE_ENTRY_OF(id, ...) NVTXIDE_PP_BY_COUNT(NVTXIDE_ENTRY_, __VA_ARGS__)(id, __VA_ARGS__)
#define NVTXIDE_ENTRY_2(...) NVTXIDE_ENTRY_3(__VA_ARGS__, NVTX_NULLPTR)
#define NVTXIDE_ENTRY_3(...) NVTXIDE_ENTRY_4(__VA_ARGS__, NVTX_NULLPTR)
#define NVTXIDE_ENTRY_4(...) NVTXIDE_ENTRY_5(__VA_ARGS__, 0)
#define NVTXIDE_ENTRY_5(...) NVTXIDE_ENTRY_6(__VA_ARGS__, NVTXIDE_NONE)
#define NVTXIDE_ENTRY_6(...) NVTXIDE_ENTRY_7(__VA_ARGS__, NVTX_NULLPTR)
#define NVTXIDE_ENTRY_7(id, member, type, name, description, length, flag, semantics) \
    {NVTX_PAYLOAD_ENTRY_FLAG_##flag, NVTX_PAYLOAD_ENTRY_##type, name, description, length, \
     offsetof(id, NVTXIDE_MEMBER_NAME(member)), semantics, NVTX_NULLPTR},
#define NVTX_PAYLOAD_ENTRY_FLAG_NVTXIDE_NONE 0

/* The entries, closed by an empty one. */
#define NVTXIDE_ENTRY_ARRAY(make_entry, id, ...) \
    nvtxPayloadSchemaEntry_t id##Schema[] = { \
        NVTXIDE_PP_EACH(make_entry, id, __VA_ARGS__) \
        {0, 0, NVTX_NULLPTR, NVTX_NULLPTR, 0, 0, NVTX_NULLPTR, NVTX_NULLPTR}};
#define _NVTX_PAYLOAD_SCHEMA_ENTRIES(id, ...) NVTXIDE_ENTRY_ARRAY(NVTXIDE_ENTRY, id, __VA_ARGS__)
#define _NVTX_PAYLOAD_SCHEMA_INIT_ENTRIES(id, ...) \
    NVTXIDE_ENTRY_ARRAY(NVTXIDE_TYPED_ENTRY, id, __VA_ARGS__)

/* The attributes. `given` is empty, or field bits that end in `|`. */
#define NVTXIDE_HAS(field) NVTX_PAYLOAD_SCHEMA_ATTR_FIELD_##field
#define NVTX_PAYLOAD_SCHEMA_ATTR(id, name, flags, schema_id, given, count) \
    nvtxPayloadSchemaAttr_t id##Attr = { \
        given NVTXIDE_HAS(TYPE) | NVTXIDE_HAS(ENTRIES) | NVTXIDE_HAS(NUM_ENTRIES) | \
            NVTXIDE_HAS(STATIC_SIZE), \
        name, NVTX_PAYLOAD_SCHEMA_TYPE_STATIC, flags, id##Schema, count, sizeof(id), 0, schema_id, \
        NVTX_NULLPTR};

/* A whole schema, by the number of arguments after the struct's name. */
#define NVTXIDE_SCHEMA(make_entry, id, ...) \
    NVTXIDE_PP_BY_COUNT(NVTXIDE_SCHEMA_, __VA_ARGS__)(make_entry, id, __VA_ARGS__)
#define NVTXIDE_SCHEMA_1(make_entry, id, entries) \
    NVTXIDE_SCHEMA_FROM_PARTS(make_entry, id, NVTX_NULLPTR, , 0, 0, entries, )
#define NVTXIDE_SCHEMA_2(make_entry, id, name, entries) \
    NVTXIDE_SCHEMA_3(make_entry, id, name, , entries)
#define NVTXIDE_SCHEMA_3(make_entry, id, name, prefix, entries) \
    NVTXIDE_SCHEMA_FROM_PARTS(make_entry, id, name, prefix, 0, 0, entries, NVTXIDE_HAS(NAME) |)
#define NVTXIDE_SCHEMA_4(make_entry, id, name, prefix, flags, entries) \
    NVTXIDE_SCHEMA_FROM_PARTS(make_entry, id, name, prefix, flags, 0, entries, \
                              NVTXIDE_HAS(NAME) | NVTXIDE_HAS(FLAGS) |)
#define NVTXIDE_SCHEMA_5(...) \
    NVTXIDE_SCHEMA_FROM_PARTS(__VA_ARGS__, \
                              NVTXIDE_HAS(NAME) | NVTXIDE_HAS(FLAGS) | NVTXIDE_HAS(SCHEMA_ID) |)
#define NVTXIDE_SCHEMA_FROM_PARTS(make_entry, id, name, prefix, flags, schema_id, entries, given) \
    prefix NVTXIDE_ENTRY_ARRAY(make_entry, id, NVTXIDE_PP_OPEN entries) \
    prefix NVTX_PAYLOAD_SCHEMA_ATTR(id, name, flags, schema_id, given, NVTXIDE_PP_COUNT entries)

#define _NVTX_DEFINE_SCHEMA_FOR_STRUCT(id, ...) NVTXIDE_SCHEMA(NVTXIDE_ENTRY, id, __VA_ARGS__)
#define _NVTX_DEFINE_STRUCT_WITH_SCHEMA(id, ...) \
    NVTXIDE_STRUCT(id, NVTXIDE_PP_BY_COUNT(NVTXIDE_LAST_OF_, __VA_ARGS__)(__VA_ARGS__)) \
    NVTXIDE_SCHEMA(NVTXIDE_TYPED_ENTRY, id, __VA_ARGS__)
#define NVTXIDE_STRUCT(id, entries) _NVTX_PAYLOAD_TYPEDEF_STRUCT(id, NVTXIDE_PP_OPEN entries)
#define NVTXIDE_LAST_OF_1(last) last
#define NVTXIDE_LAST_OF_2(a, last) last
#define NVTXIDE_LAST_OF_3(a, b, last) last
#define NVTXIDE_LAST_OF_4(a, b, c, last) last
#define NVTXIDE_LAST_OF_5(a, b, c, d, last) last

/* clang-format on */
#endif
