/* Forks: the views that take writes. */
#include "views.h"

#include "creaturefs/base/limits.h"

Store *store_fork(Store *store)
{
    Disk *disk = store->disk;
    Store *fork = view_new(disk);
    object_adopt(fork, hold(disk->shown));
    fork->is_fork = true;
    fork->number = store->is_fork ? store->number : disk->latest->number;
    size_t cursor = 0;
    for (const WorkingCopy *copy; store->is_fork && (copy = map_next(store->copies, &cursor));)
        view_set_copy(fork, copy->name, copy);
    return fork;
}

static void write_copy(Store *fork, const WorkingCopy *copy)
{
    const WorkingCopy *replaced = hold(map_get(fork->copies, key_of(copy->name)));
    APPEND(fork, fork->writes, fork->write_count) = (Write){copy->name, replaced, fork->number};
    view_set_copy(fork, copy->name, copy);
    fork->number = disk_new_number(fork->disk);
}

/* FOUND if the view has this very content, which is NULL for no resource. */
static Answer find_content(Store *view, Name name, const Blob *content, Error *error)
{
    bool exists = store_version(view, name);
    if (!exists || !content)
        return exists == (content != NULL) ? FOUND : ABSENT;
    SCOPED Blob *old = store_read(view, name, error);
    if (!old)
        return error_answer(error);
    return bytes_equal(bytes_of(old), bytes_of(content)) ? FOUND : ABSENT;
}

static bool check_size(Name name, size_t size, Error *error)
{
    return size <= LIMIT_RESOURCE ||
           FAIL(error, EFBIG, "%s: it would be larger than the limit of 256 MiB", name);
}

bool store_put(Store *fork, Name name, const Blob *content, Error *error)
{
    Answer answer = find_content(fork, name, content, error);
    if (answer == FOUND || answer == UNREADABLE)
        return answer == FOUND;
    if ((content && !check_size(name, content->size, error)) || !route_of(fork->disk, name, error))
        return false;
    SCOPED WorkingCopy *copy = copy_new(name, content, copy_new_version(fork->disk));
    write_copy(fork, copy);
    return true;
}

/* Copies of one resource share a patch, which only grows. One that something else has added to
 * meanwhile cannot be shared. */
static Blob *patch_to_extend(const WorkingCopy *copy)
{
    if (!copy->patch)
        return blob_new();
    if (copy->patch->size == copy->patch_size)
        return hold(copy->patch);
    return blob_copy((Bytes){copy->patch->data, copy->patch_size});
}

bool store_patch(Store *fork, Name name, Bytes patch, Error *error)
{
    if (!store_version(fork, name))
        return FAIL(error, ENOENT, "%s: the game has no such resource", name);
    if (!route_of(fork->disk, name, error))
        return false;
    SCOPED WorkingCopy *old = view_freeze(fork, name, error);
    if (!old || !check_size(name, old->patch_size + patch.size, error))
        return false;
    SCOPED WorkingCopy *copy = copy_new(name, old->content, old->content_version);
    copy->version = copy_new_version(fork->disk);
    copy->patch = object_adopt(copy, patch_to_extend(old));
    blob_append(copy->patch, patch.data, patch.size);
    copy->patch_size = copy->patch->size;
    write_copy(fork, copy);
    return true;
}

size_t store_mark(const Store *fork)
{
    return fork->write_count;
}

void store_roll_back(Store *fork, size_t mark)
{
    while (fork->write_count > mark) {
        const Write *write = &fork->writes[--fork->write_count];
        view_set_copy(fork, write->name, write->replaced);
        fork->number = write->number_before;
        drop(write->replaced);
    }
}

void store_forget_marks(Store *fork)
{
    for (size_t i = 0; i < fork->write_count; i++)
        drop(fork->writes[i].replaced);
    fork->write_count = 0;
}

Strings *store_written(const Store *fork)
{
    Strings *names = NEW(Strings);
    size_t cursor = 0;
    for (const WorkingCopy *copy; (copy = map_next(fork->copies, &cursor));)
        APPEND(names, names->items, names->count) = copy->name;
    names_sort(names->items, names->count);
    return names;
}

/* The copy keeps what was built, so that a small cache cannot cause a second rebuild. */
bool store_apply_patch(Store *fork, Name name, Error *error)
{
    const WorkingCopy *copy = store_copy_of(fork, name);
    if (!copy || !copy->patch_size)
        return true;
    SCOPED Blob *content = store_read(fork, name, error);
    if (!content || !check_size(name, content->size, error))
        return false;
    SCOPED WorkingCopy *whole = copy_new(name, content, copy->version);
    write_copy(fork, whole);
    return true;
}

Answer fork_find_unchanged(Store *fork, Name name, Error *error)
{
    if (!store_apply_patch(fork, name, error))
        return UNREADABLE;
    return find_content(store_latest(fork), name, store_copy_of(fork, name)->content, error);
}

Strings *store_differences(Store *fork, Error *error)
{
    SCOPED Strings *names = store_written(fork);
    size_t kept = 0;
    for (size_t i = 0; i < names->count; i++) {
        Name name = names->items[i];
        Answer same = fork_find_unchanged(fork, name, error);
        if (same == UNREADABLE)
            return NULL;
        if (same != FOUND)
            names->items[kept++] = name;
    }
    names->count = kept;
    return hold(names);
}
