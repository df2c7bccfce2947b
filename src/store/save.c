/* Saves and batches: what is repacked when, and what shows meanwhile. */
#include "internal.h"

#include "creaturefs/base/limits.h"
#include "creaturefs/base/log.h"
#include "creaturefs/base/text.h"

/* A batch is held in memory twice over, so one this large ends early. */
#define LARGEST_BATCH (256 * MEBIBYTE)

/* An object. */
typedef struct {
    Pending **saves;
    size_t count;
} Saves;

bool store_can_save(Store *store, Name name)
{
    Error nowhere;
    return stack_route(store, name, &nowhere) != NULL;
}

bool store_in_batch(const Store *store)
{
    return store->frozen != NULL;
}

static bool stage_old_version(Repack *repack, const Record *record, const Blob *content,
                              Error *error)
{
    SCOPED char *path = history_version_path(repack->history, record);
    return !content || file_facts(path).is_file ||
           transaction_put(repack->transaction, path, bytes_of(content), error);
}

/* A journalled save cannot be refused to its program any more, so it is kept and reported. */
static bool set_aside(Store *store, const Pending *save, Error *conflict, Error *error)
{
    SCOPED char *kept =
        store_keep(store, "refused", save->place.name, bytes_of(save->content), error);
    if (kept)
        error_set(conflict, EBUSY,
                  "%s: another program changed it in %s before our save was repacked; "
                  "theirs stays, and ours is kept in %s",
                  save->place.name, save->place.path, kept);
    return kept != NULL;
}

/* Repacks saves into `change`. One whose place has changed since fails them all or, given
 * `conflict`, is set aside. */
static bool repack_saves(Repack *repack, Change *change, Saves saves, Error *conflict, Error *error)
{
    SCOPED Blob **olds = object_new(saves.count * sizeof *olds);
    SCOPED Record *records = object_new(saves.count * sizeof *records);
    size_t count = 0;
    for (size_t i = 0; i < saves.count; i++) {
        const Pending *save = saves.saves[i];
        if (!repack_read(repack, &save->place, &olds[count], error))
            return false;
        Record record = {save->place, digest_of(object_adopt(olds, olds[count])),
                         digest_of(save->content), 0};
        if (digest_equal(&record.before, &record.after))
            continue;
        if (digest_equal(&record.before, &save->base)) {
            repack_replace(repack, &save->place,
                           (Replacement){.name = save->place.name, .content = save->content});
            records[count++] = record;
        } else if (!conflict) {
            return FAIL(error, EBUSY, "%s: another program has just changed it in %s; save again",
                        save->place.name, save->place.path);
        } else if (!set_aside(repack->store, save, conflict, error)) {
            return false;
        }
    }
    if (!repack_stage(repack, error))
        return false;
    for (size_t i = 0; i < count; i++) {
        size_t recorded = change->count;
        records[i].note = repack_note(repack, &records[i].place);
        history_record(repack->history, change, records[i]);
        if (change->count > recorded && !stage_old_version(repack, &records[i], olds[i], error))
            return false;
    }
    return true;
}

static Change *new_change(Repack *repack, const char *title)
{
    const Store *store = repack->store;
    return history_add(repack->history, name_of(store->rules->game), store->anchor, name_of(title));
}

static bool repack_journal(Store *store, Error *conflict, Error *error)
{
    SCOPED Journal *journal = hold(store->journal);
    SCOPED Repack *repack = repack_begin(store, error);
    if (!repack)
        return false;
    const History *history = repack->history;
    Change *change = history->count ? &history->changes[history->count - 1] : NULL;
    if (!change || change->number != journal->change)
        change = new_change(repack, "pictures");
    if (!repack_saves(repack, change, (Saves){journal->saves, journal->count}, conflict, error) ||
        !journal_stage_removal(store->history, repack->transaction, error) ||
        !repack_commit(repack, error))
        return false;
    for (size_t i = 0; i < journal->count; i++)
        store_revise(store, journal->saves[i]->place.name);
    drop(store->journal);
    store->journal = NEW(Journal);
    return true;
}

