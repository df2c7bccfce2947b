/* Storing a fork's copies: what is repacked when, and what the other views show meanwhile. */
#include "store/history/record.h"
#include "store/history/repack.h"
#include "store/history/replay.h"
#include "store/history/trust.h"
#include "store/view/views.h"

#include "creaturefs/base/limits.h"
#include "creaturefs/base/log.h"

/* A burst keeps the earlier content of all that it touches, so one this large ends early. */
#define LARGEST_BURST (256 * MEBIBYTE)

/* Ending */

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
    return replay_journal(disk, error);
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

/* Planning */

/* An object: the resources that a commit changes. */
typedef struct {
    JournalEntry *entries;
    WorkingCopy **earlier; /* what each held before */
    size_t count;
    bool can_wait; /* in the journal, from which a replay would store it */
} Commit;

/* The journal's save that a fork has only added patches to, or NULL. */
static const Pending *save_extended_by(const Store *fork, const ResourcePlace *place)
{
    const Disk *disk = fork->disk;
    const Pending *waiting = journal_find(disk->journal, place);
    const WorkingCopy *copy = store_copy_of(fork, place->name);
    if (!waiting || waiting->content != copy->content || copy->patch_size <= waiting->patch->size)
        return NULL;
    return waiting;
}

/* The digest of what a save was made from, which is not always what a stale source reads now. */
static bool find_base(Disk *disk, Source *source, const WorkingCopy *earlier, JournalEntry *entry,
                      Error *error)
{
    const Pending *waiting = journal_find(disk->journal, &entry->place);
    if (waiting) {
        entry->base = waiting->base;
        return true;
    }
    uint64_t origin;
    if (earlier->content && earlier->content->size &&
        source->kind->find(source, earlier->name, &origin)) {
        entry->base = digest_of(earlier->content);
        return true;
    }
    SCOPED Blob *there = NULL;
    if (!source_read_for_history(source, earlier->name, &there, error))
        return false;
    entry->base = digest_of(there);
    return true;
}

/* A save that waits is acknowledged before it is stored, so its source is asked now. */
static bool try_ahead(Commit *commit, const Level *level, const JournalEntry *entry, Error *error)
{
    Disk *disk = level->source->store->disk;
    const ResourcePlace *place = &entry->place;
    if (!level_check_is_there(disk, level, error))
        return false;
    SCOPED Source *source = level->source->kind->folder_of
                                ? source_open(disk, &folder_source, place->path, NULL, error)
                                : hold(level->source);
    if (!source ||
        !source_try(source, (Replacement){place->name, .content = entry->content}, error))
        return false;
    Error untrusted;
    commit->can_wait &= entry->content && trust_place(disk, place, &untrusted) &&
                        trust_link(source, place, &untrusted);
    return true;
}

static bool plan_whole(Commit *commit, Store *fork, const Level *level, JournalEntry *entry,
                       Error *error)
{
    Name name = entry->place.name;
    Answer same = fork_find_unchanged(fork, name, error);
    if (same == FOUND || same == UNREADABLE)
        return same == FOUND;
    entry->content = store_copy_of(fork, name)->content;
    commit->count++;
    return find_base(fork->disk, level->source, commit->earlier[commit->count - 1], entry, error) &&
           (!commit->can_wait || try_ahead(commit, level, entry, error));
}

static bool plan_save(Commit *commit, Store *fork, Name name, Error *error)
{
    Disk *disk = fork->disk;
    const WorkingCopy *copy = store_copy_of(fork, name);
    bool removes = !copy->content && store_version(disk->latest, name);
    const Level *level =
        removes ? route_of_removal(disk, name, error) : route_of(disk, name, error);
    if (!level)
        return false;
    WorkingCopy *earlier = object_adopt(commit, view_freeze(disk->latest, name, error));
    if (!earlier)
        return false;
    commit->earlier[commit->count] = earlier;
    JournalEntry *entry = &commit->entries[commit->count];
    *entry = (JournalEntry){.place = place_in_level(level, name)};
    const Pending *waiting = save_extended_by(fork, &entry->place);
    if (!waiting)
        return plan_whole(commit, fork, level, entry, error);
    size_t known = waiting->patch->size;
    entry->base = waiting->base;
    entry->patch = (Bytes){copy->patch->data + known, copy->patch_size - known};
    commit->count++;
    return true;
}

static Commit *plan_commit(Store *fork, bool is_to_wait, Error *error)
{
    SCOPED Strings *names = store_written(fork);
    SCOPED Commit *commit = NEW(Commit);
    commit->entries = object_alloc(commit, names->count, sizeof *commit->entries);
    commit->earlier = object_alloc(commit, names->count, sizeof *commit->earlier);
    commit->can_wait = is_to_wait;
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
    if (!journal_add(disk->journal, commit->entries, commit->count, error))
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
    if (MAX(disk->burst_bytes, disk->journal->size) > LARGEST_BURST &&
        !store_end_burst(disk->shown, &trouble))
        log_line(LOG_WARNING, "%s", trouble.text);
}

static bool store_at_once(Store *fork, const char *title, CommitMode mode, Error *error)
{
    Disk *disk = fork->disk;
    SCOPED Strings *names = store_differences(fork, error);
    if (!names || !names->count)
        return names != NULL;
    if (mode == COMMIT_ALONE ? !store_end_burst(fork, error) : !end_batch(disk, error))
        return false;
    SCOPED Commit *commit = plan_commit(fork, false, error);
    if (!commit || !record_saves(disk, commit->entries, commit->count, title, error))
        return false;
    if (mode != COMMIT_ALONE)
        go_on_with_burst(disk, commit, mode);
    return true;
}

bool store_commit(Store *fork, const char *title, CommitMode mode, Error *error)
{
    Disk *disk = fork->disk;
    if (disk->options->is_rehearsal)
        return FAIL(error, EROFS, "a rehearsal stores nothing");
    if (mode != COMMIT_IN_BATCH || !disk->in_batch)
        return store_at_once(fork, title, mode, error);
    SCOPED Commit *commit = plan_commit(fork, true, error);
    if (!commit || !commit->count)
        return commit != NULL;
    if (!commit->can_wait)
        return store_at_once(fork, title, mode, error);
    if (!join_batch(fork, commit, error))
        return false;
    go_on_with_burst(disk, commit, mode);
    return true;
}
