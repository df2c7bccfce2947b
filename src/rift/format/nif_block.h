/* A NIF that has been read, and the fields of its blocks. */
#pragma once

#include "creaturefs/base/blob.h"
#include "creaturefs/base/reader.h"

#define NIF_VERSION(a, b, c, d) ((uint32_t)(a) << 24 | (b) << 16 | (c) << 8 | (d))
#define NIF_SINCE_STRING_TABLE NIF_VERSION(20, 1, 0, 1)
#define NIF_SINCE_SIZE_TABLE NIF_VERSION(20, 2, 0, 5)
#define NIF_TYPE_MASK 0x7FFF /* the top bit of a type's index is a flag of PhysX blocks */
/* What Bytes give to "%.*s". Names from files can be of any length. */
#define SHOWN(bytes) (int)MIN((bytes).size, 60), (const char *)(bytes).data

typedef struct {
    Bytes type;
    size_t offset, size;
    uint16_t type_index; /* as it is stored, with its flag */
} NifBlock;

/* An object, which borrows the bytes that it was read from. */
typedef struct Nif {
    Bytes bytes, line;
    uint32_t version;
    Bytes *types, *strings;
    size_t type_count, string_count;
    NifBlock *blocks;
    size_t block_count;
    /* Without a size table, the blocks from the first of an unknown type on cannot be found. */
    size_t located_count;
    size_t count_at, types_at; /* of the count of blocks, and of types */
    size_t sizes_at;           /* 0 if the version has no size table */
    Bytes groups;              /* with their count */
    Bytes roots;               /* references */
    size_t end;                /* of the footer */
    bool cut_short;
} Nif;

/* Adds to an error what a report about the file needs: header line, version and block types. */
void nif_describe(const Nif *nif, Error *error);

/* A block reference may be any number: one that names no block is of no type. */

bool nif_is(const Nif *nif, int64_t block, const char *type);
/* Ends with the block, and counts offsets from the start of the file. */
Reader nif_open(const Nif *nif, int64_t block);
/* A length and as many bytes. */
Bytes nif_sized(Reader *reader);
/* A string, inline or from the table as the version has it. Empty for none. */
Bytes nif_string(const Nif *nif, Reader *reader);
/* A count and that many items of one size, as a reader of the items. */
Reader nif_list(Reader *reader, size_t item_size);
/* These name the block in the error, and return false. */
bool nif_check(const Nif *nif, int64_t block, const Reader *reader, Error *error);
bool nif_blame(const Nif *nif, int64_t block, Error *error);
/* For a reference that must lead to one type. The caller names the block that refers. */
bool nif_check_type(const Nif *nif, int32_t block, const char *type, Error *error);
