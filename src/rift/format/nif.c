#include "nif.h"

#include "creaturefs/base/limits.h"
#include "nif_layout.h"

#define OLDEST NIF_VERSION(10, 1, 0, 0)
#define SINCE_BYTE_ORDER NIF_VERSION(20, 0, 0, 3)
#define SINCE_METADATA NIF_VERSION(30, 0, 0, 0)
#define LONGEST_LINE 128
#define MOST_ITEMS (1U << 20)

static const char *const signatures[] = {"Gamebryo File Format", "NetImmerse File Format"};

bool nif_has_header(Bytes head)
{
    return bytes_begin_with(head, signatures[0]) || bytes_begin_with(head, signatures[1]);
}

/* Whether more bytes could yet make a header line of these. */
static bool could_become_line(Bytes bytes)
{
    for (size_t i = 0; i < COUNT_OF(signatures); i++) {
        size_t common = MIN(bytes.size, strlen(signatures[i]));
        if (bytes.size < LONGEST_LINE && (!common || !memcmp(bytes.data, signatures[i], common)))
            return true;
    }
    return false;
}

static bool check_part(Nif *nif, const Reader *reader, const char *what, Error *error)
{
    nif->cut_short = reader->failed;
    return reader_check(reader, what, error);
}

static bool read_line(Nif *nif, Reader *reader, Error *error)
{
    Bytes bytes = nif->bytes;
    const uint8_t *end =
        bytes.size ? memchr(bytes.data, '\n', MIN(bytes.size, LONGEST_LINE)) : NULL;
    nif->line = (Bytes){bytes.data, end ? (size_t)(end - bytes.data) : bytes.size};
    if (!end || !nif_has_header(bytes)) {
        nif->cut_short = !end && could_become_line(bytes);
        return FAIL(error, EDAMAGED, "offset 0: not a NIF, which begins with a line \"%s, ...\"",
                    signatures[0]);
    }
    reader_take(reader, nif->line.size + 1);
    return true;
}

static bool check_count(const Reader *reader, size_t count, const char *what, Error *error)
{
    return count <= MOST_ITEMS || FAIL(error, EFBIG, "offset %zu: %zu %s are over the limit of %u",
                                       reader->at, count, what, MOST_ITEMS);
}

static bool read_types(Nif *nif, Reader *reader, Error *error)
{
    if (!read_line(nif, reader, error))
        return false;
    nif->version = reader_u32(reader);
    bool little_endian = nif->version < SINCE_BYTE_ORDER || reader_u8(reader);
    reader_u32(reader); /* user version */
    nif->count_at = reader->at;
    nif->block_count = reader_u32(reader);
    if (!check_part(nif, reader, "the header", error))
        return false;
    if (nif->version < OLDEST || !little_endian)
        return FAIL(error, EDAMAGED, "offset %zu: %s cannot be read", nif->line.size + 1,
                    little_endian ? "a version before 10.1" : "a big-endian NIF");
    if (nif->version >= SINCE_METADATA)
        nif_sized(reader);
    nif->types_at = reader->at;
    for (size_t left = reader_u16(reader); left && !reader->failed; left--) {
        Bytes type = nif_sized(reader);
        if (!reader->failed)
            APPEND(nif, nif->types, nif->type_count) = type;
    }
    return check_part(nif, reader, "the list of block types", error);
}

static bool read_block_table(Nif *nif, Reader *reader, Error *error)
{
    bool has_sizes = nif->version >= NIF_SINCE_SIZE_TABLE;
    reader_holds(reader, nif->block_count, has_sizes ? 6 : 2);
    if (!check_count(reader, nif->block_count, "blocks", error) ||
        !check_part(nif, reader, "the block table", error))
        return false;
    nif->blocks = object_alloc(nif, nif->block_count, sizeof *nif->blocks);
    for (size_t i = 0; i < nif->block_count; i++) {
        nif->blocks[i].type_index = reader_u16(reader);
        size_t type = nif->blocks[i].type_index & NIF_TYPE_MASK;
        if (type >= nif->type_count)
            return FAIL(error, EDAMAGED, "offset %zu: block %zu has type %zu of %zu",
                        reader->at - 2, i, type, nif->type_count);
        nif->blocks[i].type = nif->types[type];
    }
    nif->sizes_at = has_sizes ? reader->at : 0;
    for (size_t i = 0; has_sizes && i < nif->block_count; i++)
        nif->blocks[i].size = reader_u32(reader);
    return true;
}

static bool read_strings(Nif *nif, Reader *reader, Error *error)
{
    if (nif->version >= NIF_SINCE_STRING_TABLE) {
        size_t count = reader_u32(reader);
        reader_u32(reader); /* the length of the longest */
        if (!check_count(reader, count, "strings", error))
            return false;
        while (nif->string_count < count && !reader->failed)
            APPEND(nif, nif->strings, nif->string_count) = nif_sized(reader);
    }
    size_t start = reader->at;
    nif_list(reader, 4);
    nif->groups = (Bytes){reader->data + start, reader->at - start};
    return check_part(nif, reader, "the string table", error);
}

