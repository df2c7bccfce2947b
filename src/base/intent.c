/* Carrying steps out, and finishing those that a crash left. */
#include "intent.h"

#include "creaturefs/base/clock.h"
#include "creaturefs/base/log.h"
#include "creaturefs/base/path.h"
#include "creaturefs/base/text.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

Intent *intent_new(const char *path)
{
    Intent *intent = NEW(Intent);
    intent->path = object_adopt(intent, text_format("%s", path));
    intent->folder = object_adopt(intent, path_parent(path));
    return intent;
}

IntentStep *intent_add(Intent *intent, const char *target, long long token, bool removes)
{
    SCOPED char *folder = path_parent(target);
    APPEND(intent, intent->steps, intent->count) = (IntentStep){
        .target = object_adopt(intent, text_format("%s", target)),
        .stand_in = object_adopt(intent, text_format("%s/.creaturefs-new-%lld", folder, token)),
        .removes = removes};
    return &intent->steps[intent->count - 1];
}

bool intent_sync_folders(const Intent *intent, Error *error)
{
    for (size_t i = 0; i < intent->count; i++) {
        SCOPED char *folder = path_parent(intent->steps[i].target);
        SCOPED char *previous = i ? path_parent(intent->steps[i - 1].target) : NULL;
        if ((!previous || strcmp(folder, previous) != 0) && !folder_sync(folder, error))
            return false;
    }
    return true;
}

/* Follows no symlink. What is absent has a status of zero. */
static bool look_at(const char *path, struct stat *status, Error *error)
{
    if (lstat(path, status) == 0)
        return true;
    *status = (struct stat){0};
    return errno == ENOENT || errno == ENOTDIR || FAIL_ERRNO(error, "%s", path);
}

Answer step_find_unchanged(const IntentStep *step, bool ignores_time, Error *error)
{
    struct stat now;
    if (!look_at(step->target, &now, error))
        return UNREADABLE;
    if (!now.st_mode)
        return step->removes || !step->modified ? FOUND : ABSENT;
    bool is_as_old = time_from(now.st_mtim) == step->modified || (ignores_time && step->modified);
    return now.st_size == step->size && is_as_old ? FOUND : ABSENT;
}

bool step_carry_out(const IntentStep *step, Error *error)
{
    file_let_go(step->target);
    bool done = step->removes
                    ? (unlink(step->target) == 0 || errno == ENOENT) && unlink(step->stand_in) == 0
                    : rename(step->stand_in, step->target) == 0;
    if (done)
        return true;
    /* The permissions were checked, so this is how a Windows drive says that the file is open. */
    if (errno == EACCES || errno == EPERM || errno == EBUSY || errno == ETXTBSY)
        return FAIL(error, EBUSY, "cannot replace %s, which is locked (%s); is the game running?",
                    step->target, strerror(errno));
    return FAIL_ERRNO(error, "cannot replace %s", step->target);
}

/* Recovery */

/* An object. */
typedef struct {
    Intent *pending; /* the steps whose stand-in is still there */
    bool is_committed, is_begun;
    long long last_modified; /* of the last stand-in, as it is now */
    bool has_lost_times;     /* the game was copied by something that does not keep them */
} Recovery;

static char *target_of(const Intent *intent, char *word, Error *error)
{
    SCOPED char *path = path_join(intent->folder, text_unescape(word));
    const char *name = path_base(path);
    if (!*name || strcmp(name, ".") == 0 || strcmp(name, "..") == 0)
        return FAIL_NULL(error, EINVAL, "%s: not a file", path);
    return path_resolve_folder(path, error);
}

static Answer take_step(Recovery *recovery, char *line, Error *error)
{
    enum { VERB, TOKEN, SIZE, MODIFIED, PATH, WORD_COUNT };
    char *words[WORD_COUNT];
    for (size_t i = 0; i < WORD_COUNT; i++)
        words[i] = text_split(&line, ' ');
    long long token, size, modified;
    if (!words[PATH] || !text_to_integer(words[TOKEN], &token) ||
        !text_to_integer(words[SIZE], &size) || !text_to_integer(words[MODIFIED], &modified))
        return DAMAGED;
    SCOPED char *target = target_of(recovery->pending, words[PATH], error);
    if (!target)
        return DAMAGED;
    IntentStep *step =
        intent_add(recovery->pending, target, token, strcmp(words[VERB], "remove") == 0);
    step->size = size;
    step->modified = modified;
    struct stat stand_in, old;
    if (!look_at(step->stand_in, &stand_in, error) || !look_at(step->target, &old, error))
        return UNREADABLE;
    recovery->is_begun |= step->removes && step->modified && !old.st_mode;
    recovery->last_modified = time_from(stand_in.st_mtim);
    if (!S_ISREG(stand_in.st_mode)) {
        recovery->pending->count--;
        recovery->is_begun = true;
    }
    return FOUND;
}

