#include "creaturefs/heroes2/agg.h"

#include "creaturefs/base/reader.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

/* The original game reads the count, and seeks, with signed numbers. */
#define MOST_ENTRIES 32767
#define LARGEST_FILE INT32_MAX

uint32_t agg_hash(Bytes name)
{
    uint32_t hash = 0, sum = 0;
    for (size_t i = strnlen((const char *)name.data, name.size); i--;) {
        uint32_t letter = (uint32_t)toupper(name.data[i]);
        sum += letter;
        hash = (hash << 5) + (hash >> 25) + sum + letter;
    }
    return hash;
}

bool agg_check_hash(const AggEntry *entry, Error *error)
{
    Bytes name = {entry->spelling, strnlen((const char *)entry->spelling, AGG_NAME_SIZE)};
    /* The programs disagree on the hash of anything but ASCII. */
    for (size_t i = 0; i < name.size; i++)
        if (name.data[i] > 127 && entry->spelling[name.size - 1] <= 127 &&
            memchr(name.data, '.', name.size))
            return true;
    return agg_hash(name) == entry->hash ||
           FAIL(error, EDAMAGED, "the table has the hash %08X for %s, so the game cannot find it",
                entry->hash, entry->name);
}

bool agg_check_range(const Agg *agg, const AggEntry *entry, Error *error)
{
    return !entry->size ||
           (entry->offset >= agg->data_start &&
            (uint64_t)entry->offset + entry->size <= agg->data_end) ||
           FAIL(error, EDAMAGED,
                "offset %u: its %u bytes leave the data, which runs from %" PRIu64 " to %" PRIu64,
                entry->offset, entry->size, agg->data_start, agg->data_end);
}

bool agg_check_new_name(Name name, Error *error)
{
    for (const char *at = name; *at; at++)
        if (*at <= ' ' || *at > '~' || *at == '%')
            return FAIL(error, EINVAL, "%s: the game's names are plain ASCII with no spaces", name);
    return strlen(name) < AGG_NAME_SIZE ||
           FAIL(error, ENAMETOOLONG, "%s: the game's names have at most %d characters", name,
                AGG_NAME_SIZE - 1);
}

Agg *agg_parse(Bytes head, Bytes tail, uint64_t file_size, Error *error)
{
    Reader table = reader_at(head, 0), names = reader_at(tail, 0);
    SCOPED Agg *agg = NEW(Agg);
    agg->count = reader_u16(&table);
    agg->data_start = 2 + AGG_RECORD_SIZE * agg->count;
    if (file_size < agg->data_start + AGG_NAME_SIZE * agg->count ||
        !reader_holds(&table, agg->count, AGG_RECORD_SIZE) ||
        !reader_holds(&names, agg->count, AGG_NAME_SIZE) || (!agg->count && file_size != 2))
        return FAIL_NULL(error, EDAMAGED,
                         "offset 0: %zu entries do not fit a file of %" PRIu64 " bytes", agg->count,
                         file_size);
    agg->data_end = file_size - AGG_NAME_SIZE * agg->count;
    agg->entries = object_alloc(agg, agg->count, sizeof *agg->entries);
    agg->by_name = object_adopt(agg, map_new());
    size_t misfits = 0;
    for (AggEntry *entry = agg->entries; entry < agg->entries + agg->count; entry++) {
        entry->hash = reader_u32(&table);
        entry->offset = reader_u32(&table);
        entry->size = reader_u32(&table);
        Bytes spelling = reader_bytes(&names, AGG_NAME_SIZE);
        memcpy(entry->spelling, spelling.data, spelling.size);
        entry->name = name_of_resource(spelling);
        misfits += !entry->spelling[0] || !agg_check_hash(entry, error);
        if (!map_get(agg->by_name, key_of(entry->name)))
            map_put(agg->by_name, key_of(entry->name), entry);
    }
    /* There is no magic number; this is how a cut or foreign file shows. */
    if (misfits > agg->count / 2)
        return FAIL_NULL(error, EDAMAGED,
                         "offset %" PRIu64
                         ": the names do not match the table, so it is cut short or "
                         "no AGG",
                         agg->data_end);
    return hold(agg);
}

/* Rewriting */

/* Puts an entry's new content in place of a range of the old file. */
typedef struct {
    uint64_t at, removed;
    size_t entry;
    const Blob *content;
    size_t row; /* of the entry, among the old and the new together */
} Splice;

/* An object. */
typedef struct {
    const Agg *old;
    AggEntry *entries;         /* the old ones, then the added */
    const AggChange **changes; /* for each of those, or NULL */
    size_t *order;             /* of those in the table */
    size_t count, kept_count;
    Splice *splices;
    size_t splice_count;
} Rewrite;

