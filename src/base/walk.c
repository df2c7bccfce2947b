#include "creaturefs/base/walk.h"

#include "creaturefs/base/limits.h"
#include "creaturefs/base/log.h"
#include "creaturefs/base/path.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>

typedef struct {
    const char *top;
    WalkVisitor visit;
    void *context;
    size_t files, folders;
    dev_t device;
} Walk;

static WalkStep walk_folder(Walk *walk, const char *path, unsigned depth, Error *error);

static bool is_real_folder(DIR *folder, const struct dirent *entry)
{
    struct stat status;
    if (entry->d_type != DT_UNKNOWN)
        return entry->d_type == DT_DIR;
    return fstatat(dirfd(folder), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
           S_ISDIR(status.st_mode);
}

/* Our own mount must not even be looked at, and another would show its game a second time. */
static bool is_mount(const Walk *walk, const char *path)
{
    SCOPED char *whole = path_join(walk->top, path);
    struct stat status;
    if (path_is_forbidden(whole))
        return true;
    return stat(whole, &status) == 0 ? status.st_dev != walk->device : errno == ENOTCONN;
}

static WalkStep walk_entry(Walk *walk, const char *path, bool is_folder, unsigned depth,
                           Error *error)
{
    size_t *count = is_folder ? &walk->folders : &walk->files;
    if (++*count > LIMIT_MOD_FILES) {
        error_set(error, EFBIG, "%s: it holds more than the limit of %d files; give a folder in it",
                  walk->top, LIMIT_MOD_FILES);
        return WALK_FAILED;
    }
    if (is_folder && is_mount(walk, path))
        return WALK_ON;
    WalkStep step = walk->visit(walk->context, path, is_folder, error);
    if (step == WALK_PAST)
        return WALK_ON;
    if (step != WALK_ON || !is_folder)
        return step;
    if (depth < LIMIT_MOD_DEPTH)
        return walk_folder(walk, path, depth + 1, error);
    log_once(LOG_WARNING, "%s/%s: it lies more than %d folders deep, so it is not searched",
             walk->top, path, LIMIT_MOD_DEPTH);
    return WALK_ON;
}

static WalkStep walk_entries(Walk *walk, DIR *folder, const char *path, unsigned depth,
                             Error *error)
{
    WalkStep step = WALK_ON;
    while (step == WALK_ON) {
        errno = 0;
        const struct dirent *entry = readdir(folder);
        if (!entry && errno) {
            error_set_errno(error, "%s/%s", walk->top, path);
            return WALK_FAILED;
        }
        if (!entry)
            break;
        if (entry->d_name[0] == '.')
            continue;
        SCOPED char *inner = path_join(path, entry->d_name);
        step = walk_entry(walk, inner, is_real_folder(folder, entry), depth, error);
    }
    return step;
}

static WalkStep walk_folder(Walk *walk, const char *path, unsigned depth, Error *error)
{
    SCOPED char *whole = path_join(walk->top, path);
    DIR *folder = opendir(whole);
    if (!folder) {
        error_set_errno(error, "%s", whole);
        if (error_answer(error) == DAMAGED)
            log_once(LOG_WARNING, "%s, so it is not searched", error->text);
        return is_unreadable(error) ? WALK_FAILED : WALK_ON;
    }
    WalkStep step = walk_entries(walk, folder, path, depth, error);
    closedir(folder);
    return step;
}

bool folder_walk(const char *top, WalkVisitor visit, void *context, Error *error)
{
    struct stat status;
    if (stat(top, &status) != 0) {
        error_set_errno(error, "%s", top);
        return !is_unreadable(error);
    }
    Walk walk = {top, visit, context, .device = status.st_dev};
    return walk_folder(&walk, "", 0, error) != WALK_FAILED;
}
