/* BIFF V1: an archive of numbered files and tilesets, in any of its containers. */
#pragma once

#include "container.h"

#include "creaturefs/base/map.h"

#define BIF_NUMBER_MASK 0x3FFFU /* the bits of a locator that number a file */
#define BIF_HEADER_SIZE 20
#define BIF_TABLE_OFFSET_AT 16

typedef struct {
    uint64_t offset, size; /* as stated, so perhaps past the end */
    size_t record_at;      /* within the table */
} BifMember;

/* An object. */
typedef struct {
    Container *container;
    const Blob *header, *table;
    uint64_t table_at;
    BifMember *members; /* the files, then the tilesets */
    size_t member_count;
    Map *by_number;
} Bif;

/* Errors name the archive. */
Bif *bif_open(const char *path, Error *error);
Bif *bif_open_member(const ZipFile *zip, const ZipMember *member, Error *error);
/* A file that lies within the archive. Borrowed. */
const BifMember *bif_find(const Bif *bif, unsigned number, Error *error);

typedef struct {
    unsigned number;
    Bytes content;
} BifChange;

/* Writes the archive with some files replaced, and gives its new plain size. All else keeps its
 * bytes and its order. No number is given twice. */
bool bif_repack(const Bif *bif, const BifChange *changes, size_t count, Transaction *transaction,
                uint64_t *size, Error *error);
