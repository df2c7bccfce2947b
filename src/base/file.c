#include "creaturefs/base/file.h"

#include "creaturefs/base/clock.h"
#include "creaturefs/base/hash.h"
#include "creaturefs/base/limits.h"
#include "creaturefs/base/name.h"
#include "creaturefs/base/path.h"
#include "creaturefs/base/text.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/queue.h>
#include <sys/stat.h>
#include <unistd.h>

/* An object: a File on disk. */
typedef struct OpenFile {
    File file;
    struct stat status;
    LIST_ENTRY(OpenFile) links;
} OpenFile;

static LIST_HEAD(, OpenFile) open_files;

static void close_file(void *object)
{
    OpenFile *opened = object;
    LIST_REMOVE(opened, links);
    if (opened->file.descriptor >= 0)
        close(opened->file.descriptor);
}

/* Without O_NONBLOCK a named pipe in a mod's folder would hang us. */
#define READING_FLAGS (O_RDONLY | O_CLOEXEC | O_NONBLOCK)

static File *file_of(int descriptor, const char *path, Error *error)
{
    if (descriptor < 0)
        return FAIL_ERRNO_NULL(error, "%s", path);
    OpenFile *opened = NEW(OpenFile);
    LIST_INSERT_HEAD(&open_files, opened, links);
    SCOPED File *file = &opened->file;
    file->descriptor = descriptor;
    file->path = object_adopt(file, text_format("%s", path));
    object_on_destroy(file, close_file);
    if (fstat(descriptor, &opened->status) != 0)
        return FAIL_ERRNO_NULL(error, "%s", path);
    if (!S_ISREG(opened->status.st_mode))
        return FAIL_NULL(error, EINVAL, "%s: not a regular file", path);
    file->size = (uint64_t)opened->status.st_size;
    return hold(file);
}

File *file_open(const char *path, Error *error)
{
    return file_of(open(path, READING_FLAGS), path, error);
}

File *file_open_in(int folder, const char *path, Error *error)
{
    return file_of(openat(folder, path_base(path), READING_FLAGS | O_NOFOLLOW), path, error);
}

File *file_open_no_link(const char *path, Error *error)
{
    return file_of(open(path, READING_FLAGS | O_NOFOLLOW), path, error);
}

void file_let_go(const char *path)
{
    struct stat status = {0};
    bool is_known = stat(path, &status) == 0;
    for (OpenFile *opened = LIST_FIRST(&open_files); opened; opened = LIST_NEXT(opened, links)) {
        bool is_same = is_known && opened->status.st_dev == status.st_dev &&
                       opened->status.st_ino == status.st_ino;
        if (opened->file.descriptor >= 0 && (is_same || strcmp(opened->file.path, path) == 0)) {
            close(opened->file.descriptor);
            opened->file.descriptor = -1;
        }
    }
}

/* -1 after a failure. */
static int file_descriptor(const File *file, Error *error)
{
    if (file->descriptor >= 0)
        return file->descriptor;
    OpenFile *opened = (OpenFile *)file;
    SCOPED OpenFile *again = (OpenFile *)file_open(file->path, error);
    if (!again)
        return -1;
    if (again->file.size != file->size ||
        time_from(again->status.st_mtim) != time_from(opened->status.st_mtim)) {
        error_set(error, ESTALE, "%s: it has just been replaced", file->path);
        return -1;
    }
    opened->file.descriptor = again->file.descriptor;
    again->file.descriptor = -1;
    return opened->file.descriptor;
}

static bool check_range(const File *file, uint64_t offset, uint64_t size, Error *error)
{
    return (offset <= file->size && size <= file->size - offset) ||
           FAIL(error, EDAMAGED,
                "%s: offset %" PRIu64 ": %" PRIu64 " bytes run past the end (%" PRIu64 " bytes)",
                file->path, offset, size, file->size);
}

bool file_read_into(const File *file, uint64_t offset, void *target, size_t size, Error *error)
{
    if (!check_range(file, offset, size, error))
        return false;
    if (file->read)
        return file->read(file, offset, target, size, error);
    int descriptor = file_descriptor(file, error);
    if (descriptor < 0)
        return false;
    for (size_t done = 0; done < size;) {
        ssize_t got = pread(descriptor, (char *)target + done, size - done, (off_t)(offset + done));
        if (got < 0 && errno != EINTR)
            return FAIL_ERRNO(error, "%s: offset %" PRIu64, file->path, offset + done);
        if (got == 0)
            return FAIL(error, EIO, "%s: offset %" PRIu64 ": the file shrank while it was read",
                        file->path, offset + done);
        done += (size_t)MAX(got, 0);
    }
    return true;
}

Blob *file_read(const File *file, uint64_t offset, uint64_t size, Error *error)
{
    if (!check_range(file, offset, size, error))
        return NULL;
    if (size > LIMIT_RESOURCE)
        return FAIL_NULL(error, EFBIG,
                         "%s: offset %" PRIu64 ": %" PRIu64 " bytes are over the limit of 256 MiB",
                         file->path, offset, size);
    SCOPED Blob *blob = blob_new();
    uint8_t *target = blob_extend(blob, (size_t)size);
    return file_read_into(file, offset, target, (size_t)size, error) ? hold(blob) : NULL;
}

