#include "key_source.h"
#include "bif.h"
#include "key.h"
#include "locator.h"

#include "creaturefs/base/hash.h"
#include "creaturefs/base/log.h"
#include "creaturefs/base/path.h"
#include "creaturefs/base/text.h"

#include <string.h>

/* Archives that keep a descriptor and their checkpoints. */
#define MOST_OPEN 16

/* A file on disk, which several records of the KEY may name. */
typedef struct {
    Name path;
    const ZipMember *member; /* in place of the path, within a ZIP */
    uint64_t origin;
    Bif *bif;      /* opened at first need */
    Error *damage; /* remembered, so that finding it costs once; a read error never is */
} BifFile;

typedef struct {
    const KeyFile *key;
    const ZipFile *zip; /* that all lies in, or NULL */
    uint64_t origin;
    BifFile **archives; /* for each record of the KEY; NULL if the file is missing */
    Map *by_name;
    Container *open_containers[MOST_OPEN]; /* the latest used first */
} KeyIndex;

/* The resolved path of the archive that a record of the KEY names. */
static Name resolve_archive(Locator *locator, const KeyArchive *record, Error *error)
{
    SCOPED char *found = locator_find(locator, record->path, error);
    if (!found)
        return NULL;
    SCOPED char *resolved = path_resolve(found, error);
    if (!resolved)
        return NULL;
    return name_of(resolved);
}

static bool locate_archives(Source *source, KeyIndex *index, Error *error)
{
    SCOPED Locator *locator = locator_new(source, error);
    if (!locator)
        return false;
    SCOPED Map *by_path = map_new();
    for (size_t i = 0; i < index->key->archive_count; i++) {
        Name path = resolve_archive(locator, &index->key->archives[i], error);
        if (!path && is_unreadable(error))
            return false;
        if (!path)
            continue;
        BifFile *archive = map_get(by_path, key_of(path));
        if (!archive) {
            archive = object_alloc(index, 1, sizeof *archive);
            archive->path = path;
            if (!source_watch(source, path, &archive->origin, error))
                return false;
            map_put(by_path, key_of(path), archive);
        }
        index->archives[i] = archive;
    }
    return true;
}

static bool read_index(KeyIndex *index, const Blob *content, const char *path, Error *error)
{
    const KeyFile *key = index->key = object_adopt(index, key_read(content, error));
    if (!key)
        return FAIL_IN(error, "%s", path);
    index->archives = object_alloc(index, key->archive_count, sizeof *index->archives);
    /* Of two records with one name the first counts. */
    index->by_name = object_adopt(index, map_new());
    for (size_t i = key->resource_count; i--;)
        map_put(index->by_name, key_of(key->resources[i].name), &key->resources[i]);
    return true;
}

static bool open_key(Source *source, Error *error)
{
    KeyIndex *index = source->detail = object_adopt(source, NEW(KeyIndex));
    if (!source_watch(source, source->path, &index->origin, error))
        return false;
    SCOPED Blob *content = file_load(source->path, error);
    return content && read_index(index, content, source->path, error) &&
           locate_archives(source, index, error);
}

Source *key_source_in_zip(const ZipFile *zip, const ZipMember *key, Error *error)
{
    SCOPED Source *source = NEW(Source);
    KeyIndex *index = object_adopt(source, NEW(KeyIndex));
    *source =
        (Source){&key_source, name_format("%s: %s", zip->file->path, key->path), .detail = index};
    index->zip = object_adopt(index, hold(zip));
    SCOPED Blob *content = zipfile_read(zip, key, SIZE_MAX, error);
    if (!content || !read_index(index, content, source->path, error))
        return NULL;
    for (size_t i = 0; i < index->key->archive_count; i++) {
        SCOPED char *path = text_copy(index->key->archives[i].path);
        const ZipMember *member = zipfile_find(zip, path);
        if (!member)
            continue;
        index->archives[i] = object_alloc(index, 1, sizeof(BifFile));
        index->archives[i]->member = member;
    }
    return hold(source);
}

