#include "archive.h"

#include "creaturefs/base/deflate.h"
#include "creaturefs/base/reader.h"

#include <sha1.h>

#define VERSION 1
#define SLOT_SIZE 44
#define MOST_SLOTS UINT16_MAX /* a link has 16 bits */
#define ZLIB_LEVEL 6

typedef struct {
    size_t table_at, count, first;
} ArchiveHeader;

static bool read_header(Bytes bytes, ArchiveHeader *header, Error *error)
{
    if (!bytes_begin_with(bytes, "TWAD"))
        return FAIL(error, EDAMAGED, "offset 0: not an archive, which begins with TWAD");
    Reader reader = reader_at(bytes, 4);
    unsigned version = reader_u32(&reader) & 0xFFFF;
    header->table_at = reader_u32(&reader);
    header->count = reader_u32(&reader);
    header->first = reader_u32(&reader);
    if (!reader_check(&reader, "the header", error))
        return false;
    if (version > VERSION)
        return FAIL(error, EDAMAGED, "offset 4: version %u is not read, only 1", version);
    return header->count <= MOST_SLOTS ||
           FAIL(error, EDAMAGED, "offset 12: %zu slots are more than can be linked", header->count);
}

bool archive_index_size(Bytes bytes, uint64_t *size, Error *error)
{
    ArchiveHeader header;
    if (!read_header(bytes, &header, error))
        return false;
    *size = MAX((uint64_t)header.table_at + header.count * SLOT_SIZE, ARCHIVE_HEADER_SIZE);
    return true;
}

/* Returns the number of the next slot on the chain. Slots count from 1. */
static size_t take_slot(ArchiveSlots *slots, Reader table, size_t number)
{
    reader_take(&table, (number - 1) * SLOT_SIZE);
    ArchiveSlot slot = {.id = reader_number(&table, ID_SIZE)};
    slot.offset = reader_u32(&table);
    slot.size = reader_u32(&table);
    reader_u32(&table); /* the size again */
    size_t next = reader_u16(&table);
    slot.packing = reader_u16(&table);
    Bytes digest = reader_bytes(&table, DIGEST_SIZE);
    memcpy(slot.digest, digest.data, digest.size);
    if (slot.offset)
        APPEND(slots, slots->slots, slots->count) = slot;
    return next;
}

ArchiveSlots *archive_read_index(Bytes index, Error *error)
{
    ArchiveHeader header;
    if (!read_header(index, &header, error))
        return NULL;
    Reader table = reader_at(index, header.table_at);
    reader_holds(&table, header.count, SLOT_SIZE);
    if (!reader_check(&table, "the table of slots", error))
        return NULL;
    ArchiveSlots *slots = NEW(ArchiveSlots);
    SCOPED bool *taken = object_new(header.count + 1);
    for (size_t number = header.first; number && number <= header.count && !taken[number];) {
        taken[number] = true;
        number = take_slot(slots, table, number);
    }
    for (size_t number = 1; number <= header.count; number++)
        if (!taken[number])
            take_slot(slots, table, number);
    return slots;
}

void put_id(uint8_t *at, uint64_t id)
{
    put_u32(at, id);
    put_u32(at + 4, id >> 32);
}

Blob *archive_write_index(const ArchiveSlots *slots)
{
    Blob *out = blob_copy(bytes_of_text("TWAD"));
    blob_u32(out, VERSION);
    blob_u32(out, ARCHIVE_HEADER_SIZE);
    blob_u32(out, ARCHIVE_SLOTS);
    blob_u32(out, slots->count); /* the chain runs from the last slot back to the first */
    for (size_t i = 0; i < slots->count; i++) {
        const ArchiveSlot *slot = &slots->slots[i];
        put_id(blob_extend(out, ID_SIZE), slot->id);
        blob_u32(out, slot->offset);
        blob_u32(out, slot->size);
        blob_u32(out, slot->size);
        blob_u16(out, i);
        blob_u16(out, slot->packing);
        blob_append(out, slot->digest, DIGEST_SIZE);
    }
    blob_resize(out, ARCHIVE_DATA_AT);
    return out;
}

Blob *archive_unpack(const ArchiveSlot *slot, const Blob *stored, size_t size, Error *error)
{
    if (slot->packing == PACKING_ZLIB)
        return inflate_exactly(bytes_of(stored), size, error);
    if (slot->packing != PACKING_NONE)
        return FAIL_NULL(error, EDAMAGED, "compression %u is not known", slot->packing);
    if (stored->size != size)
        return FAIL_NULL(error, EDAMAGED, "it has %zu bytes, but the manifest says %zu",
                         stored->size, size);
    return hold(stored);
}

static void digest_of(Bytes bytes, uint8_t digest[DIGEST_SIZE])
{
    SHA1_CTX state;
    SHA1Init(&state);
    SHA1Update(&state, bytes.data, bytes.size);
    SHA1Final(digest, &state);
}

uint64_t archive_id_of(Bytes content)
{
    uint8_t digest[DIGEST_SIZE];
    digest_of(content, digest);
    Reader reader = reader_at((Bytes){digest, sizeof digest}, 0);
    return reader_number(&reader, ID_SIZE);
}

Blob *archive_pack(const Blob *content, SlotPacking packing, ArchiveSlot *slot)
{
    Blob *stored = packing == PACKING_NONE ? hold(content) : blob_new();
    if (packing != PACKING_NONE)
        deflate_append(stored, bytes_of(content), ZLIB_LEVEL);
    *slot = (ArchiveSlot){.id = archive_id_of(bytes_of(content)),
                          .size = (uint32_t)stored->size,
                          .packing = (uint16_t)packing};
    digest_of(bytes_of(stored), slot->digest);
    return stored;
}
