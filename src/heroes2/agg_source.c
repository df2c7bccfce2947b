/* An AGG file as a source. */
#include "internal.h"

#include "creaturefs/base/limits.h"
#include "creaturefs/base/log.h"
#include "creaturefs/base/reader.h"
#include "creaturefs/heroes2/agg.h"

#include <stdlib.h>

typedef struct {
    File *file;
    Agg *agg;
    uint64_t origin;
} AggArchive;

static Agg *read_index(const File *file, Error *error)
{
    SCOPED Blob *start = file_read(file, 0, 2, error);
    if (!start)
        return NULL;
    Reader reader = reader_at(bytes_of(start), 0);
    uint64_t count = reader_u16(&reader), names_size = MIN(AGG_NAME_SIZE * count, file->size);
    SCOPED Blob *head = file_read(file, 0, MIN(2 + AGG_RECORD_SIZE * count, file->size), error);
    if (!head)
        return NULL;
    SCOPED Blob *tail = file_read(file, file->size - names_size, names_size, error);
    if (!tail)
        return NULL;
    Agg *agg = agg_parse(bytes_of(head), bytes_of(tail), file->size, error);
    return agg ? agg : FAIL_IN_NULL(error, "%s", file->path);
}

bool agg_file_is_sound(const char *path)
{
    Error error;
    SCOPED File *file = file_open(path, &error);
    SCOPED Agg *agg = file ? read_index(file, &error) : NULL;
    return agg && agg->count;
}

static bool open_archive(Source *source, Error *error)
{
    AggArchive *archive = source->detail = object_alloc(source, 1, sizeof *archive);
    if (!source_watch(source, source->path, &archive->origin, error))
        return false;
    archive->file = object_adopt(source, file_open(source->path, error));
    if (!archive->file)
        return false;
    archive->agg = object_adopt(source, read_index(archive->file, error));
    if (!archive->agg)
        return false;
    for (size_t i = 0; i < archive->agg->count; i++) {
        const AggEntry *entry = &archive->agg->entries[i];
        Error flaw;
        if (!source->shows(entry->name))
            continue;
        if (!agg_check_hash(entry, &flaw))
            log_once(LOG_DAMAGE, "%s: offset %zu: %s", source->path, 2 + AGG_RECORD_SIZE * i,
                     flaw.text);
        if (map_get(archive->agg->by_name, key_of(entry->name)) != entry)
            log_once(LOG_WARNING, "%s: %s is there twice; the game takes the first, and so do we",
                     source->path, entry->name);
    }
    return true;
}

static const AggEntry *entry_of(const Source *source, Name name)
{
    return map_get(((const AggArchive *)source->detail)->agg->by_name, key_of(name));
}

static bool find(Source *source, Name name, uint64_t *origin)
{
    *origin = ((const AggArchive *)source->detail)->origin;
    return entry_of(source, name) != NULL;
}

static bool list(Source *source, NameVisitor visit, void *context, Error *error)
{
    (void)error;
    const Agg *agg = ((const AggArchive *)source->detail)->agg;
    for (size_t i = 0; i < agg->count; i++)
        visit(context, agg->entries[i].name);
    return true;
}

static bool size_of(Source *source, Name name, size_t *size, Error *error)
{
    const AggEntry *entry = entry_of(source, name);
    *size = entry->size;
    if (!agg_check_range(((const AggArchive *)source->detail)->agg, entry, error))
        return FAIL_IN(error, "%s", source->path);
    return *size <= LIMIT_RESOURCE ||
           FAIL(error, EFBIG, "%s: larger than the limit of 256 MiB", source->path);
}

static Blob *read_entry(Source *source, Name name, Error *error)
{
    size_t size;
    if (!size_of(source, name, &size, error))
        return NULL;
    return file_read(((const AggArchive *)source->detail)->file,
                     size ? entry_of(source, name)->offset : 0, size, error);
}

/* The note is the number, from 1, of an entry that had the same bytes. An undo points at it again
 * if it will hold what is being put back. */
