/* Storing a fork's copies: what is repacked when, and what the other views show meanwhile. */
#include "store/history/record.h"
#include "store/history/repack.h"
#include "store/history/undo.h"
#include "store/view/views.h"

#include "creaturefs/base/limits.h"
#include "creaturefs/base/log.h"

/* A burst keeps the earlier content of all that it touches, so one this large ends early. */
#define LARGEST_BURST (256 * MEBIBYTE)

/* Ending */

static bool repack_journal(Disk *disk, Error *error)
{
    if (!disk->journal->count || disk->read_only)
        return true;
    Error conflict = {0};
    if (!record_journal(disk, &conflict, error))
        return FAIL(error, error->code, "%s; the saves wait in %s/journal", error->text,
                    disk->history);
    view_clear(disk->latest);
    *error = conflict;
    return !conflict.code;
}

/* From now on the view of before the burst is not what is shown. */
static void part_from_before(Disk *disk)
{
    if (disk->before_burst && !disk->before_burst->number)
        disk->before_burst->number = disk_new_number(disk);
}

static bool end_batch(Disk *disk, Error *error)
{
    if (disk->in_batch) {
        disk->in_batch = false;
        view_clear(disk->shown);
        disk->latest->number = 0;
        part_from_before(disk);
        disk->generation++;
    }
    return repack_journal(disk, error);
}

bool store_end_burst(Store *store, Error *error)
{
    Disk *disk = store->disk;
    part_from_before(disk); /* for those who keep a hold on it */
    drop(disk->before_burst);
    disk->before_burst = NULL;
    disk->burst_bytes = 0;
    return end_batch(disk, error);
}

bool store_undo(Store *store, bool all, Blob *report, Error *error)
{
    if (store->disk->read_only)
        return FAIL(error, EROFS, "the mount is read only");
    return store_end_burst(store, error) && undo_changes(store->disk, all, report, error);
}

/* Planning */

/* An object: the resources that a commit changes. */
typedef struct {
    Pending **saves;
    WorkingCopy **earlier; /* what each held before */
    size_t count;
} Commit;

/* The digest of what a save was made from, which is not always what a stale source reads now. */
static bool find_base(Disk *disk, Source *source, const WorkingCopy *earlier, Digest *base,
                      Error *error)
{
    const Pending *waiting = journal_find(disk->journal, earlier->name);
    if (waiting) {
        *base = waiting->base;
        return true;
    }
    uint64_t origin;
    if (earlier->content && earlier->content->size &&
        source->kind->find(source, earlier->name, &origin)) {
        *base = digest_of(earlier->content);
        return true;
    }
    SCOPED Blob *there = NULL;
    if (!source_read_for_history(source, earlier->name, &there, error))
        return false;
    *base = digest_of(there);
    return true;
}

static bool plan_save(Commit *commit, Store *fork, Name name, Error *error)
{
    Disk *disk = fork->disk;
    const Level *level = route_of(disk, name, error);
    if (!level)
        return false;
    WorkingCopy *earlier = object_adopt(commit, view_freeze(disk->latest, name, error));
    Digest base;
    if (!earlier || !find_base(disk, level->source, earlier, &base, error))
        return false;
    Place place = {name, name_of(level->source->kind->name), level->source->path};
    if (level->source->kind->folder_of)
        place = (Place){name, name_of(folder_source.name),
                        level->source->kind->folder_of(level->source, name)};
    commit->earlier[commit->count] = earlier;
    commit->saves[commit->count++] =
        object_adopt(commit, pending_new(place, base, store_copy_of(fork, name)->content));
    return true;
}

static Commit *plan_commit(Store *fork, const Strings *names, Error *error)
{
    SCOPED Commit *commit = NEW(Commit);
    commit->saves = object_alloc(commit, names->count, sizeof *commit->saves);
    commit->earlier = object_alloc(commit, names->count, sizeof *commit->earlier);
    for (size_t i = 0; i < names->count; i++)
        if (!plan_save(commit, fork, names->items[i], error))
            return NULL;
    return hold(commit);
}

/* Storing */

/* Makes a view go on showing what it did. Returns how many more bytes it keeps for that. */
static size_t hold_back(Store *view, const Commit *commit)
{
    size_t bytes = 0;
    for (size_t i = 0; i < commit->count; i++) {
        const WorkingCopy *earlier = commit->earlier[i];
        if (map_get(view->copies, key_of(earlier->name)))
            continue;
        view_set_copy(view, earlier->name, earlier);
        bytes += object_weight(earlier);
    }
    return bytes;
}

static bool join_batch(Store *fork, const Commit *commit, Error *error)
{
    Disk *disk = fork->disk;
    if (!journal_add(disk->journal, disk->history, commit->saves, commit->count, error))
        return false;
    for (size_t i = 0; i < commit->count; i++) {
        Name name = commit->earlier[i]->name;
        view_set_copy(disk->latest, name, store_copy_of(fork, name));
    }
    return true;
}

static void go_on_with_burst(Disk *disk, const Commit *commit, CommitMode mode)
{
    if (!disk->before_burst)
        disk->before_burst = view_new(disk);
    disk->burst_bytes += hold_back(disk->before_burst, commit);
    if (mode == COMMIT_IN_BATCH) {
        disk->in_batch = true;
        hold_back(disk->shown, commit);
        disk->latest->number = disk_new_number(disk);
    } else {
        part_from_before(disk);
    }
    Error trouble;
    if (disk->burst_bytes > LARGEST_BURST && !store_end_burst(disk->shown, &trouble))
        log_line(LOG_WARNING, "%s", trouble.text);
}

bool store_commit(Store *fork, const char *title, CommitMode mode, Error *error)
{
    Disk *disk = fork->disk;
    if (disk->options->is_rehearsal)
        return FAIL(error, EROFS, "a rehearsal stores nothing");
    SCOPED Strings *names = store_differences(fork, error);
    if (!names || !names->count)
        return names != NULL;
    bool joins = mode == COMMIT_IN_BATCH && disk->in_batch;
    if (mode == COMMIT_ALONE && !store_end_burst(fork, error))
        return false;
    if (!joins && !end_batch(disk, error))
        return false;
    SCOPED Commit *commit = plan_commit(fork, names, error);
    if (!commit)
        return false;
    if (joins ? !join_batch(fork, commit, error)
              : !record_saves(disk, commit->saves, commit->count, title, error))
        return false;
    if (mode != COMMIT_ALONE)
        go_on_with_burst(disk, commit, mode);
    return true;
}