/* Whether an entry's bytes are its own. `twin` gets an entry with the very same range. */
static bool stands_alone(const Rewrite *rewrite, const AggEntry *entry, const AggEntry **twin)
{
    const Agg *old = rewrite->old;
    uint64_t end = (uint64_t)entry->offset + entry->size;
    bool alone = entry->offset >= old->data_start && end <= old->data_end;
    Error damaged;
    for (size_t i = 0; i < old->count; i++) {
        const AggEntry *other = &old->entries[i];
        if (other == entry || rewrite->changes[i] || !other->size ||
            !agg_check_range(old, other, &damaged) || other->offset >= end ||
            (uint64_t)other->offset + other->size <= entry->offset)
            continue;
        alone = false;
        if (other->offset == entry->offset && other->size == entry->size)
            *twin = other;
    }
    return alone;
}

static AggSeat seat_of(const Agg *agg, const AggEntry *entry)
{
    AggSeat seat = {true, .hash = entry->hash,
                    .row_above = entry > agg->entries ? entry[-1].hash : 0};
    memcpy(seat.spelling, entry->spelling, AGG_NAME_SIZE);
    uint64_t nearest = agg->data_start;
    for (const AggEntry *other = agg->entries; other < agg->entries + agg->count; other++) {
        uint64_t end = (uint64_t)other->offset + other->size;
        if (other->size && end > nearest && end <= entry->offset) {
            nearest = end;
            seat.data_before = other->hash;
        }
    }
    seat.gap = (uint32_t)(MAX(entry->offset, nearest) - nearest);
    return seat;
}

/* The entry that was given this hash last; SIZE_MAX if there is none. */
static size_t entry_with_hash(const Rewrite *rewrite, uint32_t hash)
{
    size_t i = rewrite->count;
    while (i-- && rewrite->entries[i].hash != hash)
        continue;
    return i;
}

/* The place in the old file that a seat's bytes go to. */
static uint64_t offset_for_seat(const Rewrite *rewrite, const AggSeat *seat)
{
    const Agg *old = rewrite->old;
    size_t before = entry_with_hash(rewrite, seat->data_before);
    if (seat->data_before && before == SIZE_MAX)
        return old->data_end;
    uint64_t at = old->data_start + seat->gap;
    /* An added entry has the place of its splice, and no size yet. */
    if (seat->data_before)
        at = (uint64_t)rewrite->entries[before].offset + rewrite->entries[before].size + seat->gap;
    for (const AggEntry *other = old->entries; other < old->entries + old->count; other++)
        if (other->offset < at && at < (uint64_t)other->offset + other->size)
            return old->data_end;
    return at < old->data_start ? old->data_end : MIN(at, old->data_end);
}

static size_t row_for_seat(const Rewrite *rewrite, const AggSeat *seat)
{
    size_t above = entry_with_hash(rewrite, seat->row_above);
    for (size_t row = 0; seat->row_above && row < rewrite->count; row++)
        if (rewrite->order[row] == above)
            return row + 1;
    return seat->row_above ? rewrite->count : 0;
}

/* Seats at one offset are kept in the order of their data: each right behind its neighbour. */
static void insert_splice(Rewrite *rewrite, Splice splice, const AggSeat *seat)
{
    size_t at = seat->is_known ? 0 : rewrite->splice_count;
    size_t before = seat->is_known ? entry_with_hash(rewrite, seat->data_before) : SIZE_MAX;
    for (size_t i = 0; i < rewrite->splice_count; i++)
        if (rewrite->splices[i].entry == before && rewrite->splices[i].at == splice.at)
            at = i + 1;
    memmove(rewrite->splices + at + 1, rewrite->splices + at,
            (rewrite->splice_count++ - at) * sizeof splice);
    rewrite->splices[at] = splice;
}

static bool is_removed(const Rewrite *rewrite, size_t entry)
{
    return rewrite->changes[entry] && !rewrite->changes[entry]->content;
}

static bool add_entry(Rewrite *rewrite, const AggChange *change, Error *error)
{
    const AggSeat *seat = &change->seat;
    AggEntry entry = {change->name, .offset = (uint32_t)rewrite->old->data_end};
    size_t row = rewrite->count;
    if (seat->is_known) {
        memcpy(entry.spelling, seat->spelling, AGG_NAME_SIZE);
        entry.hash = seat->hash;
        entry.offset = (uint32_t)offset_for_seat(rewrite, seat);
        row = row_for_seat(rewrite, seat);
    } else if (agg_check_new_name(entry.name, error)) {
        memcpy(entry.spelling, entry.name, strlen(entry.name));
        entry.hash = agg_hash(bytes_of_text(entry.name));
    } else {
        return false;
    }
    size_t namesake = entry_with_hash(rewrite, entry.hash);
    if (namesake != SIZE_MAX && !is_removed(rewrite, namesake))
        return FAIL(error, EINVAL,
                    "%s has the same hash as %s, so the game could not tell them apart", entry.name,
                    rewrite->entries[namesake].name);
    memmove(rewrite->order + row + 1, rewrite->order + row,
            (rewrite->count - row) * sizeof *rewrite->order);
    rewrite->order[row] = rewrite->count;
    rewrite->changes[rewrite->count] = change;
    const Blob *content = change->twin ? NULL : change->content;
    insert_splice(rewrite, (Splice){entry.offset, 0, rewrite->count, .content = content}, seat);
    rewrite->entries[rewrite->count++] = entry;
    return ++rewrite->kept_count <= MOST_ENTRIES ||
           FAIL(error, EFBIG, "an AGG holds at most %d entries", MOST_ENTRIES);
}

