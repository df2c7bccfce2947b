/* The intent file has a line for each step as it is begun, and "commit" once all are on disk:
 *
 *     put|remove TOKEN SIZE MODIFIED PATH
 *
 * PATH is relative to the intent's folder, so a game can be moved with its history. SIZE and
 * MODIFIED describe the old file. Each step has a stand-in beside its target, named after TOKEN:
 * the new content, or an empty marker. A step whose stand-in has gone is done. So an intent file
 * that came with a stranger's mod can reach nothing outside that mod. */
#include "creaturefs/base/transaction.h"

#include "creaturefs/base/clock.h"
#include "creaturefs/base/limits.h"
#include "creaturefs/base/log.h"
#include "creaturefs/base/path.h"
#include "creaturefs/base/text.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define COPY_CHUNK (2 * MEBIBYTE)

typedef struct {
    const char *target, *stand_in;
    bool removes;
    long long size, modified;
} Step;

struct Transaction {
    const char *intent_path, *base;
    int intent, output; /* descriptors, or -1 */
    Step *steps;
    size_t count;
    bool prepared;
    bool binding; /* the files on disk must stay, for recovery to finish */
};

static void destroy(void *object)
{
    Transaction *transaction = object;
    if (transaction->output >= 0)
        close(transaction->output);
    /* The commit line goes first, so that a crash in here cannot leave half of the steps valid. */
    if (!transaction->binding && transaction->prepared && unlink(transaction->intent_path) != 0 &&
        errno != ENOENT)
        transaction->binding = true;
    if (transaction->intent >= 0)
        close(transaction->intent);
    if (transaction->binding)
        return;
    for (size_t i = 0; i < transaction->count; i++)
        unlink(transaction->steps[i].stand_in);
    unlink(transaction->intent_path);
}

static Transaction *transaction_new(const char *intent_path)
{
    Transaction *transaction = NEW(Transaction);
    transaction->intent_path = object_adopt(transaction, text_format("%s", intent_path));
    transaction->base = object_adopt(transaction, path_parent(intent_path));
    transaction->intent = transaction->output = -1;
    object_on_destroy(transaction, destroy);
    return transaction;
}

static Step *add_step(Transaction *transaction, const char *target, long long token, bool removes)
{
    SCOPED char *folder = path_parent(target);
    APPEND(transaction, transaction->steps, transaction->count) =
        (Step){.target = object_adopt(transaction, text_format("%s", target)),
               .stand_in =
                   object_adopt(transaction, text_format("%s/.creaturefs-new-%lld", folder, token)),
               .removes = removes};
    return &transaction->steps[transaction->count - 1];
}

static bool is_pending(const Step *step)
{
    struct stat status;
    return lstat(step->stand_in, &status) == 0 || errno != ENOENT;
}

/* FOUND if the target is as it was when the step began. */
static Answer find_target_unchanged(const Step *step, Error *error)
{
    FileFacts facts;
    if (!file_examine(step->target, &facts, error))
        return UNREADABLE;
    bool is_same = (long long)facts.size == step->size && facts.modified == step->modified;
    return is_same || (step->removes && !facts.stamp) ? FOUND : ABSENT;
}

static bool sync_folders(const Transaction *transaction, Error *error)
{
    for (size_t i = 0; i < transaction->count; i++) {
        SCOPED char *folder = path_parent(transaction->steps[i].target);
        SCOPED char *previous = i ? path_parent(transaction->steps[i - 1].target) : NULL;
        if ((!previous || strcmp(folder, previous) != 0) && !folder_sync(folder, error))
            return false;
    }
    return true;
}

static bool carry_out(const Step *step, Error *error)
{
    bool done = step->removes
                    ? (unlink(step->target) == 0 || errno == ENOENT) && unlink(step->stand_in) == 0
                    : rename(step->stand_in, step->target) == 0;
    return done || FAIL_ERRNO(error, "cannot replace %s", step->target);
}

/* Recovery */

static bool parse_step(Transaction *transaction, char *line)
{
    char *words[5];
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (!(words[i] = text_split(&line, ' ')))
            return false;
    long long token, size, modified;
    if (!text_to_integer(words[1], &token) || !text_to_integer(words[2], &size) ||
        !text_to_integer(words[3], &modified))
        return false;
    SCOPED char *target = path_join(transaction->base, text_unescape(words[4]));
    Step *step = add_step(transaction, target, token, strcmp(words[0], "remove") == 0);
    step->size = size;
    step->modified = modified;
    return true;
}

