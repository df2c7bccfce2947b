#include "bif.h"

#include "creaturefs/base/reader.h"

#include <inttypes.h>

#define SIGNATURE "BIFFV1  "
#define FILE_RECORD 16
#define TILESET_RECORD 20
/* Far more than locators can number, and still a small table. */
#define MOST_MEMBERS 65536

static void read_table(Bif *bif, size_t file_count)
{
    bif->members = object_alloc(bif, bif->member_count, sizeof *bif->members);
    bif->by_number = object_adopt(bif, map_new());
    Reader reader = reader_at(bytes_of(bif->table), 0);
    for (size_t i = 0; i < bif->member_count; i++) {
        BifMember *member = &bif->members[i];
        member->record_at = reader.at;
        /* The locator's other bits should name the archive, but are often wrong. */
        uint32_t number = reader_u32(&reader) & BIF_NUMBER_MASK;
        member->offset = reader_u32(&reader);
        member->size = reader_u32(&reader);
        if (i >= file_count)
            member->size *= reader_u32(&reader);
        else if (!map_get(bif->by_number, number))
            map_put(bif->by_number, number, member);
        reader_u32(&reader); /* its type, which the KEY has too */
    }
}

static Bif *read_archive(Container *container, Error *error)
{
    SCOPED Bif *bif = NEW(Bif);
    const char *path = container->path;
    bif->container = object_adopt(bif, hold(container));
    bif->header = object_adopt(bif, container_read(bif->container, 0, BIF_HEADER_SIZE, error));
    if (!bif->header)
        return NULL;
    if (!bytes_begin_with(bytes_of(bif->header), SIGNATURE))
        return FAIL_NULL(error, EDAMAGED, "%s: offset 0: the signature is not that of a BIF", path);

    Reader reader = reader_at(bytes_of(bif->header), strlen(SIGNATURE));
    uint64_t files = reader_u32(&reader), tilesets = reader_u32(&reader);
    bif->table_at = reader_u32(&reader);
    if (files + tilesets > MOST_MEMBERS)
        return FAIL_NULL(error, EFBIG,
                         "%s: offset 8: %" PRIu64 " members are more than a KEY can name", path,
                         files + tilesets);
    if (bif->table_at < BIF_HEADER_SIZE)
        return FAIL_NULL(error, EDAMAGED, "%s: offset %d: the table lies within the header", path,
                         BIF_TABLE_OFFSET_AT);
    uint64_t table_size = files * FILE_RECORD + tilesets * TILESET_RECORD;
    bif->table =
        object_adopt(bif, container_read(bif->container, bif->table_at, table_size, error));
    if (!bif->table)
        return NULL;
    bif->member_count = (size_t)(files + tilesets);
    read_table(bif, (size_t)files);
    return hold(bif);
}

Bif *bif_open(const char *path, Error *error)
{
    SCOPED Container *container = container_open(path, error);
    if (!container)
        return NULL;
    return read_archive(container, error);
}

Bif *bif_open_member(const ZipFile *zip, const ZipMember *member, Error *error)
{
    SCOPED Container *container = container_open_member(zip, member, error);
    if (!container)
        return NULL;
    return read_archive(container, error);
}

const BifMember *bif_find(const Bif *bif, unsigned number, Error *error)
{
    const Container *container = bif->container;
    const BifMember *member = map_get(bif->by_number, number);
    if (!member)
        return FAIL_NULL(error, EDAMAGED, "%s: offset %" PRIu64 ": the table has no file %u",
                         container->path, bif->table_at, number);
    if (member->size && member->offset + member->size > container->size)
        return FAIL_NULL(error, EDAMAGED,
                         "%s: offset %" PRIu64 ": file %u runs past the end (%" PRIu64 " bytes)",
                         container->path, member->offset, number, container->size);
    return member;
}