bool store_end_batch(Store *store, Error *error)
{
    if (store->frozen) {
        drop(store->frozen);
        store->frozen = NULL;
        store->generation++;
    }
    if (!store->journal->count || store->read_only)
        return true;
    Error conflict = {0};
    if (!repack_journal(store, &conflict, error))
        return FAIL(error, error->code, "%s; the saves wait in %s/journal", error->text,
                    store->history);
    *error = conflict;
    return !conflict.code;
}

/* Adds an edit to `saves`, unless it changes nothing. */
static bool plan(Store *store, const Edit *edit, Saves *saves, Error *error)
{
    Error unreadable;
    SCOPED Blob *latest = store_read_latest(store, edit->name, &unreadable);
    if (latest && bytes_equal(bytes_of(latest), bytes_of(edit->content)))
        return true;
    if (edit->content->size > LIMIT_RESOURCE)
        return FAIL(error, EFBIG, "%s: it would be larger than the limit of 256 MiB", edit->name);
    const Pending *earlier = journal_find(store->journal, edit->name);
    const Level *level = stack_route(store, edit->name, error);
    SCOPED Blob *there = NULL;
    if (!level || (!earlier && !source_read_for_history(level->source, edit->name, &there, error)))
        return false;
    /* The base is what the save was made from, not what a source that has gone stale reads now. */
    Digest base = earlier ? earlier->base : digest_of(there && latest ? latest : there);
    Place place = {edit->name, name_of(level->source->kind->name), level->source->path};
    APPEND(saves, saves->saves, saves->count) =
        object_adopt(saves, pending_new(place, base, edit->content));
    return true;
}

/* Keeps showing what the resources show now, until the batch ends. */
static bool freeze(Store *store, Map *frozen, const Saves *saves, Error *error)
{
    for (size_t i = 0; i < saves->count; i++) {
        Name name = saves->saves[i]->place.name;
        if (map_get(frozen, key_of(name)))
            continue;
        Frozen *old = object_alloc(frozen, 1, sizeof *old);
        *old = (Frozen){object_adopt(frozen, store_read(store, name, error)),
                        store_version(store, name)};
        if (!old->content)
            return false;
        map_put(frozen, key_of(name), old);
    }
    return true;
}

static bool join_batch(Store *store, const Saves *saves, Error *error)
{
    if (!freeze(store, store->frozen, saves, error) ||
        !journal_add(store->journal, store->history, saves->saves, saves->count, error))
        return false;
    for (size_t i = 0; i < saves->count; i++)
        store_revise(store, saves->saves[i]->place.name);
    Error trouble;
    if (object_weight(store->frozen) > LARGEST_BATCH && !store_end_batch(store, &trouble))
        log_line(LOG_WARNING, "%s", trouble.text);
    return true;
}

static bool repack_now(Store *store, const Saves *saves, const char *title, bool batched,
                       Error *error)
{
    SCOPED Map *frozen = batched ? map_new() : NULL;
    SCOPED Repack *repack =
        !frozen || freeze(store, frozen, saves, error) ? repack_begin(store, error) : NULL;
    if (!repack)
        return false;
    Change *change = new_change(repack, title);
    if (!repack_saves(repack, change, *saves, NULL, error) || !repack_commit(repack, error))
        return false;
    store->journal->change = change->number;
    store->frozen = hold(frozen);
    return true;
}

bool store_save(Store *store, const Edit *edits, size_t count, const char *title, bool batched,
                Error *error)
{
    bool joins = batched && store_in_batch(store);
    if (!joins && !store_end_batch(store, error))
        return false;
    SCOPED Saves *saves = NEW(Saves);
    for (size_t i = 0; i < count; i++)
        if (!plan(store, &edits[i], saves, error))
            return false;
    if (!saves->count)
        return true;
    return joins ? join_batch(store, saves, error)
                 : repack_now(store, saves, title, batched, error);
}
