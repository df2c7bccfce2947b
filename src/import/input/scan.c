#include "scan.h"
#include "description.h"

#include "creaturefs/base/file.h"
#include "creaturefs/base/limits.h"
#include "creaturefs/base/log.h"
#include "creaturefs/base/map.h"
#include "creaturefs/base/name.h"
#include "creaturefs/base/path.h"
#include "creaturefs/base/text.h"
#include "creaturefs/image/picture_file.h"

#include <ctype.h>
#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define DIGITS "0123456789"
#define TEMPORARY_NAME ".creaturefs-new"

/* An object. It begins with its top folder, so that a hold on that is a hold on all. */
typedef struct Scan {
    Item top;
    const char *path; /* resolved */
    int root;
    size_t item_count, file_count;
    Map *read; /* the items that have been read */
    Progress *progress;
    /* The folder that was last read from, since its other files mostly come next. */
    char *open_path;
    int open_folder;
} Scan;

/* Names */

/* A dot comes first, so that walk.png lies before walk-2.png. */
static int rank_of(char letter)
{
    if (letter == '.')
        return 1;
    return letter ? 2 + tolower((unsigned char)letter) : 0;
}

/* Runs of digits count by their value, and letter case only breaks a tie. */
static int natural_order(const char *a, const char *b)
{
    for (const char *left = a, *right = b; *left || *right;) {
        if (!isdigit((unsigned char)*left) || !isdigit((unsigned char)*right)) {
            int order = rank_of(*left++) - rank_of(*right++);
            if (order)
                return order;
            continue;
        }
        left += strspn(left, "0");
        right += strspn(right, "0");
        size_t length = strspn(left, DIGITS), other = strspn(right, DIGITS);
        if (length != other)
            return length < other ? -1 : 1;
        int order = strncmp(left, right, length);
        if (order)
            return order;
        left += length;
        right += length;
    }
    return strcmp(a, b);
}

static int compare_items(const void *a, const void *b)
{
    return natural_order(((const Item *)a)->name, ((const Item *)b)->name);
}

const Item *item_find(const Item *folder, const char *name)
{
    for (size_t i = 0; i < folder->count; i++)
        if (strcasecmp(folder->items[i].name, name) == 0)
            return &folder->items[i];
    return NULL;
}

bool item_is_picture(const Item *item)
{
    return !item->is_folder &&
           (has_extension(item->name, "PNG") || has_extension(item->name, "BMP"));
}

bool item_is_frame(const Item *item)
{
    return item_is_picture(item) && strcasecmp(item->name, "folder.png") != 0 &&
           strcasecmp(item->name, "sheet.png") != 0;
}

const char *scan_title(const Item *top)
{
    return path_base(top->scan->path);
}

/* Walking */

static bool lies_in_creature(const Item *folder)
{
    SCOPED char *description = path_join(folder->scan->path, DESCRIPTION_FILE);
    return strcmp(folder->path, folder->name) != 0 || access(description, F_OK) == 0;
}

/* A creature's own _sprites holds links in every export, and those need no word. */
static void warn_of_linked_folder(const Item *folder, const Item *link)
{
    if (strcmp(folder->name, "_sprites") == 0 && lies_in_creature(folder))
        return;
    Error unknown;
    SCOPED char *path = path_join(link->scan->path, link->path);
    SCOPED char *target = path_resolve(path, &unknown);
    if (target && file_guess(target).is_folder)
        log_line(LOG_WARNING, "%s: it is a link to a folder, and is passed over", link->path);
}

static bool add_item(Item *folder, int descriptor, const struct dirent *entry, Error *error)
{
    Scan *scan = folder->scan;
    if (++scan->item_count > LIMIT_IMPORT_NAMES)
        return FAIL(error, EFBIG, "%s: it has more than %d files and folders; import it in parts",
                    scan->path, LIMIT_IMPORT_NAMES);
    SCOPED char *joined = path_join(folder->path, entry->d_name);
    size_t size = strlen(joined) + 1;
    char *path = memcpy(object_alloc(scan, size, 1), joined, size);
    Item item = {path_base(path), path, .scan = scan};
    unsigned type = entry->d_type;
    if (type == DT_DIR || type == DT_UNKNOWN) {
        /* A daemon must not look at its own mount point, which may well lie here. */
        SCOPED char *whole = path_join(scan->path, path);
        if (path_is_forbidden(whole))
            return true;
    }
    struct stat status;
    if (type == DT_UNKNOWN && fstatat(descriptor, item.name, &status, AT_SYMLINK_NOFOLLOW) == 0)
        type = IFTODT(status.st_mode);
    if (type == DT_LNK)
        warn_of_linked_folder(folder, &item);
    item.is_folder = type == DT_DIR;
    scan->file_count += !item.is_folder && !has_extension(item.name, "GIF");
    APPEND(scan, folder->items, folder->count) = item;
    return true;
}