/* A last line without its line feed was cut short. */
static bool parse(Recovery *recovery, char *text, Error *error)
{
    for (char *line = text_split(&text, '\n'); text; line = text_split(&text, '\n')) {
        if (bytes_begin_with(bytes_of_text(line), "commit")) {
            long long modified;
            text_split(&line, ' ');
            recovery->is_committed = true;
            recovery->has_lost_times =
                line && text_to_integer(line, &modified) && modified != recovery->last_modified;
            return true;
        }
        Answer answer = take_step(recovery, line, error);
        if (answer != FOUND)
            return answer == DAMAGED;
    }
    return true;
}

/* Learns whether another program has changed a target. */
static bool find_overtaken(const Intent *intent, bool *is_overtaken, Error *error)
{
    for (size_t i = 0; i < intent->count; i++) {
        Answer unchanged = step_find_unchanged(&intent->steps[i], false, error);
        if (unchanged == UNREADABLE)
            return false;
        *is_overtaken |= unchanged != FOUND;
    }
    return true;
}

/* With its size alone to go by, the file may be another program's after all. */
static bool keep_doubtful_target(const Intent *intent, const IntentStep *step, Error *error)
{
    SCOPED File *old = file_open(step->target, error);
    if (!old)
        return error->code == ENOENT;
    SCOPED char *kept =
        text_format("%s/replaced-%lld-%s", intent->folder, step->modified, path_base(step->target));
    SCOPED Blob *content = blob_new();
    unlink(kept);
    if (link(step->target, kept) != 0 &&
        (!file_read_into(old, 0, blob_extend(content, old->size), old->size, error) ||
         !file_create(kept, bytes_of(content), true, error)))
        return false;
    log_line(LOG_NOTICE,
             "%s: finishing a save that a crash interrupted; what it held is kept in %s",
             step->target, kept);
    return true;
}

static bool finish_step(const Recovery *recovery, const IntentStep *step, Error *error)
{
    /* No other program writes the files beside the intent. */
    if (path_is_within(step->target, recovery->pending->folder) && recovery->is_begun &&
        step_find_unchanged(step, true, error) == FOUND)
        return step_carry_out(step, error);
    Answer unchanged = step_find_unchanged(step, recovery->has_lost_times, error);
    if (unchanged == UNREADABLE)
        return false;
    if (unchanged == FOUND)
        return (!recovery->has_lost_times ||
                keep_doubtful_target(recovery->pending, step, error)) &&
               step_carry_out(step, error);
    log_line(LOG_WARNING,
             "%s: changed by another program during an unfinished save, so it stays; ours is %s",
             step->target, step->stand_in);
    return true;
}

static bool remove_intent(const Intent *intent, Error *error)
{
    return unlink(intent->path) == 0 || FAIL_ERRNO(error, "%s", intent->path);
}

static bool finish(const Recovery *recovery, PathFilter may_write, void *context, Error *error)
{
    const Intent *intent = recovery->pending;
    for (size_t i = 0; may_write && i < intent->count; i++)
        if (!may_write(context, intent->steps[i].target))
            return FAIL(error, EPERM,
                        "%s is an unfinished change to %s, which this command may not write; mount "
                        "that source once, or delete this file if the change is not yours",
                        intent->path, intent->steps[i].target);
    for (size_t i = 0; i < intent->count; i++)
        if (!finish_step(recovery, &intent->steps[i], error))
            return false;
    return intent_sync_folders(intent, error) && remove_intent(intent, error);
}

/* A commit line goes first, so that a crash in here cannot leave half of the steps valid. */
static bool abandon(const Recovery *recovery, PathFilter may_write, void *context, Error *error)
{
    const Intent *intent = recovery->pending;
    if (recovery->is_committed && !remove_intent(intent, error))
        return false;
    for (size_t i = 0; i < intent->count; i++)
        if (!may_write || may_write(context, intent->steps[i].target))
            unlink(intent->steps[i].stand_in);
    return recovery->is_committed || remove_intent(intent, error);
}

bool transaction_recover_within(const char *intent_path, PathFilter may_write, void *context,
                                Error *error)
{
    SCOPED Blob *text = file_load(intent_path, error);
    if (!text)
        return error_answer(error) == ABSENT;
    SCOPED Recovery *recovery = NEW(Recovery);
    recovery->pending = object_adopt(recovery, intent_new(intent_path));
    if (!parse(recovery, blob_text(text), error))
        return false;
    /* While nothing is renamed, the change was not acknowledged, and can still give way. */
    bool is_overtaken = false;
    if (recovery->is_committed && !recovery->is_begun &&
        !find_overtaken(recovery->pending, &is_overtaken, error))
        return false;
    if (!recovery->is_committed || is_overtaken)
        return abandon(recovery, may_write, context, error);
    return finish(recovery, may_write, context, error);
}

bool transaction_recover(const char *intent_path, Error *error)
{
    return transaction_recover_within(intent_path, NULL, NULL, error);
}
