#include "replay.h"
#include "folder.h"
#include "record.h"
#include "repack.h"
#include "store/view/views.h"
#include "trust.h"

#include "creaturefs/base/log.h"
#include "creaturefs/base/path.h"

#include <unistd.h>

static void set_journal(Disk *disk, Journal *journal)
{
    drop(disk->journal);
    disk->journal = journal;
    view_clear(disk->latest);
}

static bool repack_journal(Disk *disk, const Journal *journal, Error *error)
{
    return !journal->file_count || record_journal(disk, journal, error) ||
           FAIL(error, error->code, "%s; the saves wait in %s/journal", error->text,
                journal->history);
}

bool replay_journal(Disk *disk, Error *error)
{
    if (!disk->journal->file_count || disk->read_only)
        return true;
    if (!repack_journal(disk, disk->journal, error))
        return false;
    set_journal(disk, journal_new(disk->history));
    return true;
}

/* Whether a repack would store the save, and no higher source would hide it. */
static bool would_show(Disk *disk, const Pending *save)
{
    uint64_t origin;
    const Level *level = level_of_place(disk, &save->place);
    const Level *holder = layers_find(disk, save->place.name, &origin);
    SCOPED Blob *stored = NULL;
    Error unread;
    if (!level || (holder && holder < level) ||
        !source_read_for_history(level->source, save->place.name, &stored, &unread))
        return false;
    Digest now = digest_of(stored);
    return digest_equal(&now, &save->base);
}

static void show_saves(Disk *disk)
{
    for (size_t i = 0; i < disk->journal->count; i++) {
        const Pending *save = disk->journal->saves[i];
        if (!would_show(disk, save))
            continue;
        SCOPED WorkingCopy *copy =
            copy_new(save->place.name, save->content, copy_new_version(disk));
        if (save->patch->size) {
            copy->version = copy_new_version(disk);
            copy->patch = object_adopt(copy, blob_copy(bytes_of(save->patch)));
            copy->patch_size = save->patch->size;
        }
        view_set_copy(disk->latest, copy->name, copy);
    }
    disk->generation++;
}

void replay_show(Disk *disk)
{
    Error error;
    Journal *journal = journal_load(disk, disk->history, &error);
    if (!journal) {
        log_once(LOG_WARNING, "%s", error.text);
        return;
    }
    set_journal(disk, journal);
    show_saves(disk);
    if (map_count(disk->latest->copies))
        log_once(
            LOG_NOTICE,
            "%s holds saves that are shown but not yet repacked; a writable mount will do that",
            disk->history);
}

/* Finishes an interrupted change, and returns the journal. */
static Journal *recover(Disk *disk, const char *history, Error *error)
{
    SCOPED char *folder = path_parent(history), *intent = path_join(history, "intent");
    if (!lock_folder(disk, folder, error) || !history_check(history, error))
        return NULL;
    bool interrupted = access(intent, F_OK) == 0 || errno != ENOENT;
    if (interrupted && !(trust_recover(disk, history, error) && layers_rebuild(disk, error)))
        return NULL;
    return journal_load(disk, history, error);
}

/* A crash may have struck while one of the game's archives was mounted alone. */
static bool finish_inner_histories(Disk *disk, Error *error)
{
    SCOPED Strings *folders = history_inner_folders(disk, error);
    for (size_t i = 0; folders && i < folders->count; i++) {
        SCOPED Journal *journal = recover(disk, folders->items[i], error);
        if (!journal || !repack_journal(disk, journal, error))
            return false;
    }
    return folders != NULL;
}

bool replay_at_start(Disk *disk, Error *error)
{
    Journal *journal = recover(disk, disk->history, error);
    if (!journal)
        return false;
    set_journal(disk, journal);
    if (!finish_inner_histories(disk, error)) {
        if (disk->is_history_alone)
            return false;
        log_line(LOG_WARNING, "%s", error->text);
    }
    if (!replay_journal(disk, error)) {
        log_line(LOG_WARNING, "%s", error->text);
        show_saves(disk);
    }
    return true;
}
