#include "record.h"
#include "repack.h"

typedef struct {
    Pending *const *saves;
    size_t count;
} Saves;

static bool stage_old_version(Repack *repack, const ResourceStep *record, const Blob *content,
                              Error *error)
{
    SCOPED char *path = history_version_path(repack->history, record);
    FileFacts kept;
    if (!file_examine(path, &kept, error))
        return false;
    return !content || kept.is_file ||
           transaction_put(repack->transaction, path, bytes_of(content), error);
}

/* A journalled save cannot be refused to its program any more, so it is kept and reported. */
static bool set_aside(Disk *disk, const Pending *save, Error *conflict, Error *error)
{
    SCOPED char *kept =
        store_shelve(disk->shown, "refused", save->place.name, bytes_of(save->content), error);
    if (kept)
        error_set(conflict, EBUSY,
                  "%s: another program changed it in %s before our save was repacked; "
                  "theirs stays, and ours is kept in %s",
                  save->place.name, save->place.path, kept);
    return kept != NULL;
}

/* Repacks saves into `change`. One whose place has changed since fails them all or, given
 * `conflict`, is set aside. */
static bool repack_saves(Repack *repack, LoggedChange *change, Saves saves, Error *conflict,
                         Error *error)
{
    SCOPED Blob **olds = object_new(saves.count * sizeof *olds);
    SCOPED ResourceStep *records = object_new(saves.count * sizeof *records);
    size_t count = 0;
    for (size_t i = 0; i < saves.count; i++) {
        const Pending *save = saves.saves[i];
        if (!repack_read(repack, &save->place, &olds[count], error))
            return false;
        ResourceStep record = {save->place, digest_of(object_adopt(olds, olds[count])),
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
        } else if (!set_aside(repack->disk, save, conflict, error)) {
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

static LoggedChange *new_change(Repack *repack, const char *title)
{
    const Disk *disk = repack->disk;
    return history_add(repack->history, name_of(disk->rules->game), disk->anchor, name_of(title));
}

bool record_journal(Disk *disk, Error *conflict, Error *error)
{
    SCOPED Journal *journal = hold(disk->journal);
    SCOPED Repack *repack = repack_begin(disk, error);
    if (!repack)
        return false;
    const History *history = repack->history;
    LoggedChange *change = history->count ? &history->changes[history->count - 1] : NULL;
    if (!change || change->number != journal->change)
        change = new_change(repack, "pictures");
    if (!repack_saves(repack, change, (Saves){journal->saves, journal->count}, conflict, error) ||
        !journal_stage_removal(disk->history, repack->transaction, error) ||
        !repack_commit(repack, error))
        return false;
    for (size_t i = 0; i < journal->count; i++)
        layers_revise(disk, journal->saves[i]->place.name);
    drop(disk->journal);
    disk->journal = NEW(Journal);
    return true;
}

bool record_saves(Disk *disk, Pending *const *saves, size_t count, const char *title, Error *error)
{
    SCOPED Repack *repack = repack_begin(disk, error);
    if (!repack)
        return false;
    LoggedChange *change = new_change(repack, title);
    if (!repack_saves(repack, change, (Saves){saves, count}, NULL, error) ||
        !repack_commit(repack, error))
        return false;
    disk->journal->change = change->number;
    return true;
}
