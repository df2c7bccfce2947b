#include "record.h"
#include "repack.h"
#include "shelves.h"
#include "trust.h"
#include "versions.h"

#include "creaturefs/base/limits.h"
#include "creaturefs/base/text.h"

/* A resource on its way into its place. */
typedef struct {
    ResourcePlace place;
    Digest base;
    const Blob *content;
    Digest digest;
    const char *rejection; /* why it is set aside, or NULL */
    Blob *lost_patches;    /* of the saves that `content` had to do without, or NULL */
    const char *loss;      /* why */
} SaveCandidate;

/* An object. */
typedef struct {
    Disk *disk;
    const Journal *journal; /* NULL for saves that can still be refused */
    const char *title;
    SaveCandidate *candidates;
    size_t count;
    long long change; /* the number that it got */
} Recording;

static LoggedChange *change_for(const Recording *recording, History *history)
{
    const Disk *disk = recording->disk;
    for (size_t i = history->count; recording->journal && i--;) {
        LoggedChange *change = &history->changes[i];
        if (!change_concerns(change, disk->anchor))
            continue;
        if (change->number && change->number == recording->journal->change && change->count &&
            change->records[0].undone == STEP_STANDS)
            return change;
        break;
    }
    return history_add(history, name_of(disk->rules->game), disk->anchor,
                       name_of(recording->title));
}

/* Fails the recording, unless the save was acknowledged and the cause will not pass. */
static bool reject(Recording *recording, SaveCandidate *candidate, const Error *cause)
{
    if (!recording->journal || is_unreadable(cause))
        return false;
    candidate->rejection = object_adopt(recording, text_format("%s", cause->text));
    return true;
}

static bool reject_conflict(Recording *recording, SaveCandidate *candidate, Error *error)
{
    const ResourcePlace *place = &candidate->place;
    if (!recording->journal)
        return FAIL(error, EBUSY, "%s: another program has just changed it in %s; save again",
                    place->name, place->path);
    error_set(error, EPERM, "another program changed it in %s meanwhile, and theirs stays",
              place->path);
    return reject(recording, candidate, error);
}

/* Puts a candidate into the repack, and then sets `old` if the resource exists. */
static bool admit(Recording *recording, Repack *repack, SaveCandidate *candidate, Blob **old,
                  Error *error)
{
    Replacement replacement = {.name = candidate->place.name, .content = candidate->content};
    /* Its folder may have left the sources while it waited. */
    if ((recording->journal && !trust_place(recording->disk, &candidate->place, error)) ||
        !repack_read(repack, &candidate->place, old, error))
        return reject(recording, candidate, error);
    object_adopt(repack, *old);
    Digest now = digest_of(*old);
    if (digest_equal(&now, &candidate->digest))
        return true;
    if (!digest_equal(&now, &candidate->base))
        return reject_conflict(recording, candidate, error);
    if (recording->journal && !repack_allows(repack, &candidate->place, replacement, error))
        return reject(recording, candidate, error);
    repack_replace(repack, &candidate->place, replacement);
    return true;
}

static bool note_step(Repack *repack, LoggedChange *change, const SaveCandidate *candidate,
                      const Blob *old, Error *error)
{
    const Replacement *staged = repack_replacement(repack, &candidate->place);
    History *history = repack->histories[0];
    size_t recorded = change->count;
    history_record(history, change,
                   (ResourceStep){candidate->place, candidate->base, candidate->digest,
                                  staged->note, staged->seat, STEP_STANDS});
    return change->count == recorded || !old ||
           version_keep(history, &candidate->base, candidate->place.name, old, repack->transaction,
                        error);
}

/* Writes the first `count` candidates beside their files. `olds` gets what they replace. */
static bool stage_sources(Recording *recording, Repack *repack, size_t count, Blob **olds,
                          Error *error)
{
    for (size_t i = 0; i < count; i++) {
        SaveCandidate *candidate = &recording->candidates[i];
        if (!candidate->rejection && !admit(recording, repack, candidate, &olds[i], error))
            return false;
    }
    return repack_stage(repack, error);
}

static bool stage_history(Recording *recording, Repack *repack, Blob *const *olds, Error *error)
{
    LoggedChange *change = NULL;
    for (size_t i = 0; i < recording->count; i++) {
        const SaveCandidate *candidate = &recording->candidates[i];
        if (candidate->rejection || !repack_replacement(repack, &candidate->place))
            continue;
        if (!change)
            change = change_for(recording, repack->histories[0]);
        recording->change = change->number;
        if (!note_step(repack, change, candidate, olds[i], error))
            return false;
    }
    return true;
}

static Recording *recording_new(Disk *disk, size_t count, const char *title)
{
    Recording *recording = NEW(Recording);
    *recording = (Recording){disk, .title = title, .count = count,
                             .candidates = object_alloc(recording, count, sizeof(SaveCandidate))};
    return recording;
}