/* Returns whether the commit line was reached. */
static bool parse_intent(Transaction *transaction, char *text)
{
    for (char *line; (line = text_split(&text, '\n')) && text;) {
        if (strcmp(line, "commit") == 0)
            return true;
        if (!parse_step(transaction, line))
            break;
    }
    return false;
}

/* Learns whether nothing was renamed yet, and another program has since changed a target. */
static bool find_overtaken(const Transaction *transaction, bool *is_overtaken, Error *error)
{
    *is_overtaken = false;
    for (size_t i = 0; i < transaction->count; i++)
        if (!is_pending(&transaction->steps[i]))
            return true;
    for (size_t i = 0; i < transaction->count; i++) {
        Answer unchanged = find_target_unchanged(&transaction->steps[i], error);
        if (unchanged == UNREADABLE)
            return false;
        *is_overtaken |= unchanged != FOUND;
    }
    return true;
}

bool transaction_recover(const char *intent_path, Error *error)
{
    SCOPED Blob *text = file_load(intent_path, error);
    if (!text)
        return error->code == ENOENT || error->code == ENOTDIR;
    SCOPED Transaction *transaction = transaction_new(intent_path);
    transaction->prepared = parse_intent(transaction, blob_text(text));
    if (!transaction->prepared)
        return true;
    /* Binding from here on, so that a failure leaves the new content for the next try. */
    transaction->binding = true;
    bool is_overtaken;
    if (!find_overtaken(transaction, &is_overtaken, error))
        return false;
    if (is_overtaken) {
        transaction->binding = false;
        return true;
    }
    for (size_t i = 0; i < transaction->count; i++) {
        const Step *step = &transaction->steps[i];
        if (!is_pending(step))
            continue;
        Answer unchanged = find_target_unchanged(step, error);
        if (unchanged == UNREADABLE)
            return false;
        if (unchanged != FOUND)
            log_line(LOG_WARNING,
                     "%s: changed by another program during an unfinished save, so it "
                     "stays; ours is %s",
                     step->target, step->stand_in);
        else if (!carry_out(step, error))
            return false;
    }
    return sync_folders(transaction, error) &&
           (unlink(intent_path) == 0 || FAIL_ERRNO(error, "%s", intent_path));
}

/* Writing */

