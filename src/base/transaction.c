#include "creaturefs/base/transaction.h"

#include "creaturefs/base/clock.h"
#include "creaturefs/base/limits.h"
#include "creaturefs/base/path.h"
#include "creaturefs/base/text.h"
#include "intent.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define COPY_CHUNK (2 * MEBIBYTE)

struct Transaction {
    Intent *intent;     /* NULL in a trial */
    int record, output; /* the descriptors of the intent file and a stand-in, or -1 */
    bool prepared;
    bool binding; /* the files on disk must stay, for recovery to finish */
};

static void destroy(void *object)
{
    Transaction *transaction = object;
    SCOPED const Intent *intent = transaction->intent;
    if (transaction->output >= 0)
        close(transaction->output);
    if (transaction->record >= 0)
        close(transaction->record);
    /* The commit line goes first, so that a crash in here cannot leave half of the steps valid. */
    if (transaction->binding ||
        (transaction->prepared && unlink(intent->path) != 0 && errno != ENOENT))
        return;
    for (size_t i = 0; i < intent->count; i++)
        unlink(intent->steps[i].stand_in);
    unlink(intent->path);
}

Transaction *transaction_begin(const char *intent_path, Error *error)
{
    if (!transaction_recover(intent_path, error))
        return NULL;
    int record = open(intent_path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (record < 0)
        return FAIL_ERRNO_NULL(error, "%s", intent_path);
    Transaction *transaction = NEW(Transaction);
    *transaction = (Transaction){intent_new(intent_path), record, .output = -1};
    object_on_destroy(transaction, destroy);
    return transaction;
}

Transaction *transaction_trial(void)
{
    return NEW(Transaction);
}

static bool fail_to_write(const Transaction *transaction, Error *error)
{
    const Intent *intent = transaction->intent;
    return FAIL_ERRNO(error, "cannot write %s", intent->steps[intent->count - 1].target);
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
    return write_all(transaction->record, bytes_of_text(line)) ||
           FAIL_ERRNO(error, "%s", transaction->intent->path);
}

/* FAT and NTFS have no modes or owners, and only root may give a file away: neither stops a save.
 */
static bool keep_owner_and_mode(int output, const struct stat *old)
{
    bool owned = fchown(output, old->st_uid, old->st_gid) == 0 ||
                 fchown(output, (uid_t)-1, old->st_gid) == 0 || errno != EIO;
    return owned && (fchmod(output, old->st_mode & 07777) == 0 || errno != EIO);
}

/* `old` is that of a file in the folder, or zero. */
static bool check_folder(const char *folder, const struct stat *old, Error *error)
{
    struct stat status;
    if (stat(folder, &status) != 0) {
        if (errno != ENOENT)
            return FAIL_ERRNO(error, "%s", folder);
        SCOPED char *above = path_parent(folder);
        return check_folder(above, old, error);
    }
    uid_t user = geteuid();
    if (old->st_mode && status.st_mode & S_ISVTX && user && user != old->st_uid &&
        user != status.st_uid)
        return FAIL(error, EPERM, "cannot replace another user's file in %s", folder);
    return access(folder, W_OK) == 0 || FAIL_ERRNO(error, "cannot write in %s", folder);
}

/* The file that a step would replace, if it may. `old` gets its status, which is zero if it is new.
 */
static char *find_target(const char *path, bool removes, struct stat *old, Error *error)
{
    SCOPED char *target = removes ? path_resolve_folder(path, error) : path_resolve(path, error);
    if (!target)
        return NULL;
    if (lstat(target, old) != 0) {
        if (errno != ENOENT)
            return FAIL_ERRNO_NULL(error, "%s", target);
        /* One that came with a stranger's mod could lead anywhere. */
        if (lstat(path, old) == 0)
            return FAIL_NULL(error, EPERM, "%s: it is a symlink to nothing", path);
        *old = (struct stat){0};
    } else if (S_ISDIR(old->st_mode)) {
        return FAIL_NULL(error, EISDIR, "cannot write %s: it is a folder", target);
    } else if (!S_ISLNK(old->st_mode) && access(target, W_OK) != 0) {
        return FAIL_ERRNO_NULL(error, "cannot write %s", target);
    }
    SCOPED char *folder = path_parent(target);
    return check_folder(folder, old, error) ? hold(target) : NULL;
}

static bool begin_step(Transaction *transaction, const char *path, bool removes, Error *error)
{
    struct stat old;
    SCOPED char *target = find_target(path, removes, &old, error);
    if (!target)
        return false;
    if (!transaction->intent)
        return FAIL(error, TRIAL_PASSED, "%s could be written", target);
    SCOPED char *folder = path_parent(target);
    if (!finish_output(transaction, error) || !folder_make(folder, error))
        return false;

    static long long last_token;
    last_token = MAX(last_token + 1, clock_wall());
    IntentStep *step = intent_add(transaction->intent, target, last_token, removes);
    step->size = old.st_size;
    step->modified = time_from(old.st_mtim);
    SCOPED char *relative = path_relative(target, transaction->intent->folder);
    SCOPED char *word = text_escape(relative);
    SCOPED char *line = text_format("%s %lld %lld %lld %s\n", removes ? "remove" : "put",
                                    last_token, step->size, step->modified, word);
    if (!note_intent(transaction, line, error))
        return false;
    transaction->output = open(step->stand_in, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    return (transaction->output >= 0 &&
            (!S_ISREG(old.st_mode) || keep_owner_and_mode(transaction->output, &old))) ||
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
            finish_output(transaction, error) && intent_sync_folders(transaction->intent, error);
    return transaction->prepared;
}

/* The time of the last stand-in lets a recovery tell whether files have kept their times. */
static bool note_commit(Transaction *transaction, Error *error)
{
    const Intent *intent = transaction->intent;
    FileFacts last = {0};
    if (intent->count && !file_examine(intent->steps[intent->count - 1].stand_in, &last, error))
        return false;
    SCOPED char *line = text_format("commit %lld\n", (long long)last.modified);
    if (!note_intent(transaction, line, error))
        return false;
    if (fsync(transaction->record) != 0)
        return FAIL_ERRNO(error, "%s", intent->path);
    /* Some drives do not let an open file be deleted. */
    close(transaction->record);
    transaction->record = -1;
    return folder_sync(intent->folder, error);
}

bool transaction_commit(Transaction *transaction, Error *error)
{
    const Intent *intent = transaction->intent;
    if (!transaction_prepare(transaction, error) || !note_commit(transaction, error))
        return false;
    for (size_t i = 0; i < intent->count; i++) {
        const IntentStep *step = &intent->steps[i];
        Answer unchanged = step_find_unchanged(step, false, error);
        if (unchanged == ABSENT)
            error_set(error, EBUSY, "%s: another program changed it during the save", step->target);
        if (unchanged != FOUND)
            return false;
    }
    bool done = true;
    for (size_t i = 0; done && i < intent->count; i++) {
        const IntentStep *step = &intent->steps[i];
        done = step_carry_out(step, error);
        transaction->binding |= done || (step->removes && !file_guess(step->target).stamp);
    }
    if (done && intent_sync_folders(intent, error)) {
        /* If this fails, the next recovery finds every step done. */
        unlink(intent->path);
        return true;
    }
    if (!transaction->binding)
        return false;
    return transaction_recover(intent->path, error) ||
           FAIL(error, error->code, "%s; the next save or mount will finish this change",
                error->text);
}

const char *transaction_target(const Transaction *transaction, size_t index)
{
    return index < transaction->intent->count ? transaction->intent->steps[index].target : NULL;
}