static bool locate_blocks(Nif *nif, Reader *reader, Error *error)
{
    for (; nif->located_count < nif->block_count; nif->located_count++) {
        NifBlock *block = &nif->blocks[nif->located_count];
        block->offset = reader->at;
        if (nif->sizes_at)
            reader_take(reader, block->size);
        else if (!nif_layout_skip(nif, block->type, reader))
            return true;
        if (!check_part(nif, reader, "it", error))
            return nif_blame(nif, (int64_t)nif->located_count, error);
        block->size = reader->at - block->offset;
    }
    return true;
}

static bool is_root(const Nif *nif, int32_t reference)
{
    return reference >= -1 && reference < (int64_t)nif->block_count;
}

/* When the blocks cannot be walked, the most to be checked is that the file ends as footers do. */
static bool find_footer(Nif *nif, Reader *reader, Error *error)
{
    for (size_t count = 1; 4 * (count + 1) <= reader_left(reader); count++) {
        size_t start = nif->bytes.size - 4 * (count + 1);
        Reader footer = reader_at(nif->bytes, start);
        bool counts_the_rest = reader_u32(&footer) == count;
        if (!is_root(nif, reader_i32(&footer)) || count > nif->block_count)
            break;
        if (counts_the_rest) {
            reader->at = start;
            return true;
        }
    }
    nif->cut_short = true;
    return FAIL(error, EDAMAGED, "offset %zu: it ends without a list of root blocks",
                nif->bytes.size);
}

static bool read_footer(Nif *nif, Reader *reader, Error *error)
{
    if (nif->located_count < nif->block_count && !find_footer(nif, reader, error))
        return false;
    Reader roots = nif_list(reader, 4);
    if (!check_part(nif, reader, "the list of root blocks", error))
        return false;
    nif->roots = (Bytes){roots.data + roots.at, reader_left(&roots)};
    nif->end = reader->at;
    while (reader_left(&roots))
        if (!is_root(nif, reader_i32(&roots)))
            return FAIL(error, EDAMAGED, "offset %zu: a root is none of the %zu blocks",
                        roots.at - 4, nif->block_count);
    return true;
}

static bool read_all(Nif *nif, Bytes bytes, Error *error)
{
    nif->bytes = bytes;
    Reader reader = reader_at(bytes, 0);
    return read_types(nif, &reader, error) && read_block_table(nif, &reader, error) &&
           read_strings(nif, &reader, error) && locate_blocks(nif, &reader, error) &&
           read_footer(nif, &reader, error);
}

Nif *nif_read(Bytes bytes, Error *error)
{
    SCOPED Nif *nif = NEW(Nif);
    if (read_all(nif, bytes, error))
        return hold(nif);
    nif_describe(nif, error);
    return NULL;
}

Nif *nif_read_whole(Bytes bytes, Error *error)
{
    SCOPED Nif *nif = nif_read(bytes, error);
    if (!nif || nif->end == bytes.size)
        return hold(nif);
    error_set(error, EDAMAGED, "offset %zu: %zu bytes follow the end of the NIF", nif->end,
              bytes.size - nif->end);
    nif_describe(nif, error);
    return NULL;
}

Proof nif_prove(Bytes bytes)
{
    SCOPED Nif *nif = NEW(Nif);
    Error ignored;
    if (read_all(nif, bytes, &ignored))
        return nif->located_count == nif->block_count ? PROOF_WHOLE : PROOF_NONE;
    /* More bytes would not mend any other fault, so it may be judged now. */
    return nif->cut_short ? PROOF_CUT_SHORT : PROOF_WHOLE;
}

Nif *nif_read_types(Bytes head)
{
    SCOPED Nif *nif = NEW(Nif);
    nif->bytes = head;
    Reader reader = reader_at(head, 0);
    Error ignored;
    if (!read_types(nif, &reader, &ignored))
        return NULL;
    return hold(nif);
}

bool nif_check_located(const Nif *nif, Error *error)
{
    if (nif->located_count == nif->block_count)
        return true;
    error_set(error, ENOTSUP, "this type is not read in a version that has no size table");
    return nif_blame(nif, (int64_t)nif->located_count, error);
}

Blob *nif_replace(const Nif *nif, const NifEdit *edits, size_t count)
{
    Blob *out = blob_new();
    size_t copied = 0;
    for (const NifEdit *edit = edits; edit < edits + count; edit++) {
        const NifBlock *block = &nif->blocks[edit->block];
        blob_append(out, nif->bytes.data + copied, block->offset - copied);
        blob_append(out, edit->body.data, edit->body.size);
        copied = block->offset + block->size;
        if (nif->sizes_at)
            put_u32(out->data + nif->sizes_at + 4 * edit->block, edit->body.size);
    }
    blob_append(out, nif->bytes.data + copied, nif->bytes.size - copied);
    return out;
}