static bool list_folder(Item *folder, Error *error)
{
    int descriptor = folder_open_below(folder->scan->root, folder->path, O_RDONLY);
    DIR *stream = descriptor < 0 ? NULL : fdopendir(descriptor);
    if (!stream)
        return FAIL_ERRNO(error, "%s/%s", folder->scan->path, folder->path);
    bool is_listed = true;
    while (is_listed) {
        errno = 0;
        const struct dirent *entry = readdir(stream);
        if (!entry) {
            is_listed = !errno || FAIL_ERRNO(error, "%s/%s", folder->scan->path, folder->path);
            break;
        }
        is_listed = entry->d_name[0] == '.' || add_item(folder, descriptor, entry, error);
    }
    closedir(stream);
    if (folder->count)
        qsort(folder->items, folder->count, sizeof *folder->items, compare_items);
    return is_listed;
}

static bool walk(Item *folder, unsigned depth, Error *error)
{
    progress_show(folder->scan->progress, "looking for files", 0, 0);
    if (!list_folder(folder, error))
        return false;
    for (size_t i = 0; depth < LIMIT_IMPORT_DEPTH && i < folder->count; i++)
        if (folder->items[i].is_folder && !walk(&folder->items[i], depth + 1, error))
            return false;
    return true;
}

static void leave_folder(Scan *scan)
{
    if (scan->open_folder >= 0)
        close(scan->open_folder);
    drop(scan->open_path);
    scan->open_path = NULL;
    scan->open_folder = -1;
}

static void destroy(void *object)
{
    Scan *scan = object;
    leave_folder(scan);
    close(scan->root);
}

Item *scan_folder(const char *path, Progress *progress, Error *error)
{
    SCOPED char *resolved = path_resolve(path, error);
    if (!resolved)
        return NULL;
    int root = open(resolved, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (root < 0)
        return FAIL_ERRNO_NULL(error, "%s", path);
    SCOPED Scan *scan = NEW(Scan);
    *scan = (Scan){.top = {"", "", .is_folder = true, .scan = scan},
                   .path = object_adopt(scan, hold(resolved)),
                   .root = root,
                   .read = object_adopt(scan, map_new()),
                   .progress = object_adopt(scan, hold(progress)),
                   .open_folder = -1};
    object_on_destroy(scan, destroy);
    return walk(&scan->top, 0, error) ? hold(scan) : NULL;
}

/* Reading */

/* The folder that a file lies in, or -1. It stays open. */
static int enter_folder_of(Scan *scan, const char *file)
{
    SCOPED char *path = path_parent(file);
    if (scan->open_folder < 0 || strcmp(scan->open_path, path) != 0) {
        leave_folder(scan);
        scan->open_path = hold(path);
        scan->open_folder = folder_open_below(scan->root, path, O_PATH);
    }
    return scan->open_folder;
}

static File *open_unless_link(Scan *scan, const char *path, Error *error)
{
    int folder = enter_folder_of(scan, path);
    if (folder < 0)
        return FAIL_ERRNO_NULL(error, "%s", path);
    return file_open_in(folder, path, error);
}

static File *open_through_link(const Item *link, Error *error)
{
    Scan *scan = link->scan;
    SCOPED char *path = path_join(scan->path, link->path);
    SCOPED char *target = path_resolve(path, error);
    if (!target || !path_is_within(target, scan->path))
        return FAIL_NULL(error, EPERM,
                         "%s: it is a link that leads out of the folder; put a copy in its place",
                         link->path);
    SCOPED char *inside = path_relative(target, scan->path);
    File *file = open_unless_link(scan, inside, error);
    return file ? file : FAIL_IN_NULL(error, "%s", link->path);
}

Blob *item_read(const Item *item, Error *error)
{
    Scan *scan = item->scan;
    map_put(scan->read, key_of(item), item);
    progress_show(scan->progress, "importing", map_count(scan->read), scan->file_count);
    SCOPED File *file = open_unless_link(scan, item->path, error);
    if (!file && error->code == ELOOP)
        file = open_through_link(item, error);
    return file ? file_read(file, 0, file->size, error) : NULL;
}

Picture *item_picture(const Item *item, Error *error)
{
    SCOPED Blob *content = item_read(item, error);
    if (!content)
        return NULL;
    Picture *picture = picture_read(bytes_of(content), error);
    return picture ? picture : FAIL_IN_NULL(error, "%s", item->path);
}

/* Writing */

bool scan_write(const Item *item, const char *path, Bytes content, Error *error)
{
    int folder = enter_folder_of(item->scan, path);
    if (folder < 0)
        return FAIL_ERRNO(error, "%s", path);
    unlinkat(folder, TEMPORARY_NAME, 0);
    int file = openat(folder, TEMPORARY_NAME, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file < 0)
        return FAIL_ERRNO(error, "%s", path);
    bool is_written = write_all(file, content);
    if (close(file) == 0 && is_written &&
        renameat(folder, TEMPORARY_NAME, folder, path_base(path)) == 0)
        return true;
    error_set_errno(error, "%s", path);
    unlinkat(folder, TEMPORARY_NAME, 0);
    return false;
}

bool scan_remove(const Item *item, const char *path, Error *error)
{
    int folder = enter_folder_of(item->scan, path);
    return (folder >= 0 && unlinkat(folder, path_base(path), 0) == 0) ||
           FAIL_ERRNO(error, "%s", path);
}