static const KeyResource *resource_named(const KeyIndex *index, Name name)
{
    return map_get(index->by_name, key_of(name));
}

static BifFile *archive_of(const KeyIndex *index, const KeyResource *resource)
{
    return resource->archive < index->key->archive_count ? index->archives[resource->archive]
                                                         : NULL;
}

static bool find(Source *source, Name name, uint64_t *origin)
{
    const KeyIndex *index = source->detail;
    const KeyResource *resource = resource_named(index, name);
    if (!resource)
        return false;
    const BifFile *archive = archive_of(index, resource);
    *origin = hash_mix(index->origin, archive ? archive->origin : 0);
    return true;
}

static bool list(Source *source, NameVisitor visit, void *context, Error *error)
{
    (void)error;
    const KeyIndex *index = source->detail;
    for (size_t i = 0; i < index->key->resource_count; i++) {
        const KeyResource *resource = &index->key->resources[i];
        if (resource_named(index, resource->name) == resource)
            visit(context, resource->name);
    }
    return true;
}

static void mark_as_used(KeyIndex *index, Container *container)
{
    size_t place = 0;
    while (place < MOST_OPEN - 1 && index->open_containers[place] != container)
        place++;
    if (index->open_containers[place] && index->open_containers[place] != container)
        container_suspend(index->open_containers[place]);
    memmove(index->open_containers + 1, index->open_containers,
            place * sizeof *index->open_containers);
    index->open_containers[0] = container;
}

static bool fail_missing(const Source *source, const KeyResource *resource, Error *error)
{
    const KeyIndex *index = source->detail;
    const KeyFile *key = index->key;
    if (resource->archive >= key->archive_count)
        return FAIL(error, ENOENT, "archive %u is missing from the table of %s", resource->archive,
                    source->path);
    Bytes path = key->archives[resource->archive].path;
    if (index->zip)
        return FAIL(error, ENOENT, "the archive %.*s is missing from %s", (int)path.size, path.data,
                    index->zip->file->path);
    return FAIL(error, ENOENT, "the archive %.*s is missing", (int)path.size, path.data);
}

/* The open archive of a resource. Borrowed. */
static const Bif *bif_of(Source *source, const KeyResource *resource, Error *error)
{
    KeyIndex *index = source->detail;
    BifFile *archive = archive_of(index, resource);
    if (!archive) {
        fail_missing(source, resource, error);
        return NULL;
    }
    if (archive->damage) {
        *error = *archive->damage;
        return NULL;
    }
    if (!archive->bif && archive->member)
        archive->bif = object_adopt(index, bif_open_member(index->zip, archive->member, error));
    else if (!archive->bif)
        archive->bif = object_adopt(index, bif_open(archive->path, error));
    if (archive->bif) {
        mark_as_used(index, archive->bif->container);
    } else if (error->code == EDAMAGED) {
        archive->damage = object_alloc(index, 1, sizeof *error);
        *archive->damage = *error;
    }
    return archive->bif;
}

static bool size_of(Source *source, Name name, size_t *size, Error *error)
{
    const KeyResource *resource = resource_named(source->detail, name);
    const Bif *bif = bif_of(source, resource, error);
    if (!bif)
        return false;
    const BifMember *member = bif_find(bif, resource->number, error);
    if (!member)
        return false;
    *size = (size_t)member->size;
    return true;
}

static Blob *read_head(Source *source, Name name, size_t most, Error *error)
{
    const KeyResource *resource = resource_named(source->detail, name);
    const Bif *bif = bif_of(source, resource, error);
    if (!bif)
        return NULL;
    const BifMember *member = bif_find(bif, resource->number, error);
    if (!member)
        return NULL;
    return container_read(bif->container, member->offset, MIN(member->size, most), error);
}

static Blob *read_member(Source *source, Name name, Error *error)
{
    return read_head(source, name, SIZE_MAX, error);
}

/* Repacking */