Blob *file_load(const char *path, Error *error)
{
    SCOPED File *file = file_open(path, error);
    return file ? file_read(file, 0, file->size, error) : NULL;
}

Blob *file_head(const char *path, size_t size, Error *error)
{
    SCOPED File *file = file_open(path, error);
    if (file)
        return file_read(file, 0, MIN(size, file->size), error);
    return is_unreadable(error) ? NULL : blob_new();
}

bool write_all(int descriptor, Bytes bytes)
{
    for (size_t done = 0; done < bytes.size;) {
        ssize_t written = write(descriptor, bytes.data + done, bytes.size - done);
        if (written < 0 && errno != EINTR)
            return false;
        done += (size_t)MAX(written, 0);
    }
    return true;
}

bool file_create(const char *path, Bytes bytes, bool durable, Error *error)
{
    int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor < 0)
        return FAIL_ERRNO(error, "%s", path);
    bool written = (write_all(descriptor, bytes) && (!durable || fsync(descriptor) == 0)) ||
                   FAIL_ERRNO(error, "%s", path);
    if (close(descriptor) != 0 && written)
        written = FAIL_ERRNO(error, "%s", path);
    SCOPED char *folder = path_parent(path);
    if (written && (!durable || folder_sync(folder, error)))
        return true;
    unlink(path);
    return false;
}

bool file_sync(const char *path, Error *error)
{
    SCOPED File *file = file_open(path, error);
    SCOPED char *folder = path_parent(path);
    return file && (fsync(file->descriptor) == 0 || FAIL_ERRNO(error, "%s", path)) &&
           folder_sync(folder, error);
}

bool file_examine(const char *path, FileFacts *facts, Error *error)
{
    struct stat status;
    *facts = (FileFacts){0};
    if (stat(path, &status) != 0) {
        error_set_errno(error, "%s", path);
        return !is_unreadable(error);
    }
    *facts = (FileFacts){.size = (uint64_t)status.st_size,
                         .modified = time_from(status.st_mtim),
                         .is_file = S_ISREG(status.st_mode),
                         .is_folder = S_ISDIR(status.st_mode)};
    uint64_t place = hash_mix(hash_mix(status.st_dev, status.st_ino), facts->size);
    uint64_t times = hash_mix((uint64_t)facts->modified, (uint64_t)time_from(status.st_ctim));
    facts->stamp = hash_mix(place, times) | 1;
    return true;
}

FileFacts file_guess(const char *path)
{
    FileFacts facts;
    Error ignored;
    file_examine(path, &facts, &ignored);
    return facts;
}

Strings *folder_names(const char *path, Error *error)
{
    SCOPED Strings *names = NEW(Strings);
    DIR *folder = opendir(path);
    if (!folder) {
        error_set_errno(error, "%s", path);
        return error_answer(error) == ABSENT ? hold(names) : NULL;
    }
    for (;;) {
        errno = 0;
        const struct dirent *entry = readdir(folder);
        if (!entry)
            break;
        size_t size = strlen(entry->d_name) + 1;
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            APPEND(names, names->items, names->count) =
                memcpy(object_alloc(names, size, 1), entry->d_name, size);
    }
    bool is_whole = errno == 0 || FAIL_ERRNO(error, "%s", path);
    closedir(folder);
    names_sort(names->items, names->count);
    return is_whole ? hold(names) : NULL;
}

char *folder_find(const char *folder, const char *name, Error *error)
{
    SCOPED Strings *names = folder_names(folder, error);
    if (!names)
        return NULL;
    for (size_t i = 0; i < names->count; i++)
        if (strcasecmp(names->items[i], name) == 0)
            return path_join(folder, names->items[i]);
    return FAIL_NULL(error, ENOENT, "%s: it has no %s", folder, name);
}

bool folder_make(const char *path, Error *error)
{
    FileFacts facts;
    if (!file_examine(path, &facts, error))
        return false;
    if (facts.is_folder)
        return true;
    SCOPED char *parent = path_parent(path);
    if (strcmp(parent, path) != 0 && !folder_make(parent, error))
        return false;
    if (mkdir(path, 0777) == 0)
        return folder_sync(parent, error);
    error_set_errno(error, "cannot make the folder %s", path);
    /* Another process may have made it meanwhile. */
    return error->code == EEXIST && file_guess(path).is_folder && folder_sync(parent, error);
}

bool folder_sync(const char *path, Error *error)
{
    int descriptor = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0)
        return FAIL_ERRNO(error, "%s", path);
    /* Some filesystems cannot sync a folder, and say so with EINVAL. */
    bool synced = fsync(descriptor) == 0 || errno == EINVAL || FAIL_ERRNO(error, "%s", path);
    close(descriptor);
    return synced;
}

int folder_open_below(int root, const char *path, int flags)
{
    SCOPED char *copy = text_format("%s", *path ? path : ".");
    const int opening = (flags & ~O_CREAT) | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC;
    int folder = root;
    for (char *rest = copy; rest && folder >= 0;) {
        const char *name = text_split(&rest, '/');
        int inner = openat(folder, name, opening);
        if (inner < 0 && errno == ENOENT && flags & O_CREAT &&
            (mkdirat(folder, name, 0777) == 0 || errno == EEXIST))
            inner = openat(folder, name, opening);
        int cause = errno;
        if (folder != root)
            close(folder);
        errno = cause;
        folder = inner;
    }
    return folder;
}
