#include "manifest.h"

#include "creaturefs/base/reader.h"

#define PACKAGE_TABLE_AT 16
#define LONGEST_PACKAGE_NAME 256
#define ENGLISH 1 /* 0 is for every language */

enum {
    ROW_PACKED_SIZE = 16,
    ROW_SIZE = 20,
    ROW_LANGUAGE = 31,
    ROW_DIGEST = 32,
    ROW_NAME_LENGTH = 56,
    SHORTEST_ROW = ROW_DIGEST + DIGEST_SIZE,
};

typedef struct {
    size_t at, count, stride;
} ManifestTable;

bool manifest_has_header(Bytes head)
{
    return bytes_begin_with(head, "TWAM");
}

static ManifestTable read_table(Reader *reader)
{
    ManifestTable table = {.at = reader_u32(reader)};
    reader_u32(reader); /* its size, which may include more than the rows */
    table.count = reader_u32(reader);
    table.stride = reader_u32(reader);
    return table;
}

/* Packages only help to choose among rows, so damage to their table does no harm. */
static void read_packages(Manifest *manifest, ManifestTable table)
{
    manifest->package_count = MIN(table.count, UINT16_MAX);
    manifest->is_character_package = object_alloc(manifest, manifest->package_count, sizeof(bool));
    for (size_t i = 0; i < manifest->package_count; i++) {
        Reader row = reader_at(manifest->bytes, table.at + i * table.stride);
        Reader text = reader_at(manifest->bytes, reader_u32(&row));
        Bytes name = reader_bytes(&text, MIN(reader_left(&text), LONGEST_PACKAGE_NAME));
        manifest->is_character_package[i] =
            memmem(name.data, strnlen((const char *)name.data, name.size), "character", 9);
    }
}

Manifest *manifest_read(Bytes bytes, Error *error)
{
    if (!manifest_has_header(bytes))
        return FAIL_NULL(error, EDAMAGED, "offset 0: not a manifest, which begins with TWAM");
    Reader reader = reader_at(bytes, 4);
    unsigned major = reader_u16(&reader), minor = reader_u16(&reader);
    reader_take(&reader, PACKAGE_TABLE_AT - reader.at);
    ManifestTable packages = read_table(&reader), assets = read_table(&reader);
    if (!reader_check(&reader, "the header", error))
        return NULL;
    if (major != 2 && major != 3)
        return FAIL_NULL(error, EDAMAGED, "offset 4: version %u.%u is not read, only 2 and 3",
                         major, minor);
    if (assets.count && assets.stride < SHORTEST_ROW)
        return FAIL_NULL(error, EDAMAGED, "offset %zu: rows of %zu bytes are too short",
                         reader.at - 4, assets.stride);
    Reader rows = reader_at(bytes, assets.at);
    reader_holds(&rows, assets.count, assets.stride);
    if (!reader_check(&rows, "the table of assets", error))
        return NULL;
    Manifest *manifest = NEW(Manifest);
    *manifest = (Manifest){bytes, assets.at, assets.count, assets.stride,
                           .has_name_lengths = major >= 3 && assets.stride >= ROW_NAME_LENGTH + 2};
    read_packages(manifest, packages);
    return manifest;
}

ManifestRow manifest_row(const Manifest *manifest, size_t index)
{
    size_t start = manifest->rows_at + index * manifest->stride;
    Reader reader = reader_at(manifest->bytes, start);
    ManifestRow row = {.id = reader_number(&reader, 8)};
    row.hash = reader_u32(&reader);
    reader_u32(&reader); /* its place in the package */
    row.packed_size = reader_u32(&reader);
    row.size = reader_u32(&reader);
    size_t package = reader_u16(&reader);
    bool of_character =
        package < manifest->package_count && manifest->is_character_package[package];
    row.preference =
        (uint8_t)(2 * of_character + (manifest->bytes.data[start + ROW_LANGUAGE] <= ENGLISH));
    reader = reader_at(manifest->bytes, start + ROW_NAME_LENGTH);
    row.name_length = manifest->has_name_lengths ? reader_u16(&reader) : 0;
    return row;
}

void manifest_set_row(const Manifest *manifest, Blob *copy, size_t index, const ArchiveSlot *slot,
                      uint32_t packed_size, size_t size)
{
    uint8_t *row = copy->data + manifest->rows_at + index * manifest->stride;
    put_id(row, slot->id);
    put_u32(row + ROW_PACKED_SIZE, packed_size);
    put_u32(row + ROW_SIZE, size);
    memcpy(row + ROW_DIGEST, slot->digest, DIGEST_SIZE);
}
