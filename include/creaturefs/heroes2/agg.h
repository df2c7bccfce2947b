/* AGG archives: a table of hashes, offsets and sizes, then the data, then the names. */
#pragma once

#include "creaturefs/base/map.h"
#include "creaturefs/base/name.h"

#define AGG_RECORD_SIZE 12
#define AGG_NAME_SIZE 15

typedef struct {
    Name name;
    uint8_t spelling[AGG_NAME_SIZE]; /* with its padding */
    uint32_t hash, offset, size;
} AggEntry;

/* An object. */
typedef struct {
    AggEntry *entries;
    size_t count;
    uint64_t data_start, data_end;
    Map *by_name; /* the first of equal names, as the game takes it */
} Agg;

uint32_t agg_hash(Bytes name);
/* `head` is the count and the table, and `tail` the names. */
Agg *agg_parse(Bytes head, Bytes tail, uint64_t file_size, Error *error);
bool agg_check_range(const Agg *agg, const AggEntry *entry, Error *error);
bool agg_check_hash(const AggEntry *entry, Error *error);
bool agg_check_new_name(Name name, Error *error);

/* Where an entry lay before it was removed. Its neighbours are given by their hash, or as 0. */
typedef struct {
    bool is_known;
    uint8_t spelling[AGG_NAME_SIZE];
    uint32_t hash;
    uint32_t row_above;
    uint32_t data_before, gap; /* the entry whose bytes came before its own, and how far */
} AggSeat;

typedef struct {
    Name name;
    const Blob *content; /* NULL removes the entry */
    /* Two entries may point at the same bytes. Given, this is the entry to point at again in place
     * of storing `content`. Otherwise it is set to the one that this entry had to part from. */
    const AggEntry *twin;
    AggSeat seat; /* set for a removal; given, the entry goes there */
} AggChange;

typedef struct {
    const Blob *content;   /* or else */
    uint64_t offset, size; /* of the old file */
} AggPiece;

/* An object: the new file, piece by piece. */
typedef struct {
    AggPiece *pieces;
    size_t count;
} AggLayout;

/* Splices the changes in. All else keeps its bytes and order, gaps and padding included, so the
 * opposite changes give the old file back. New entries come last. */
AggLayout *agg_rewrite(const Agg *agg, AggChange *changes, size_t count, Error *error);
/* A whole archive of new entries. */
Blob *agg_build(AggChange *entries, size_t count, Error *error);
