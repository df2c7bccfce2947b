#include "dlc.h"

#include "infinity/source/key_source.h"
#include "infinity/source/talk_source.h"

#include "creaturefs/base/log.h"
#include "creaturefs/base/map.h"
#include "creaturefs/base/path.h"
#include "creaturefs/base/text.h"

#include <string.h>

#define KEY_MEMBER "mod.key"

/* An object. */
typedef struct {
    const ZipFile *zip;
    Source *keyed; /* what its KEY names; NULL if it has none */
    Map *loose;    /* name to ZipMember */
    uint64_t origin;
} Dlc;

static void add_loose_folder(const Source *source, const char *folder)
{
    const Dlc *dlc = source->detail;
    size_t length = strlen(folder);
    for (size_t i = dlc->zip->count; i--;) {
        const ZipMember *member = &dlc->zip->members[i];
        const char *file = path_base(member->path);
        if ((size_t)(file - member->path) != length + 1 || *file == '.' ||
            strncasecmp(member->path, folder, length) != 0)
            continue;
        Name name = name_of_resource(bytes_of_text(file));
        if (store_is_resource(source->store, name))
            map_put(dlc->loose, key_of(name), member);
    }
}

static void add_talk_table(Dlc *dlc, const char *language)
{
    SCOPED char *path = text_format("lang/%s/%s", language, TALK_TABLE);
    const ZipMember *member = zipfile_find(dlc->zip, path);
    if (member)
        map_put(dlc->loose, key_of(name_of(TALK_TABLE)), member);
}

/* Lowest first. */
static void add_loose_files(const Source *source)
{
    Dlc *dlc = source->detail;
    const char *language = source->variant ? source->variant : USUAL_LANGUAGE;
    SCOPED char *translated = text_format("lang/%s/override", language);
    add_loose_folder(source, "override");
    add_loose_folder(source, translated);
    add_loose_folder(source, "characters");
    add_talk_table(dlc, USUAL_LANGUAGE);
    add_talk_table(dlc, language);
}

static bool open_dlc(Source *source, Error *error)
{
    Dlc *dlc = source->detail = object_adopt(source, NEW(Dlc));
    dlc->loose = object_adopt(dlc, map_new());
    if (!source_watch(source, source->path, &dlc->origin, error))
        return false;
    SCOPED ZipFile *zip = zipfile_open(source->path, error);
    if (!zip)
        return false;
    const ZipMember *key = zipfile_find(zip, KEY_MEMBER);
    if (!key)
        return true;
    dlc->zip = object_adopt(dlc, hold(zip));
    dlc->keyed = object_adopt(dlc, key_source_in_zip(zip, key, error));
    add_loose_files(source);
    return dlc->keyed;
}

static const ZipMember *loose_member(const Source *source, Name name)
{
    return map_get(((const Dlc *)source->detail)->loose, key_of(name));
}

static bool find(Source *source, Name name, uint64_t *origin)
{
    const Dlc *dlc = source->detail;
    bool is_there =
        dlc->keyed && (loose_member(source, name) || key_source.find(dlc->keyed, name, origin));
    *origin = dlc->origin;
    return is_there;
}

static bool list(Source *source, NameVisitor visit, void *context, Error *error)
{
    const Dlc *dlc = source->detail;
    size_t cursor = 0;
    for (const ZipMember *member = map_next(dlc->loose, &cursor); member;
         member = map_next(dlc->loose, &cursor)) {
        Name name = name_of_resource(bytes_of_text(path_base(member->path)));
        if (strcmp(name, TALK_TABLE) != 0)
            visit(context, name);
    }
    return !dlc->keyed || key_source.list(dlc->keyed, visit, context, error);
}

static bool size_of(Source *source, Name name, size_t *size, Error *error)
{
    const Dlc *dlc = source->detail;
    const ZipMember *member = loose_member(source, name);
    if (!member)
        return key_source.size(dlc->keyed, name, size, error);
    *size = (size_t)member->size;
    return zipfile_check_size(dlc->zip, member, error);
}

static Blob *read_head(Source *source, Name name, size_t most, Error *error)
{
    const Dlc *dlc = source->detail;
    const ZipMember *member = loose_member(source, name);
    if (!member)
        return key_source.head(dlc->keyed, name, most, error);
    return zipfile_read(dlc->zip, member, most, error);
}

static Blob *read_member(Source *source, Name name, Error *error)
{
    return read_head(source, name, SIZE_MAX, error);
}

const SourceKind dlc_source = {
    .name = "dlc",
    .open = open_dlc,
    .find = find,
    .list = list,
    .size = size_of,
    .read = read_member,
    .head = read_head,
};

/* Finding them */

static bool add_one(Store *store, const char *path, Name language, Error *error)
{
    FileFacts facts;
    if (!file_examine(path, &facts, error))
        return false;
    /* DLC Merger leaves an empty file in place of one that it has merged into the game. */
    if (!facts.is_file || !facts.size)
        return true;
    if (store_add(store, (Layer){&dlc_source, path, .variant = language}, error))
        return true;
    if (!is_unreadable(error))
        log_once(LOG_WARNING, "%s; if it is a DLC, its content is not shown", error->text);
    return !is_unreadable(error);
}

/* `subfolder` is NULL for the folder itself. */
static bool add_folder(Store *store, const char *parent, const char *subfolder,
                       const char *extension, Name language, Error *error)
{
    SCOPED char *found = NULL;
    if (subfolder) {
        found = folder_find(parent, subfolder, error);
        if (!found)
            return !is_unreadable(error);
    }
    const char *folder = found ? found : parent;
    SCOPED Strings *names = folder_names(folder, error);
    if (!names)
        return !is_unreadable(error);
    for (size_t i = 0; i < names->count; i++) {
        if (names->items[i][0] == '.' || !has_extension(names->items[i], extension))
            continue;
        SCOPED char *path = path_join(folder, names->items[i]);
        if (!add_one(store, path, language, error))
            return false;
    }
    return true;
}

bool dlc_add_all(Store *store, const char *game, const char *user, const char *language,
                 Error *error)
{
    Name chosen = name_of(language ? path_base(language) : USUAL_LANGUAGE);
    return (!user || add_folder(store, user, NULL, "zip", chosen, error)) &&
           add_folder(store, game, NULL, "zip", chosen, error) &&
           add_folder(store, game, "dlc", "zip", chosen, error) &&
           add_folder(store, game, "workshop", "mod", chosen, error);
}
