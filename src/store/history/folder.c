#include "folder.h"

#include "creaturefs/base/path.h"
#include "creaturefs/base/text.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define FORMAT "2\n"
/* Each of its files means the same in format 2, so the upgrade changes only the number. */
#define FIRST_FORMAT "1\n"

char *history_folder_of(const char *anchor, Error *error)
{
    FileFacts facts;
    if (!file_examine(anchor, &facts, error))
        return NULL;
    SCOPED char *parent = path_parent(anchor);
    return path_join(facts.is_file ? parent : anchor, HISTORY_FOLDER);
}

static bool check_is_no_link(const char *path, Error *error)
{
    struct stat status;
    if (lstat(path, &status) != 0)
        return errno == ENOENT || errno == ENOTDIR || FAIL_ERRNO(error, "%s", path);
    return !S_ISLNK(status.st_mode) ||
           FAIL(error, EPERM,
                "%s is a symlink, and none is followed in a history; delete it, or put what it "
                "leads to in its place",
                path);
}

static bool check_has_no_links(const char *folder, Error *error)
{
    if (!check_is_no_link(folder, error))
        return false;
    SCOPED Strings *names = folder_names(folder, error);
    for (size_t i = 0; names && i < names->count; i++) {
        SCOPED char *path = path_join(folder, names->items[i]);
        if (!check_is_no_link(path, error))
            return false;
    }
    return names != NULL;
}

/* The text of the file `format`. It is empty if the history is new, or a crash cut it short. */
static Blob *read_format(const char *folder, Error *error)
{
    SCOPED char *path = path_join(folder, "format");
    SCOPED Blob *format = file_head(path, 16, error);
    if (!format)
        return NULL;
    char *text = blob_text(format);
    if (format->size && strcmp(text, FORMAT) != 0 && strcmp(text, FIRST_FORMAT) != 0)
        return FAIL_NULL(error, ENOTSUP,
                         "%s: this history has format %s, which takes a newer creaturefs", path,
                         text_trim(text));
    return hold(format);
}

bool history_check(const char *folder, Error *error)
{
    if (!check_has_no_links(folder, error))
        return false;
    SCOPED Blob *format = read_format(folder, error);
    return format != NULL;
}

static bool write_format(const char *folder, Error *error)
{
    SCOPED char *parent = path_parent(folder);
    SCOPED char *path = path_join(folder, "format"), *next = path_join(folder, "format.new");
    if (!check_is_still_there(parent, error) || !folder_make(folder, error))
        return false;
    unlink(next);
    return file_create(next, bytes_of_text(FORMAT), true, error) &&
           (rename(next, path) == 0 || FAIL_ERRNO(error, "%s", path)) && folder_sync(folder, error);
}

bool history_make_folder(const char *folder, Error *error)
{
    if (!check_has_no_links(folder, error))
        return false;
    SCOPED Blob *format = read_format(folder, error);
    return format && (format->size || write_format(folder, error));
}

bool history_upgrade(const char *folder, Error *error)
{
    SCOPED Blob *format = read_format(folder, error);
    return format && (strcmp(blob_text(format), FORMAT) == 0 || write_format(folder, error));
}

static bool is_listed(const Strings *folders, Name folder)
{
    for (size_t i = 0; i < folders->count; i++)
        if (folders->items[i] == folder)
            return true;
    return false;
}

Strings *history_inner_folders(const Disk *disk, Error *error)
{
    SCOPED Strings *folders = NEW(Strings);
    SCOPED char *home = path_parent(disk->history);
    for (size_t i = 0; !disk->edits && i < disk->layers->count; i++) {
        const Layer *layer = &disk->layers->levels[i].layer;
        if (layer->companion || !path_is_within(layer->path, home))
            continue;
        SCOPED char *found = history_folder_of(layer->path, error);
        FileFacts facts;
        if (!found || !file_examine(found, &facts, error))
            return NULL;
        Name folder = name_of(found);
        if (facts.is_folder && folder != disk->history && !is_listed(folders, folder))
            APPEND(folders, folders->items, folders->count) = folder;
    }
    return hold(folders);
}