bool record_saves(Disk *disk, const JournalEntry *saves, size_t count, const char *title,
                  Error *error)
{
    SCOPED Recording *recording = recording_new(disk, count, title);
    for (size_t i = 0; i < count; i++)
        recording->candidates[i] = (SaveCandidate){saves[i].place, saves[i].base, saves[i].content,
                                                   .digest = digest_of(saves[i].content)};
    SCOPED Blob **olds = object_new(count * sizeof *olds);
    SCOPED Repack *repack = repack_begin(disk, disk->history, error);
    if (!repack || !stage_sources(recording, repack, count, olds, error) ||
        !stage_history(recording, repack, olds, error) || !repack_commit(repack, error))
        return false;
    disk->journal->change = recording->change;
    return true;
}

/* The journal */

static Blob *patched(const Disk *disk, const Blob *content, Bytes patch, Error *error)
{
    SCOPED Blob *result = disk->rules->apply_patch(content, patch, error);
    if (result && result->size > LIMIT_RESOURCE)
        return FAIL_NULL(error, EFBIG, "it would be larger than the limit of 256 MiB");
    return hold(result);
}

static void rebuild_save_by_save(Recording *recording, SaveCandidate *candidate,
                                 const Pending *save, Error *error)
{
    SCOPED Blob *content = hold(save->content);
    candidate->lost_patches = object_adopt(recording, blob_new());
    for (size_t i = 0, start = 0; i < save->end_count; start = save->ends[i++]) {
        Bytes patch = {save->patch->data + start, save->ends[i] - start};
        Blob *next = patched(recording->disk, content, patch, error);
        if (next) {
            drop(content);
            content = next;
        } else {
            blob_append(candidate->lost_patches, patch.data, patch.size);
        }
    }
    candidate->content = object_adopt(recording, hold(content));
}

static void rebuild(Recording *recording, SaveCandidate *candidate, const Pending *save)
{
    *candidate = (SaveCandidate){save->place, save->base, .content = save->content};
    Error error;
    if (save->patch->size)
        candidate->content = object_adopt(
            recording, patched(recording->disk, save->content, bytes_of(save->patch), &error));
    if (!candidate->content) {
        rebuild_save_by_save(recording, candidate, save, &error);
        candidate->loss = object_adopt(recording, text_format("%s", error.text));
    }
    candidate->digest = digest_of(candidate->content);
}

/* Stages the first `count` candidates. The answer is DAMAGED if a source will never take them. */
static Answer try_to_stage(Recording *recording, size_t count, Blob **olds, Repack **staged,
                           Error *error)
{
    SCOPED Repack *repack = repack_begin(recording->disk, recording->journal->history, error);
    if (!repack)
        return UNREADABLE;
    if (!stage_sources(recording, repack, count, olds, error))
        return is_unreadable(error) ? UNREADABLE : DAMAGED;
    if (staged)
        *staged = hold(repack);
    return FOUND;
}

/* Some refusals show only far into an archive, or for two saves together. This finds the saves that
 * are to blame, at the price of a repack for each. */
static bool sift(Recording *recording, Blob **olds, Error *error)
{
    for (size_t i = 0; i < recording->count; i++) {
        Answer answer = try_to_stage(recording, i + 1, olds, NULL, error);
        if (answer == UNREADABLE)
            return false;
        if (answer == DAMAGED)
            reject(recording, &recording->candidates[i], error);
    }
    return true;
}

static bool set_aside(const Recording *recording, const char *title, const Blob *content,
                      const char *cause, Error *error)
{
    SCOPED char *text = text_format("a save that waited in %s/journal is not in the game: %s",
                                    recording->journal->history, cause);
    return shelve_lost_save(recording->disk, title, bytes_of(content), text, error);
}

static bool set_aside_rejected(const Recording *recording, Error *error)
{
    for (size_t i = 0; i < recording->count; i++) {
        const SaveCandidate *candidate = &recording->candidates[i];
        Name name = candidate->place.name;
        if (candidate->rejection &&
            !set_aside(recording, name, candidate->content, candidate->rejection, error))
            return false;
        SCOPED char *title = text_format("%s.patch", name);
        if (candidate->lost_patches && candidate->lost_patches->size &&
            !set_aside(recording, title, candidate->lost_patches, candidate->loss, error))
            return false;
    }
    return true;
}

bool record_journal(Disk *disk, const Journal *journal, Error *error)
{
    SCOPED Recording *recording = recording_new(disk, journal->count, "pictures");
    recording->journal = journal;
    for (size_t i = 0; i < recording->count; i++)
        rebuild(recording, &recording->candidates[i], journal->saves[i]);
    SCOPED Blob **olds = object_new(recording->count * sizeof *olds);
    SCOPED Repack *repack = NULL;
    Answer answer = try_to_stage(recording, recording->count, olds, &repack, error);
    if (answer == DAMAGED && sift(recording, olds, error))
        answer = try_to_stage(recording, recording->count, olds, &repack, error);
    if (answer != FOUND || !stage_history(recording, repack, olds, error) ||
        !journal_stage_removal(journal, repack->transaction, error) ||
        !set_aside_rejected(recording, error) || !repack_commit(repack, error))
        return false;
    for (size_t i = 0; i < journal->count; i++)
        layers_revise(disk, journal->saves[i]->place.name);
    return true;
}
