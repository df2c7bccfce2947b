#include "creaturefs/base/path.h"

#include "creaturefs/base/name.h"
#include "creaturefs/base/text.h"

#include <limits.h>
#include <string.h>
#include <unistd.h>

#define MOST_SYMLINKS 40

static Name forbidden;

char *path_join(const char *folder, const char *name)
{
    size_t length = strlen(folder);
    return text_format("%s%s%s", folder, length && folder[length - 1] != '/' ? "/" : "", name);
}

char *path_parent(const char *path)
{
    const char *slash = strrchr(path, '/');
    if (!slash)
        return text_format(".");
    return text_copy((Bytes){(const uint8_t *)path, slash == path ? 1 : (size_t)(slash - path)});
}

const char *path_base(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

void path_forbid(const char *folder)
{
    forbidden = name_of(folder);
}

bool path_is_forbidden(const char *path)
{
    return forbidden && strcmp(path, forbidden) == 0;
}

/* Follows `path` from `done`, which is resolved and has no slash at its end. */
static bool follow(Blob *done, const char *path, int *links_left, Error *error)
{
    SCOPED char *copy = text_format("%s", path);
    if (*path == '/')
        done->size = 0;
    for (char *rest = copy, *part; (part = text_split(&rest, '/'));) {
        if (!*part || strcmp(part, ".") == 0)
            continue;
        if (strcmp(part, "..") == 0) {
            const uint8_t *slash = memrchr(done->data, '/', done->size);
            done->size = slash ? (size_t)(slash - done->data) : 0;
            continue;
        }
        size_t parent_length = done->size;
        blob_printf(done, "/%s", part);
        if (path_is_forbidden(blob_text(done)))
            return FAIL(error, ELOOP, "it leads into the mount at %s", forbidden);
        char target[PATH_MAX];
        ssize_t length = readlink(blob_text(done), target, sizeof target - 1);
        if (length < 0)
            continue;
        if (--*links_left < 0)
            return FAIL(error, ELOOP, "%s", strerror(ELOOP));
        target[length] = 0;
        done->size = parent_length;
        if (!follow(done, target, links_left, error))
            return false;
    }
    return true;
}

char *path_resolve(const char *path, Error *error)
{
    SCOPED Blob *done = blob_new();
    char here[PATH_MAX];
    if (!*path)
        return FAIL_NULL(error, ENOENT, "a path is empty");
    if (*path != '/') {
        if (!getcwd(here, sizeof here))
            return FAIL_ERRNO_NULL(error, "%s: the current folder", path);
        blob_printf(done, "%s", here[1] ? here : "");
    }
    int links_left = MOST_SYMLINKS;
    if (!follow(done, path, &links_left, error))
        return FAIL_IN_NULL(error, "%s", path);
    return text_format("%s", done->size ? blob_text(done) : "/");
}

char *path_resolve_folder(const char *path, Error *error)
{
    SCOPED char *parent = path_parent(path);
    SCOPED char *folder = path_resolve(parent, error);
    if (!folder)
        return NULL;
    return path_join(folder, path_base(path));
}

bool path_is_within(const char *path, const char *folder)
{
    size_t length = strlen(folder);
    return strncmp(path, folder, length) == 0 &&
           (length == 1 || !path[length] || path[length] == '/');
}

char *path_relative(const char *path, const char *folder)
{
    if (path_is_within(path, folder)) {
        const char *rest = path + strlen(folder);
        return text_format("%s", *rest ? rest + (*rest == '/') : ".");
    }
    SCOPED char *parent = path_parent(folder);
    SCOPED char *rest = path_relative(path, parent);
    return path_join("..", rest);
}