static bool check_replacement(Source *source, const Replacement *replacement, Error *error)
{
    const KeyIndex *index = source->detail;
    const KeyResource *resource = resource_named(index, replacement->name);
    if (!resource || !replacement->content)
        return FAIL(error, EPERM, "%s: %s cannot be added to or removed from the game's archives",
                    source->path, replacement->name);
    if (key_count_names(index->key, resource) > 1)
        return FAIL(error, EPERM,
                    "%s: %s shares its place in the archive with another resource; save it "
                    "without -o repack",
                    source->path, replacement->name);
    return archive_of(index, resource) || fail_missing(source, resource, error);
}

/* A classic game inflates an archive into its cache once, and from then on reads only that copy. */
static bool warn_of_cached_copy(Source *source, const KeyResource *resource, Error *error)
{
    const KeyIndex *index = source->detail;
    SCOPED Locator *locator = locator_new(source, error);
    if (!locator)
        return false;
    SCOPED char *copy =
        locator_find_cached(locator, index->key->archives[resource->archive].path, error);
    if (!copy)
        return !is_unreadable(error);
    Name archive = archive_of(index, resource)->path;
    if (file_guess(copy).stamp != file_guess(archive).stamp)
        log_once(LOG_WARNING,
                 "%s is an old copy of %s, and the game reads it instead; delete it to see the "
                 "change in the game",
                 copy, archive);
    return true;
}

/* Repacks the archive of the first replacement with all that belong to it. */
static bool repack_archive(Source *source, const Replacement *replacements, size_t count,
                           Blob *new_key, Transaction *transaction, Error *error)
{
    const KeyIndex *index = source->detail;
    const KeyResource *first = resource_named(index, replacements[0].name);
    const BifFile *archive = archive_of(index, first);
    SCOPED BifChange *changes = object_new(count * sizeof *changes);
    SCOPED Map *numbers = map_new();
    for (size_t i = 0; i < count; i++) {
        const KeyResource *resource = resource_named(index, replacements[i].name);
        if (archive_of(index, resource) != archive)
            continue;
        if (map_get(numbers, resource->number))
            return FAIL(error, EPERM,
                        "%s: %s shares its place in the archive with another changed resource",
                        source->path, resource->name);
        changes[map_count(numbers)] =
            (BifChange){resource->number, bytes_of(replacements[i].content)};
        map_put(numbers, resource->number, resource);
    }
    uint64_t size;
    const Bif *bif = bif_of(source, first, error);
    if (!bif || !bif_repack(bif, changes, map_count(numbers), transaction, &size, error))
        return false;
    for (size_t i = 0; i < index->key->archive_count; i++)
        if (index->archives[i] == archive && index->key->archives[i].size_at)
            put_u32(new_key->data + index->key->archives[i].size_at, size);
    return warn_of_cached_copy(source, first, error);
}

static bool stage(Source *source, Replacement *replacements, size_t count, Transaction *transaction,
                  Error *error)
{
    const KeyIndex *index = source->detail;
    for (size_t i = 0; i < count; i++)
        if (!check_replacement(source, &replacements[i], error))
            return false;
    Bytes old_key = bytes_of(index->key->content);
    SCOPED Blob *new_key = blob_copy(old_key);
    SCOPED Map *done = map_new();
    for (size_t i = 0; i < count; i++) {
        const BifFile *archive = archive_of(index, resource_named(index, replacements[i].name));
        if (!map_get(done, key_of(archive)) &&
            !repack_archive(source, replacements + i, count - i, new_key, transaction, error))
            return false;
        map_put(done, key_of(archive), archive);
    }
    return bytes_equal(old_key, bytes_of(new_key)) ||
           transaction_put(transaction, source->path, bytes_of(new_key), error);
}

const SourceKind key_source = {
    .name = "key",
    .open = open_key,
    .find = find,
    .list = list,
    .size = size_of,
    .read = read_member,
    .stage = stage,
    .head = read_head,
};
