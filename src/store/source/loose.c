/* Loose files as a source: a folder of them, or one alone. */
#include "loose.h"

#include "creaturefs/base/hash.h"
#include "creaturefs/base/limits.h"
#include "creaturefs/base/log.h"
#include "creaturefs/base/path.h"
#include "creaturefs/base/text.h"

#include <string.h>

typedef struct {
    Name name;
    Name file;   /* as its folder has it */
    Watch watch; /* where that leads */
} Loose;

/* Dot files are editors' and file managers' own, such as macOS's ._NAME. So a resource whose name
 * begins with a dot is spelt with this in its place. */
#define LEADING_DOT "%2E"

Name loose_resource_in(const char *file)
{
    Name name = name_of_resource(bytes_of_text(file));
    bool has_dot = bytes_begin_with(bytes_of_text(name), LEADING_DOT) && *name_extension(name);
    return has_dot ? name_format(".%s", name + strlen(LEADING_DOT)) : name;
}

bool loose_add(Source *source, Map *files, const char *path, Error *error)
{
    Name name = loose_resource_in(path_base(path));
    Watch watch;
    if (!watch_path(source, path, &watch, error))
        return false;
    if (!watch.facts.is_file)
        return true;
    const Loose *first = map_get(files, key_of(name));
    if (first) {
        log_once(LOG_WARNING, "%s is hidden by %s, whose name differs only in case", path,
                 first->watch.path);
        return true;
    }
    Loose *loose = object_alloc(source, 1, sizeof *loose);
    *loose = (Loose){name, name_of(path), watch};
    map_put(files, key_of(name), loose);
    return true;
}

static bool open_folder(Source *source, Error *error)
{
    source->detail = object_adopt(source, map_new());
    Watch folder;
    if (!watch_path(source, source->path, &folder, error))
        return false;
    if (folder.facts.is_file)
        return FAIL(error, ENOTDIR, "%s: not a folder", source->path);
    SCOPED Strings *names = folder_names(source->path, error);
    if (!names)
        return false;
    for (size_t i = 0; i < names->count; i++) {
        if (names->items[i][0] == '.' || !source->shows(loose_resource_in(names->items[i])))
            continue;
        SCOPED char *path = path_join(source->path, names->items[i]);
        if (!loose_add(source, source->detail, path, error))
            return false;
    }
    return true;
}

static bool open_file(Source *source, Error *error)
{
    source->detail = object_adopt(source, map_new());
    return loose_add(source, source->detail, source->path, error) &&
           (map_count(source->detail) || FAIL(error, ENOENT, "%s: no such file", source->path));
}

static const Loose *loose_of(const Source *source, Name name)
{
    return map_get(source->detail, key_of(name));
}

static bool find(Source *source, Name name, uint64_t *origin)
{
    const Loose *loose = loose_of(source, name);
    if (loose)
        *origin = hash_pointer(loose->watch.lineage, loose->watch.path);
    return loose != NULL;
}

static bool list(Source *source, NameVisitor visit, void *context, Error *error)
{
    (void)error;
    size_t cursor = 0;
    for (const Loose *loose; (loose = map_next(source->detail, &cursor));)
        visit(context, loose->name);
    return true;
}

static bool size_of(Source *source, Name name, size_t *size, Error *error)
{
    const Watch *watch = &loose_of(source, name)->watch;
    *size = (size_t)watch->facts.size;
    return watch->facts.size <= LIMIT_RESOURCE ||
           FAIL(error, EFBIG, "%s: larger than the limit of 256 MiB", watch->path);
}

static Blob *read_loose(Source *source, Name name, Error *error)
{
    return file_load(loose_of(source, name)->watch.path, error);
}

Name loose_target(const Source *source, Name name)
{
    const Loose *loose = loose_of(source, name);
    return loose ? loose->watch.path : NULL;
}

/* A seat is the name that the file had. */
static char *path_for(const Source *source, const Replacement *replacement)
{
    Name name = replacement->name, seat = replacement->seat;
    const Loose *loose = loose_of(source, name);
    if (loose)
        return text_format("%s", replacement->content ? loose->watch.path : loose->file);
    if (seat && !strchr(seat, '/') && loose_resource_in(seat) == name)
        return path_join(source->path, seat);
    NameFilter is_lower_case = source->store->disk->rules->is_lower_case;
    SCOPED char *file =
        *name == '.' ? text_format("%s%s", LEADING_DOT, name + 1) : text_format("%s", name);
    SCOPED char *lower = text_lower(file);
    return path_join(source->path, is_lower_case && is_lower_case(name) ? lower : file);
}

/* The note says that we made the folder, so that an undo can take it away again. */
static bool stage(Source *source, Replacement *replacements, size_t count, Transaction *transaction,
                  Error *error)
{
    FileFacts folder;
    if (!file_examine(source->path, &folder, error))
        return false;
    for (size_t i = 0; i < count; i++) {
        Replacement *replacement = &replacements[i];
        SCOPED char *path = path_for(source, replacement);
        if (!replacement->content)
            replacement->seat = name_of(path_base(path));
        if (!replacement->undoing)
            replacement->note = !folder.stamp;
        if (!(replacement->content
                  ? transaction_put(transaction, path, bytes_of(replacement->content), error)
                  : transaction_remove(transaction, path, error)))
            return false;
    }
    return true;
}

const SourceKind folder_source = {"folder", open_folder, find,  list,
                                  size_of,  read_loose,  stage, .is_loose = true};
const SourceKind file_source = {"file",  open_file,  find,  list,
                                size_of, read_loose, stage, .is_loose = true};