static void change_entry(Rewrite *rewrite, const AggEntry *entry, AggChange *change)
{
    const Agg *old = rewrite->old;
    const AggEntry *parted_from = NULL;
    Splice splice = {old->data_end, 0, (size_t)(entry - old->entries),
                     .content = change->twin ? NULL : change->content};
    if (stands_alone(rewrite, entry, &parted_from)) {
        splice.at = entry->offset;
        splice.removed = entry->size;
    }
    rewrite->splices[rewrite->splice_count++] = splice;
    rewrite->changes[splice.entry] = change;
    rewrite->kept_count -= !change->content;
    if (!change->twin)
        change->twin = parted_from;
}

static bool plan_removal(Rewrite *rewrite, const AggEntry *entry, AggChange *change, Error *error)
{
    const Agg *old = rewrite->old;
    for (const AggEntry *other = entry + 1; other < old->entries + old->count; other++)
        if (other->name == entry->name)
            return FAIL(error, EPERM, "%s is there twice, so removing it would only show the other",
                        entry->name);
    change->seat = seat_of(old, entry);
    change_entry(rewrite, entry, change);
    return true;
}

static bool plan_change(Rewrite *rewrite, AggChange *change, Error *error)
{
    const AggEntry *entry = map_get(rewrite->old->by_name, key_of(change->name));
    if (!change->content)
        return !entry || plan_removal(rewrite, entry, change, error);
    if (entry && !change->seat.is_known) {
        change_entry(rewrite, entry, change);
        return true;
    }
    /* One that was removed and added again has to leave the end, to get its old seat back. */
    if (entry)
        change_entry(rewrite, entry, object_alloc(rewrite, 1, sizeof *change));
    return add_entry(rewrite, change, error);
}

/* At one offset, empty entries come first, in the table's order. */
static int compare_splices(const void *left, const void *right)
{
    const Splice *a = left, *b = right;
    if (a->at != b->at)
        return a->at < b->at ? -1 : 1;
    if (!a->removed != !b->removed)
        return a->removed ? 1 : -1;
    return (a->row > b->row) - (a->row < b->row);
}

static uint64_t new_offset(const Rewrite *rewrite, const Splice *place)
{
    if (place->at < rewrite->old->data_start)
        return place->at;
    uint64_t offset =
        place->at + 2 + AGG_RECORD_SIZE * rewrite->kept_count - rewrite->old->data_start;
    for (const Splice *splice = rewrite->splices; splice < rewrite->splices + rewrite->splice_count;
         splice++)
        if (compare_splices(splice, place) < 0)
            offset += (splice->content ? splice->content->size : 0) - splice->removed;
    return offset;
}

static void move_entries(Rewrite *rewrite)
{
    for (size_t row = 0; row < rewrite->count; row++) {
        AggEntry *entry = &rewrite->entries[rewrite->order[row]];
        entry->offset =
            (uint32_t)new_offset(rewrite, &(Splice){entry->offset, entry->size, .row = row});
    }
    for (size_t pass = 0; pass < 2; pass++) {
        for (const Splice *splice = rewrite->splices;
             splice < rewrite->splices + rewrite->splice_count; splice++) {
            const AggChange *change = rewrite->changes[splice->entry];
            AggEntry *entry = &rewrite->entries[splice->entry];
            entry->size = change->content ? (uint32_t)change->content->size : 0;
            /* A twin's own place is known after the first pass. */
            if (splice->content || !change->twin)
                entry->offset = (uint32_t)new_offset(rewrite, splice);
            else
                entry->offset = rewrite->entries[change->twin - rewrite->old->entries].offset;
        }
    }
}