static bool find_twin_to_rejoin(Source *source, const Replacement *all, size_t count,
                                const Replacement *own, const AggEntry **found, Error *error)
{
    const Agg *agg = ((const AggArchive *)source->detail)->agg;
    *found = NULL;
    if (!own->undoing || !own->content || !own->note || own->note > agg->count)
        return true;
    const AggEntry *twin = &agg->entries[own->note - 1];
    SCOPED Blob *stored = NULL;
    if (entry_of(source, twin->name) == twin) {
        stored = read_entry(source, twin->name, error);
        if (!stored && is_unreadable(error))
            return false;
    }
    const Blob *future = stored;
    for (size_t i = 0; i < count; i++)
        if (all[i].name == twin->name)
            future = all[i].note ? NULL : all[i].content;
    if (future && bytes_equal(bytes_of(future), bytes_of(own->content)))
        *found = twin;
    return true;
}

/* A seat's word is its fields in hexadecimal. */
static Name seat_word(const AggSeat *seat)
{
    SCOPED Blob *fields = blob_new(), *word = blob_new();
    blob_append(fields, seat->spelling, AGG_NAME_SIZE);
    blob_u32(fields, seat->hash);
    blob_u32(fields, seat->row_above);
    blob_u32(fields, seat->data_before);
    blob_u32(fields, seat->gap);
    for (size_t i = 0; i < fields->size; i++)
        blob_printf(word, "%02x", fields->data[i]);
    return name_of(blob_text(word));
}

static AggSeat seat_in(const Replacement *replacement)
{
    SCOPED Blob *fields = blob_new();
    for (const char *at = replacement->seat; at && at[0] && at[1]; at += 2)
        blob_u8(fields, strtoul((char[]){at[0], at[1], 0}, NULL, 16));
    Reader reader = reader_at(bytes_of(fields), 0);
    Bytes spelling = reader_bytes(&reader, AGG_NAME_SIZE);
    AggSeat seat = {0};
    memcpy(seat.spelling, spelling.data, spelling.size);
    seat.hash = reader_u32(&reader);
    seat.row_above = reader_u32(&reader);
    seat.data_before = reader_u32(&reader);
    seat.gap = reader_u32(&reader);
    seat.is_known = !reader.failed && name_of_resource(spelling) == replacement->name;
    return seat;
}

static void note_change(const Source *source, const AggChange *change, Replacement *replacement)
{
    const Agg *agg = ((const AggArchive *)source->detail)->agg;
    replacement->note = change->twin ? (uint64_t)(change->twin - agg->entries) + 1 : 0;
    if (change->content)
        return;
    replacement->seat = seat_word(&change->seat);
    /* The rows below a removed one move up. */
    replacement->note -= change->twin && change->twin > entry_of(source, change->name);
}

static bool stage(Source *source, Replacement *replacements, size_t count, Transaction *transaction,
                  Error *error)
{
    const AggArchive *archive = source->detail;
    SCOPED AggChange *changes = object_new(count * sizeof *changes);
    for (size_t i = 0; i < count; i++) {
        changes[i] = (AggChange){replacements[i].name, replacements[i].content, NULL,
                                 seat_in(&replacements[i])};
        if (!find_twin_to_rejoin(source, replacements, count, &replacements[i], &changes[i].twin,
                                 error))
            return false;
    }
    SCOPED AggLayout *layout = agg_rewrite(archive->agg, changes, count, error);
    if (!layout)
        return FAIL_IN(error, "%s", source->path);
    for (size_t i = 0; i < count; i++)
        note_change(source, &changes[i], &replacements[i]);
    bool written = transaction_open(transaction, source->path, error);
    for (const AggPiece *piece = layout->pieces; written && piece < layout->pieces + layout->count;
         piece++)
        written = piece->content ? transaction_write(transaction, bytes_of(piece->content), error)
                                 : transaction_copy(transaction, archive->file, piece->offset,
                                                    piece->size, error);
    return written;
}

const SourceKind agg_source = {"agg",   open_archive, find,           list,
                               size_of, read_entry,   .stage = stage, .can_remove = true};
