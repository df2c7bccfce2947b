#include "nif_block.h"

#include <inttypes.h>

#define MOST_TYPES_SHOWN 16

static void append_printable(Blob *text, Bytes bytes)
{
    for (size_t i = 0; i < MIN(bytes.size, 60); i++)
        blob_u8(text, bytes.data[i] >= ' ' && bytes.data[i] < 0x7F ? bytes.data[i] : '?');
}

void nif_describe(const Nif *nif, Error *error)
{
    SCOPED Blob *text = blob_new();
    blob_printf(text, "header line \"");
    append_printable(text, nif->line);
    blob_printf(text, "\"");
    if (nif->version)
        blob_printf(text, "; version %u.%u.%u.%u", nif->version >> 24, nif->version >> 16 & 0xFF,
                    nif->version >> 8 & 0xFF, nif->version & 0xFF);
    for (size_t i = 0; i < MIN(nif->type_count, MOST_TYPES_SHOWN); i++) {
        blob_printf(text, "%s", i ? ", " : "; block types ");
        append_printable(text, nif->types[i]);
    }
    error_set(error, error->code, "%s (%s%s)", error->text, blob_text(text),
              nif->type_count > MOST_TYPES_SHOWN ? ", ..." : "");
}

static bool is_located(const Nif *nif, int64_t block)
{
    return block >= 0 && (uint64_t)block < nif->located_count;
}

bool nif_is(const Nif *nif, int64_t block, const char *type)
{
    if (!is_located(nif, block))
        return false;
    /* A type's name may go on with arguments, each after a byte of 1. */
    Bytes name = nif->blocks[block].type;
    size_t length = strlen(type);
    return bytes_begin_with(name, type) && (name.size == length || name.data[length] == 1);
}

Reader nif_open(const Nif *nif, int64_t block)
{
    if (!is_located(nif, block))
        return (Reader){.data = nif->bytes.data, .failed = true};
    const NifBlock *found = &nif->blocks[block];
    return reader_at((Bytes){nif->bytes.data, found->offset + found->size}, found->offset);
}

Bytes nif_sized(Reader *reader)
{
    return reader_bytes(reader, reader_u32(reader));
}

Bytes nif_string(const Nif *nif, Reader *reader)
{
    if (nif->version < NIF_SINCE_STRING_TABLE)
        return nif_sized(reader);
    size_t index = reader_u32(reader);
    return !reader->failed && index < nif->string_count ? nif->strings[index] : bytes_of_text("");
}

Reader nif_list(Reader *reader, size_t item_size)
{
    size_t count = reader_u32(reader), start = reader->at;
    if (reader_holds(reader, count, item_size))
        reader_take(reader, count * item_size);
    return (Reader){reader->data, reader->at, start, reader->failed};
}

bool nif_check(const Nif *nif, int64_t block, const Reader *reader, Error *error)
{
    if (!reader->failed)
        return true;
    error_set(error, EDAMAGED, "a field at offset %zu runs past the end of the block", reader->at);
    return nif_blame(nif, block, error);
}

bool nif_blame(const Nif *nif, int64_t block, Error *error)
{
    if (block < 0 || (uint64_t)block >= nif->block_count)
        return FAIL(error, EDAMAGED, "there is no block %" PRId64, block);
    SCOPED Blob *type = blob_new();
    append_printable(type, nif->blocks[block].type);
    return FAIL_IN(error, "block %" PRId64 " (%s, at offset %zu)", block, blob_text(type),
                   nif->blocks[block].offset);
}

bool nif_check_type(const Nif *nif, int32_t block, const char *type, Error *error)
{
    return nif_is(nif, block, type) ||
           FAIL(error, EDAMAGED, "it refers to block %d, which is no %s", block, type);
}
