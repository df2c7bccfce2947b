/* TWAD, one of an install's assets.NNN: a table of slots, and then their data. */
#pragma once

#include "creaturefs/base/blob.h"

#define ARCHIVE_HEADER_SIZE 20
/* Of the archives that the game makes, and that we do. */
#define ARCHIVE_SLOTS 1489
#define ARCHIVE_DATA_AT 65536
#define DIGEST_SIZE 20
#define ID_SIZE 8

typedef enum { PACKING_NONE, PACKING_ZLIB } SlotPacking;

typedef struct {
    uint64_t id;
    uint32_t offset, size;
    uint16_t packing;
    uint8_t digest[DIGEST_SIZE]; /* SHA-1 of the stored bytes */
} ArchiveSlot;

/* An object. */
typedef struct {
    ArchiveSlot *slots;
    size_t count;
} ArchiveSlots;

/* How much of the file holds the header and the table. */
bool archive_index_size(Bytes header, uint64_t *size, Error *error);
/* The slots in use: those on the chain, which is all that the game follows, and then any others. */
ArchiveSlots *archive_read_index(Bytes index, Error *error);
/* The first ARCHIVE_DATA_AT bytes of an archive with these slots. */
Blob *archive_write_index(const ArchiveSlots *slots);

/* `size` is the plain size, which only the manifest knows. */
Blob *archive_unpack(const ArchiveSlot *slot, const Blob *stored, size_t size, Error *error);
/* Returns the bytes to store, and fills in all of the slot but its offset. */
Blob *archive_pack(const Blob *content, SlotPacking packing, ArchiveSlot *slot);
/* The start of the content's SHA-1. */
uint64_t archive_id_of(Bytes content);
void put_id(uint8_t *at, uint64_t id);
