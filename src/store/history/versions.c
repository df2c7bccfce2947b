#include "versions.h"

#include "creaturefs/base/path.h"
#include "creaturefs/base/text.h"

#include <string.h>
#include <unistd.h>

static char *file_name(const Digest *digest, Name name)
{
    return text_format("%s-%s", digest->text, name);
}

char *version_path(const History *history, const Digest *digest, Name name)
{
    SCOPED char *file = file_name(digest, name);
    return text_format("%s/versions/%s", history->folder, file);
}

static Blob *load_file(const char *path, Error *error)
{
    SCOPED File *file = file_open_no_link(path, error);
    if (!file)
        return NULL;
    return file_read(file, 0, file->size, error);
}

Blob *version_load(const History *history, const Digest *digest, Name name, Error *error)
{
    SCOPED char *path = version_path(history, digest, name);
    SCOPED Blob *content = load_file(path, error);
    if (!content)
        return NULL;
    Digest found = digest_of(content);
    if (!digest_equal(&found, digest))
        return FAIL_NULL(error, EDAMAGED, "%s: this version is damaged: its SHA-1 is %s", path,
                         found.text);
    return hold(content);
}

bool version_keep(const History *history, const Digest *digest, Name name, const Blob *content,
                  Transaction *transaction, Error *error)
{
    SCOPED char *path = version_path(history, digest, name);
    SCOPED Blob *kept = load_file(path, error);
    if (!kept && is_unreadable(error))
        return false;
    /* One that was written without waiting may still be only in memory. */
    if (kept && bytes_equal(bytes_of(kept), bytes_of(content)))
        return !transaction || file_sync(path, error);
    /* Whatever else has this name is damaged, or a stranger's link. */
    if (unlink(path) != 0 && errno != ENOENT)
        return FAIL_ERRNO(error, "%s", path);
    if (transaction)
        return transaction_put(transaction, path, bytes_of(content), error);
    SCOPED char *folder = path_parent(path);
    return folder_make(folder, error) && file_create(path, bytes_of(content), false, error);
}

static void note_needed(Map *needed, const Digest *digest, Name name)
{
    SCOPED char *file = file_name(digest, name);
    map_put(needed, hash_text(0, file), needed);
}

static Map *needed_versions(const History *history)
{
    Map *needed = map_new();
    for (size_t i = 0; i < history->count; i++) {
        for (size_t j = 0; j < history->changes[i].count; j++) {
            const ResourceStep *step = &history->changes[i].records[j];
            if (step->undone != STEP_FORGOTTEN)
                note_needed(needed, &step->before, step->place.name);
            if (step->undone > STEP_STANDS)
                note_needed(needed, &step->after, step->place.name);
        }
    }
    return needed;
}

void versions_sweep(const History *history)
{
    SCOPED Map *needed = needed_versions(history);
    SCOPED char *folder = path_join(history->folder, "versions");
    Error until_next_time;
    SCOPED Strings *names = folder_names(folder, &until_next_time);
    for (size_t i = 0; names && i < names->count; i++) {
        const char *name = names->items[i];
        bool is_ours = strspn(name, "0123456789abcdef") == sizeof(Digest) - 1;
        if (is_ours && !map_get(needed, hash_text(0, name))) {
            SCOPED char *path = path_join(folder, name);
            unlink(path);
        }
    }
}