Transaction *transaction_begin(const char *intent_path, Error *error)
{
    if (!transaction_recover(intent_path, error))
        return NULL;
    int intent = open(intent_path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (intent < 0)
        return FAIL_ERRNO_NULL(error, "%s", intent_path);
    Transaction *transaction = transaction_new(intent_path);
    transaction->intent = intent;
    return transaction;
}

static bool fail_to_write(const Transaction *transaction, Error *error)
{
    return FAIL_ERRNO(error, "cannot write %s", transaction->steps[transaction->count - 1].target);
}

static bool finish_output(Transaction *transaction, Error *error)
{
    if (transaction->output < 0)
        return true;
    if (fsync(transaction->output) != 0)
        return fail_to_write(transaction, error);
    int result = close(transaction->output);
    transaction->output = -1;
    return result == 0 || fail_to_write(transaction, error);
}

static bool note_intent(Transaction *transaction, const char *line, Error *error)
{
    return write_all(transaction->intent, bytes_of_text(line)) ||
           FAIL_ERRNO(error, "%s", transaction->intent_path);
}

/* FAT and NTFS have no modes or owners, and only root may give a file away: neither stops a save.
 */
static bool keep_owner_and_mode(int output, const struct stat *old)
{
    bool owned = fchown(output, old->st_uid, old->st_gid) == 0 ||
                 fchown(output, (uid_t)-1, old->st_gid) == 0 || errno != EIO;
    return owned && (fchmod(output, old->st_mode & 07777) == 0 || errno != EIO);
}

static bool begin_step(Transaction *transaction, const char *path, bool removes, Error *error)
{
    SCOPED char *target = finish_output(transaction, error) ? path_resolve(path, error) : NULL;
    SCOPED char *folder = target ? path_parent(target) : NULL;
    if (!folder || !folder_make(folder, error))
        return false;
    struct stat old = {0};
    bool exists = stat(target, &old) == 0;
    if (!exists && errno != ENOENT)
        return FAIL_ERRNO(error, "%s", target);
    /* One that came with a stranger's mod could lead anywhere. */
    if (!exists && lstat(path, &old) == 0)
        return FAIL(error, EPERM, "%s: it is a symlink to nothing", path);
    if (exists && access(target, W_OK) != 0)
        return FAIL_ERRNO(error, "cannot write %s", target);

    static long long last_token;
    last_token = MAX(last_token + 1, clock_wall());
    Step *step = add_step(transaction, target, last_token, removes);
    step->size = old.st_size;
    step->modified = time_from(old.st_mtim);
    SCOPED char *relative = path_relative(target, transaction->base);
    SCOPED char *word = text_escape(relative);
    SCOPED char *line = text_format("%s %lld %lld %lld %s\n", removes ? "remove" : "put",
                                    last_token, step->size, step->modified, word);
    if (!note_intent(transaction, line, error))
        return false;
    transaction->output = open(step->stand_in, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    return (transaction->output >= 0 &&
            (!exists || keep_owner_and_mode(transaction->output, &old))) ||
           fail_to_write(transaction, error);
}

bool transaction_open(Transaction *transaction, const char *path, Error *error)
{
    return begin_step(transaction, path, false, error);
}

bool transaction_remove(Transaction *transaction, const char *path, Error *error)
{
    return begin_step(transaction, path, true, error);
}

bool transaction_write(Transaction *transaction, Bytes bytes, Error *error)
{
    return write_all(transaction->output, bytes) || fail_to_write(transaction, error);
}

bool transaction_patch(Transaction *transaction, uint64_t offset, Bytes bytes, Error *error)
{
    return (lseek(transaction->output, (off_t)offset, SEEK_SET) >= 0 &&
            write_all(transaction->output, bytes) &&
            lseek(transaction->output, 0, SEEK_END) >= 0) ||
           fail_to_write(transaction, error);
}

bool transaction_put(Transaction *transaction, const char *path, Bytes bytes, Error *error)
{
    return transaction_open(transaction, path, error) &&
           transaction_write(transaction, bytes, error);
}

bool transaction_copy(Transaction *transaction, const File *from, uint64_t offset, uint64_t size,
                      Error *error)
{
    for (uint64_t end = offset + size; offset < end;) {
        size_t wanted = (size_t)MIN(end - offset, COPY_CHUNK);
        ssize_t copied = copy_file_range(from->descriptor, &(off_t){(off_t)offset},
                                         transaction->output, NULL, wanted, 0);
        if (copied <= 0) {
            /* Not every filesystem can do it; if the trouble is real, this meets it too. */
            SCOPED Blob *chunk = file_read(from, offset, wanted, error);
            if (!chunk || !transaction_write(transaction, bytes_of(chunk), error))
                return false;
        }
        offset += copied > 0 ? (size_t)copied : wanted;
        /* Lets the disk work while we copy on. The fsync reports any failure. */
        if (wanted == COPY_CHUNK)
            sync_file_range(transaction->output, 0, 0, SYNC_FILE_RANGE_WRITE);
    }
    return true;
}

bool transaction_prepare(Transaction *transaction, Error *error)
{
    if (!transaction->prepared)
        transaction->prepared =
            finish_output(transaction, error) && sync_folders(transaction, error);
    return transaction->prepared;
}

bool transaction_commit(Transaction *transaction, Error *error)
{
    if (!transaction_prepare(transaction, error) || !note_intent(transaction, "commit\n", error))
        return false;
    if (fsync(transaction->intent) != 0)
        return FAIL_ERRNO(error, "%s", transaction->intent_path);
    if (!folder_sync(transaction->base, error))
        return false;
    for (const Step *step = transaction->steps; step < transaction->steps + transaction->count;
         step++) {
        Answer unchanged = find_target_unchanged(step, error);
        if (unchanged == ABSENT)
            error_set(error, EBUSY, "%s: another program changed it during the save", step->target);
        if (unchanged != FOUND)
            return false;
    }
    bool done = true;
    for (size_t i = 0; done && i < transaction->count; i++) {
        done = carry_out(&transaction->steps[i], error);
        transaction->binding |= done || transaction->steps[i].removes;
    }
    if (done && sync_folders(transaction, error)) {
        /* If this fails, the next recovery finds every step done. */
        unlink(transaction->intent_path);
        return true;
    }
    if (!transaction->binding)
        return false;
    return transaction_recover(transaction->intent_path, error) ||
           FAIL(error, error->code, "%s; the next start will finish this change", error->text);
}

const char *transaction_target(const Transaction *transaction, size_t index)
{
    return index < transaction->count ? transaction->steps[index].target : NULL;
}
