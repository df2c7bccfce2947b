#include "sources.h"

#include "creaturefs/base/hash.h"
#include "creaturefs/base/limits.h"
#include "creaturefs/base/path.h"
#include "creaturefs/base/text.h"
#include "database.h"
#include "memo.h"
#include "name_list.h"
#include "name_recovery.h"
#include "repack.h"
#include "rift/format/naming.h"

#define HEAD_SIZE 256

/* An object. */
typedef struct {
    const RiftInstall *install;
    Source *source;
    Map *origins;         /* by the path of each file, as the RiftInstall has it */
    const Strings *names; /* NULL until they are first asked for */
} OpenInstall;

static uint64_t user_names_key(const char *list, const char *database)
{
    return hash_text(hash_text(0, list ? list : ""), database ? database : "");
}

static const UserNames *load_user_names(const char *list, const char *database, Error *error)
{
    const UserNames *known = memo_get(user_names_key(list, database));
    if (known)
        return known;
    SCOPED UserNames *user_names = user_names_new();
    if ((list && !name_list_load(list, user_names, error)) ||
        (database && !database_load(database, user_names, error)))
        return NULL;
    return memo_put(user_names_key(list, database), hold(user_names));
}

const UserNames *rift_user_names(const Store *store)
{
    const UserNames *user_names =
        memo_get(user_names_key(store_setting(store, "names"), store_setting(store, "db")));
    if (user_names)
        return user_names;
    Error unused; /* With no file to read, nothing can fail. */
    return load_user_names(NULL, NULL, &unused);
}

static bool watch(void *context, const char *path, Error *error)
{
    OpenInstall *open = context;
    uint64_t *origin = object_alloc(open, 1, sizeof *origin);
    map_put(open->origins, key_of(path), origin);
    return source_watch(open->source, path, origin, error);
}

static uint64_t origin_of(const OpenInstall *open, const char *path)
{
    return *(const uint64_t *)map_get(open->origins, key_of(path));
}

static bool open_install(Source *source, Error *error)
{
    OpenInstall *open = source->detail = object_adopt(source, NEW(OpenInstall));
    open->source = source;
    open->origins = object_adopt(open, map_new());
    open->install = object_adopt(open, install_open(source->path, watch, open, error));
    return open->install;
}

static const RiftAsset *asset_of(const Source *source, Name name)
{
    const OpenInstall *open = source->detail;
    return is_rift_resource(name) ? install_find(open->install, name) : NULL;
}

static bool find(Source *source, Name name, uint64_t *origin)
{
    const OpenInstall *open = source->detail;
    const RiftAsset *asset = asset_of(source, name);
    if (!asset)
        return false;
    *origin = origin_of(open, open->install->manifest_path);
    if (asset->archive != NO_ARCHIVE)
        *origin = hash_mix(*origin, origin_of(open, open->install->archives[asset->archive].path));
    return true;
}

static bool list(Source *source, NameVisitor visit, void *context, Error *error)
{
    OpenInstall *open = source->detail;
    if (!open->names)
        open->names =
            object_adopt(open, recover_names(open->install, rift_user_names(source->store), error));
    if (!open->names)
        return false;
    for (size_t i = 0; i < open->names->count; i++)
        visit(context, open->names->items[i]);
    return true;
}

static bool size_of(Source *source, Name name, size_t *size, Error *error)
{
    *size = asset_of(source, name)->size;
    return *size <= LIMIT_RESOURCE ||
           FAIL(error, EFBIG, "%zu bytes are over the limit of 256 MiB", *size);
}

static Blob *read_asset(Source *source, Name name, Error *error)
{
    const OpenInstall *open = source->detail;
    return install_read(open->install, asset_of(source, name), error);
}

static bool stage(Source *source, Replacement *replacements, size_t count, Transaction *transaction,
                  Error *error)
{
    const OpenInstall *open = source->detail;
    return install_stage(open->install, replacements, count, transaction, error);
}

const SourceKind install_source = {"rift-install", open_install, find,          list,
                                   size_of,        read_asset,   .stage = stage};

static char *manifest_in_folder(const char *folder, Error *error)
{
    for (const char *const *name = manifest_names; *name; name++) {
        char *found = folder_find(folder, *name, error);
        if (found || is_unreadable(error))
            return found;
    }
    return NULL;
}

/* The manifest that a SOURCE is or holds. After NULL it has none, unless is_unreadable(error). */
static char *find_manifest(const char *path, bool is_folder, Error *error)
{
    if (is_folder)
        return manifest_in_folder(path, error);
    if (has_extension(path, "manifest"))
        return text_format("%s", path);
    SCOPED Blob *head = file_head(path, HEAD_SIZE, error);
    if (!head)
        return NULL;
    if (!manifest_has_header(bytes_of(head)))
        return FAIL_NULL(error, ENOENT, "%s: it is no manifest", path);
    return text_format("%s", path);
}

static Claim claim_file(const char *path)
{
    if (is_creature_file(path))
        return CLAIM_LOOSE_FILES;
    return is_dds(path) ? CLAIM_MAYBE : CLAIM_NONE;
}

Claim rift_claim(const char *path)
{
    bool is_folder = file_guess(path).is_folder;
    Error ignored;
    SCOPED char *manifest = find_manifest(path, is_folder, &ignored);
    if (manifest)
        return CLAIM_ARCHIVE;
    return is_folder ? claim_on_files(path, claim_file) : claim_file(path);
}

/* A model that is named alone still wears the textures that lie beside it. */
static bool add_textures_beside(Store *store, const char *model, Error *error)
{
    SCOPED char *folder = path_parent(model);
    Layer layer = {.kind = &folder_source, .path = folder, .shows = is_dds, .companion = true};
    return store_add(store, layer, error);
}

bool rift_add_layers(Store *store, const char *path, Error *error)
{
    if (!load_user_names(store_setting(store, "names"), store_setting(store, "db"), error))
        return false;
    FileFacts facts;
    if (!file_examine(path, &facts, error))
        return false;
    SCOPED char *manifest = find_manifest(path, facts.is_folder, error);
    if (!manifest && is_unreadable(error))
        return false;
    Layer layer = {.kind = &file_source, .path = path};
    if (manifest)
        layer = (Layer){.kind = &install_source, .path = manifest, .guarded = true};
    else if (facts.is_folder)
        layer = (Layer){.kind = &folder_source, .path = path, .takes = any_name};
    else if (has_extension(path, "NIF") && !add_textures_beside(store, path, error))
        return false;
    return store_add(store, layer, error);
}
