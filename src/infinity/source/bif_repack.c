/* An archive is repacked by splicing: each new file takes the place of the old, and what follows
 * moves along. Gaps and the place of the table stay, so putting a file back restores every byte. */
#include "bif.h"

#include <inttypes.h>
#include <stdlib.h>

#define RECORD_OFFSET_AT 4
#define RECORD_SIZE_AT 8

typedef struct {
    uint64_t offset, old_size;
    Bytes content;
    const BifMember *member; /* NULL for the header and the table */
    uint64_t new_offset;
} BifSplice;

static bool overlaps(const BifMember *member, uint64_t offset, uint64_t size)
{
    return member->size && member->offset < offset + size && offset < member->offset + member->size;
}

/* Splicing could change what such a member holds, or hide that it is damaged. */
static bool check_members(const Bif *bif, Error *error)
{
    uint64_t size = bif->container->size;
    for (size_t i = 0; i < bif->member_count; i++) {
        const BifMember *member = &bif->members[i];
        bool outside = member->size > size || member->offset > size - member->size;
        if (member->size && (outside || overlaps(member, 0, BIF_HEADER_SIZE) ||
                             overlaps(member, bif->table_at, bif->table->size)))
            return FAIL(error, EDAMAGED,
                        "%s: offset %" PRIu64 ": member %zu lies outside the archive's data, so "
                        "the archive is not repacked",
                        bif->container->path, bif->table_at + member->record_at, i);
    }
    return true;
}

/* A file that has no bytes of its own, or shares them, moves to the end. */
static BifSplice splice_for(const Bif *bif, const BifMember *member, Bytes content)
{
    bool stays = member->size > 0;
    for (size_t i = 0; stays && i < bif->member_count; i++)
        stays =
            &bif->members[i] == member || !overlaps(&bif->members[i], member->offset, member->size);
    return stays ? (BifSplice){member->offset, member->size, content, member, 0}
                 : (BifSplice){bif->container->size, 0, content, member, 0};
}

static int compare_splices(const void *a, const void *b)
{
    uint64_t first = ((const BifSplice *)a)->offset, second = ((const BifSplice *)b)->offset;
    return (first > second) - (first < second);
}

/* Where an offset that no splice covers comes to lie. */
static uint64_t moved(const BifSplice *splices, size_t count, uint64_t offset)
{
    while (count && splices[count - 1].offset + splices[count - 1].old_size > offset)
        count--;
    if (!count)
        return offset;
    const BifSplice *before = &splices[count - 1];
    return before->new_offset + before->content.size + (offset - before->offset - before->old_size);
}

static void update_tables(const Bif *bif, const BifSplice *splices, size_t count, Blob *header,
                          Blob *table)
{
    put_u32(header->data + BIF_TABLE_OFFSET_AT, moved(splices, count, bif->table_at));
    for (size_t i = 0; i < bif->member_count; i++)
        put_u32(table->data + bif->members[i].record_at + RECORD_OFFSET_AT,
                moved(splices, count, bif->members[i].offset));
    for (size_t i = 0; i < count; i++) {
        if (!splices[i].member)
            continue;
        uint8_t *record = table->data + splices[i].member->record_at;
        put_u32(record + RECORD_OFFSET_AT, splices[i].new_offset);
        put_u32(record + RECORD_SIZE_AT, splices[i].content.size);
    }
}

static bool write_spliced(ContainerWriter *writer, const BifSplice *splices, size_t count,
                          uint64_t old_size, Error *error)
{
    uint64_t at = 0;
    for (size_t i = 0; i < count; i++) {
        if (!container_copy(writer, at, splices[i].offset - at, error) ||
            !container_write(writer, splices[i].content, error))
            return false;
        at = splices[i].offset + splices[i].old_size;
    }
    return container_copy(writer, at, old_size - at, error) && container_finish(writer, error);
}

bool bif_repack(const Bif *bif, const BifChange *changes, size_t count, Transaction *transaction,
                uint64_t *size, Error *error)
{
    if (!check_members(bif, error))
        return false;
    SCOPED BifSplice *splices = object_new((count + 2) * sizeof *splices);
    for (size_t i = 0; i < count; i++) {
        const BifMember *member = bif_find(bif, changes[i].number, error);
        if (!member)
            return false;
        splices[i] = splice_for(bif, member, changes[i].content);
    }
    SCOPED Blob *header = blob_copy(bytes_of(bif->header));
    SCOPED Blob *table = blob_copy(bytes_of(bif->table));
    splices[count++] = (BifSplice){0, header->size, bytes_of(header), NULL, 0};
    splices[count++] = (BifSplice){bif->table_at, table->size, bytes_of(table), NULL, 0};
    qsort(splices, count, sizeof *splices, compare_splices);
    for (size_t i = 0; i < count; i++)
        splices[i].new_offset = moved(splices, i, splices[i].offset);
    update_tables(bif, splices, count, header, table);

    *size = moved(splices, count, bif->container->size);
    SCOPED ContainerWriter *writer = container_rewrite(bif->container, *size, transaction, error);
    return writer && write_spliced(writer, splices, count, bif->container->size, error);
}
