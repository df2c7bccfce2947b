#include "nest.h"
#include "loose.h"

#include "creaturefs/base/log.h"
#include "creaturefs/base/path.h"
#include "creaturefs/base/text.h"

#include <string.h>

Nest *nest_new(const Source *source)
{
    Nest *nest = NEW(Nest);
    *nest = (Nest){source, object_adopt(nest, map_new())};
    return nest;
}

static const StoreRules *rules_of(const Nest *nest)
{
    return nest->source->store->disk->rules;
}

static bool is_named(const char *text, size_t length, const char *name)
{
    return name && strlen(name) == length && strncasecmp(text, name, length) == 0;
}

bool nest_passes_over(const Nest *nest, const char *path)
{
    for (const char *at = path; *at; at += strspn(at, "/")) {
        size_t length = strcspn(at, "/");
        if (*at == '.' || is_named(at, length, rules_of(nest)->unsearched_folder))
            return true;
        at += length;
    }
    return false;
}

static char *folder_of(const char *path)
{
    const char *slash = strrchr(path, '/');
    return text_copy((Bytes){(const uint8_t *)path, slash ? (size_t)(slash - path) : 0});
}

static bool outranks(const Nest *nest, const char *path, const char *other)
{
    SCOPED char *folder = folder_of(path), *other_folder = folder_of(other);
    const char *first = rules_of(nest)->first_folder;
    bool is_first = is_named(folder, strlen(folder), first);
    if (is_first != is_named(other_folder, strlen(other_folder), first))
        return is_first;
    int order = strcasecmp(folder, other_folder);
    return (order ? order : strcmp(path, other)) < 0;
}

void nest_offer(Nest *nest, const char *path, const void *item)
{
    Name name = loose_resource_in(path_base(path));
    if (!nest->source->shows(name))
        return;
    NestedFile *file = map_get(nest->files, key_of(name));
    if (!file) {
        file = object_alloc(nest, 1, sizeof *file);
        map_put(nest->files, key_of(name), file);
    }
    file->copies++;
    if (file->path && !outranks(nest, path, file->path))
        return;
    *file = (NestedFile){name, object_adopt(nest, text_format("%s", path)), item, file->copies};
}

const NestedFile *nest_use(const Nest *nest, Name name)
{
    const NestedFile *file = map_get(nest->files, key_of(name));
    if (file->copies > 1)
        log_once(LOG_NOTICE, "%s has %zu files of one name; the one shown is %s",
                 nest->source->path, file->copies, file->path);
    return file;
}