static AggLayout *lay_out(const Rewrite *rewrite)
{
    AggLayout *layout = NEW(AggLayout);
    Blob *table = object_adopt(layout, blob_new()), *names = object_adopt(layout, blob_new());
    blob_u16(table, rewrite->kept_count);
    for (size_t row = 0; row < rewrite->count; row++) {
        const AggEntry *entry = &rewrite->entries[rewrite->order[row]];
        if (is_removed(rewrite, rewrite->order[row]))
            continue;
        blob_u32(table, entry->hash);
        blob_u32(table, entry->offset);
        blob_u32(table, entry->size);
        blob_append(names, entry->spelling, AGG_NAME_SIZE);
    }
    APPEND(layout, layout->pieces, layout->count) = (AggPiece){.content = table};
    uint64_t done = rewrite->old->data_start;
    for (const Splice *splice = rewrite->splices; splice < rewrite->splices + rewrite->splice_count;
         splice++) {
        APPEND(layout, layout->pieces, layout->count) = (AggPiece){NULL, done, splice->at - done};
        if (splice->content)
            APPEND(layout, layout->pieces, layout->count) = (AggPiece){.content = splice->content};
        done = splice->at + splice->removed;
    }
    APPEND(layout, layout->pieces, layout->count) =
        (AggPiece){NULL, done, rewrite->old->data_end - done};
    APPEND(layout, layout->pieces, layout->count) = (AggPiece){.content = names};
    return layout;
}

static Rewrite *rewrite_new(const Agg *agg, size_t change_count)
{
    Rewrite *rewrite = NEW(Rewrite);
    size_t most = agg->count + change_count;
    *rewrite = (Rewrite){.old = agg,
                         .entries = object_alloc(rewrite, most, sizeof(AggEntry)),
                         .changes = object_alloc(rewrite, most, sizeof(AggChange *)),
                         .order = object_alloc(rewrite, most, sizeof(size_t)),
                         .count = agg->count,
                         .kept_count = agg->count,
                         .splices = object_alloc(rewrite, 2 * change_count, sizeof(Splice))};
    memcpy(rewrite->entries, agg->entries, agg->count * sizeof(AggEntry));
    for (size_t i = 0; i < agg->count; i++)
        rewrite->order[i] = i;
    return rewrite;
}

static bool fills_a_seat(const Rewrite *rewrite, const Splice *splice)
{
    return splice->content && splice->content->size &&
           rewrite->changes[splice->entry]->seat.is_known;
}

/* The data of seats at one offset need not be in the table's order, so they trade their rows. */
static void keep_order_of_seats(Rewrite *rewrite)
{
    Splice *end = rewrite->splices + rewrite->splice_count;
    for (Splice *first = rewrite->splices; first < end; first++) {
        for (Splice *later = first + 1; later < end && fills_a_seat(rewrite, first); later++) {
            size_t row = later->row;
            if (later->at != first->at || row > first->row || !fills_a_seat(rewrite, later))
                continue;
            later->row = first->row;
            first->row = row;
        }
    }
}

static void sort_splices(Rewrite *rewrite)
{
    size_t *rows = object_alloc(rewrite, rewrite->count, sizeof *rows);
    for (size_t row = 0; row < rewrite->count; row++)
        rows[rewrite->order[row]] = row;
    for (size_t i = 0; i < rewrite->splice_count; i++)
        rewrite->splices[i].row = rows[rewrite->splices[i].entry];
    keep_order_of_seats(rewrite);
    qsort(rewrite->splices, rewrite->splice_count, sizeof(Splice), compare_splices);
}

AggLayout *agg_rewrite(const Agg *agg, AggChange *changes, size_t count, Error *error)
{
    SCOPED Rewrite *rewrite = rewrite_new(agg, count);
    for (size_t i = 0; i < count; i++)
        if (!plan_change(rewrite, &changes[i], error))
            return NULL;
    sort_splices(rewrite);
    uint64_t data_end = new_offset(rewrite, &(Splice){agg->data_end, .removed = 1});
    if (data_end + AGG_NAME_SIZE * rewrite->kept_count > LARGEST_FILE)
        return FAIL_NULL(error, EFBIG, "an AGG holds at most 2 GiB");
    if (!rewrite->kept_count && data_end > 2)
        return FAIL_NULL(error, EPERM, "with its spare bytes and no entry, it would be no AGG");
    move_entries(rewrite);
    return lay_out(rewrite);
}

Blob *agg_build(AggChange *entries, size_t count, Error *error)
{
    static const uint8_t empty[2];
    SCOPED Agg *agg =
        agg_parse((Bytes){empty, sizeof empty}, (Bytes){empty, 0}, sizeof empty, error);
    SCOPED AggLayout *layout = agg ? agg_rewrite(agg, entries, count, error) : NULL;
    Blob *file = layout ? blob_new() : NULL;
    for (size_t i = 0; layout && i < layout->count; i++)
        if (layout->pieces[i].content)
            blob_append(file, layout->pieces[i].content->data, layout->pieces[i].content->size);
    return file;
}
