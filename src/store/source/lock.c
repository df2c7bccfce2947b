/* One writer at a time. The lock is on folders, since files are replaced, and since taking it must
 * not create anything. */
#include "disk.h"

#include "creaturefs/base/clock.h"
#include "creaturefs/base/path.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

/* A daemon that was just unmounted may still be finishing. */
#define PATIENCE (1500 * MILLISECOND)

static int open_folder(const char *folder)
{
    return open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

static void unlock(void *descriptor)
{
    close(*(int *)descriptor);
}

static int *lock_new(int descriptor)
{
    int *lock = NEW(int);
    *lock = descriptor;
    object_on_destroy(lock, unlock);
    return lock;
}

bool lock_folder(Disk *disk, const char *folder, Error *error)
{
    if (map_get(disk->locks, key_of(name_of(folder))))
        return true;
    int descriptor = open_folder(folder);
    if (descriptor < 0)
        return errno == ENOENT || FAIL_ERRNO(error, "cannot lock %s", folder);
    SCOPED int *lock = lock_new(descriptor);
    /* Any other failure means a filesystem without such locks. Every write still checks that its
     * file is unchanged. */
    int64_t deadline = clock_steady() + PATIENCE;
    while (flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        if (clock_steady() > deadline)
            return FAIL(error, EBUSY,
                        "%s is in use by another writable mount; unmount that, or use -o ro",
                        folder);
        usleep(10000);
    }
    map_put(disk->locks, key_of(name_of(folder)), object_adopt(disk->locks, hold(lock)));
    return true;
}

bool lock_source(Disk *disk, const char *path, Error *error)
{
    SCOPED char *parent = path_parent(path);
    FileFacts facts;
    return file_examine(path, &facts, error) &&
           lock_folder(disk, facts.is_file ? parent : path, error);
}

static Name folder_of(const char *source)
{
    SCOPED char *parent = path_parent(source);
    return name_of(file_guess(source).is_file ? parent : source);
}

bool store_is_locked(const char *source)
{
    int descriptor = open_folder(folder_of(source));
    if (descriptor < 0)
        return false;
    bool is_locked = flock(descriptor, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    close(descriptor);
    return is_locked;
}

static void mark_folder(Disk *disk, Map *marked, Name folder)
{
    if (map_get(marked, key_of(folder)))
        return;
    map_put(marked, key_of(folder), folder);
    int descriptor = open_folder(folder);
    if (descriptor < 0)
        return;
    fcntl(descriptor, F_OFD_SETLK, &(struct flock){.l_type = F_RDLCK});
    object_adopt(disk, lock_new(descriptor));
}

/* The mark is a lock of fcntl's kind, which a writer's flock does not see. */
void mark_sources_as_shielded(Disk *disk)
{
    SCOPED Map *marked = map_new();
    for (size_t i = 0; i < disk->source_count; i++)
        mark_folder(disk, marked, folder_of(disk->sources[i]));
    for (size_t i = 0; i < disk->layers->count; i++)
        mark_folder(disk, marked, folder_of(disk->layers->levels[i].layer.path));
}

bool store_may_be_shielded(const char *source)
{
    int descriptor = open_folder(folder_of(source));
    if (descriptor < 0)
        return false;
    struct flock mark = {.l_type = F_WRLCK};
    bool is_unmarked = fcntl(descriptor, F_OFD_GETLK, &mark) == 0 && mark.l_type == F_UNLCK;
    close(descriptor);
    return !is_unmarked;
}
