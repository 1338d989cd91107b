/* Macros that describe a struct to a tool, so that it can be sent as a payload.
 * SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
 *
 *     NVTX_DEFINE_STRUCT_WITH_SCHEMA(copy_info, "copy", static const, NVTX_PAYLOAD_ENTRIES(
 *         (size_t, bytes, TYPE_SIZE, "bytes"),
 *         (char, (peer, 16), TYPE_CSTRING, "peer", "the other host", 16)))
 *
 *     uint64_t schema = NVTX_PAYLOAD_SCHEMA_REGISTER(domain, copy_info);
 *
 * After the struct's name come these arguments. Each of the first four needs those before it.
 *
 *     name      the schema's name
 *     prefix    what precedes the two variables that are defined, such as `static const`
 *     flags     NVTX_PAYLOAD_SCHEMA_FLAG_* values
 *     id        a schema id that the program chooses
 *     entries   always last: up to 16 of (member, type, name, description, length, flag, semantics)
 *
 * An entry may stop after `type`. Its type and flag are written without NVTX_PAYLOAD_ENTRY_ and
 * NVTX_PAYLOAD_ENTRY_FLAG_. The variables are named STRUCTSchema and STRUCTAttr.
 */
#ifndef NVTXIDE_PAYLOAD_HELPER_H
#define NVTXIDE_PAYLOAD_HELPER_H

/* Before C99 and C++11, variadic macros are an extension that only a system header may use. */
#if defined(__GNUC__) &&                                                                           \
    ((defined(NVTX_AS_SYSTEM_HEADER) && !defined(NVTXIDE_QUIETS_NVIDIAS_HEADERS)) ||               \
     !((defined(__cplusplus) && __cplusplus >= 201103L) ||                                         \
       (defined(__STDC_VERSION__) && __STDC_VERSION__ >= 199901L)))
#pragma GCC system_header
#endif

#include "nvToolsExtPayload.h"
#include "nvtxDetail/nvtxidePayloadSchemas.h"

/* NVIDIA's copy of this header has no guard. It may come before or after this one only because
 * these definitions have the same tokens and spacing, which the preprocessor accepts twice. */
/* clang-format off */

/* Introduces the list of entries. */
#define NVTX_PAYLOAD_ENTRIES

/* The type of an entry that has a schema of its own. */
#define NVTX_PAYLOAD_NESTED(schemaId) _NVTX_PAYLOAD_NESTED(schemaId)

/* Defines a struct from (C type, member) pairs. */
#define NVTX_DEFINE_STRUCT(struct_id, ...) _NVTX_PAYLOAD_TYPEDEF_STRUCT(struct_id, __VA_ARGS__)

/* Defines the schema of a struct that exists. */
#define NVTX_DEFINE_SCHEMA_FOR_STRUCT(struct_id, ...) \
    _NVTX_DEFINE_SCHEMA_FOR_STRUCT(struct_id, __VA_ARGS__)

/* Defines a struct and its schema. Each entry starts with the member's C type, and an array
 * member is written (member, length). */
#define NVTX_DEFINE_STRUCT_WITH_SCHEMA(struct_id, ...) \
    _NVTX_DEFINE_STRUCT_WITH_SCHEMA(struct_id, __VA_ARGS__)

/* Registers a schema that these macros defined, and gives its id. */
#define NVTX_PAYLOAD_SCHEMA_REGISTER(domain, struct_id) \
    nvtxPayloadSchemaRegister(domain, &struct_id##Attr)

/* These two also register the schema, and keep its id in STRUCT_schemaId. */
#define NVTX_DEFINE_SCHEMA_FOR_STRUCT_AND_REGISTER(domain, struct_id, ...) \
    _NVTX_DEFINE_SCHEMA_FOR_STRUCT(struct_id, __VA_ARGS__) \
    const uint64_t struct_id##_schemaId = nvtxPayloadSchemaRegister(domain, &struct_id##Attr);
#define NVTX_DEFINE_STRUCT_WITH_SCHEMA_AND_REGISTER(domain, struct_id, ...) \
    _NVTX_DEFINE_STRUCT_WITH_SCHEMA(struct_id, __VA_ARGS__) \
    const uint64_t struct_id##_schemaId = nvtxPayloadSchemaRegister(domain, &struct_id##Attr);

/* clang-format on */
#endif
