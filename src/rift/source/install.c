#include "install.h"

#include "creaturefs/base/log.h"
#include "creaturefs/base/path.h"
#include "creaturefs/base/text.h"
#include "rift/format/naming.h"

#include <inttypes.h>
#include <string.h>

#define MOST_NUMBER 9999

const char *const manifest_names[] = {"assets64.manifest", "assets.manifest", NULL};

File *install_open_file(const char *path, uint64_t stamp, Error *error)
{
    SCOPED File *file = file_open(path, error);
    FileFacts facts;
    if (!file || !file_examine(path, &facts, error))
        return NULL;
    if (facts.stamp != stamp)
        return FAIL_NULL(error, ESTALE, "%s: another program has just changed it", path);
    return hold(file);
}

ArchiveSlots *install_read_slots(const RiftArchive *archive, Error *error)
{
    SCOPED File *file = install_open_file(archive->path, archive->stamp, error);
    if (!file)
        return NULL;
    SCOPED Blob *header = file_read(file, 0, MIN(file->size, ARCHIVE_HEADER_SIZE), error);
    if (!header)
        return NULL;
    uint64_t size;
    if (!archive_index_size(bytes_of(header), &size, error))
        return FAIL_IN_NULL(error, "%s", archive->path);
    SCOPED Blob *index = file_read(file, 0, size, error);
    if (!index)
        return NULL;
    return archive_read_index(bytes_of(index), error);
}

/* Both clients share assets.NNN, and each may have assets32.NNN or assets64.NNN of its own. */
static bool is_archive_name(const char *name, const char *manifest_name, unsigned *number)
{
    const char *own = strstr(manifest_name, "64") ? "assets64." : "assets32.";
    const char *digits = name_extension(name);
    size_t length = (size_t)(digits - name);
    long long value;
    if (!length ||
        (strncasecmp(name, "assets.", length) != 0 && strncasecmp(name, own, length) != 0) ||
        !text_to_integer(digits, &value) || value < 0 || value > MOST_NUMBER)
        return false;
    *number = (unsigned)value;
    return true;
}

/* Logs a failure that will last, so that the rest of the install can be shown. False for one that
 * may pass. */
static bool pass_over(const Error *error)
{
    if (is_unreadable(error))
        return false;
    log_failure(error);
    return true;
}

static bool find_folder(RiftInstall *install, PathVisitor visit, void *context, Error *error)
{
    SCOPED char *game = path_parent(install->manifest_path);
    install->folder = object_adopt(install, folder_find(game, "assets", error));
    if (!install->folder) {
        /* The folder may yet appear, in any letter case. */
        if (is_unreadable(error) || !visit(context, game, error))
            return false;
        install->folder = object_adopt(install, path_join(game, "assets"));
    }
    return visit(context, install->folder, error);
}

static bool find_archives(RiftInstall *install, PathVisitor visit, void *context, Error *error)
{
    SCOPED Strings *names = folder_names(install->folder, error);
    if (!names)
        return pass_over(error);
    for (size_t i = 0; i < names->count && install->archive_count < NO_ARCHIVE; i++) {
        RiftArchive archive = {0};
        if (!is_archive_name(names->items[i], path_base(install->manifest_path), &archive.number))
            continue;
        archive.path = object_adopt(install, path_join(install->folder, names->items[i]));
        FileFacts facts;
        if (!visit(context, archive.path, error) || !file_examine(archive.path, &facts, error))
            return false;
        archive.stamp = facts.stamp;
        APPEND(install, install->archives, install->archive_count) = archive;
    }
    return true;
}

static bool read_rows(RiftInstall *install, Error *error)
{
    FileFacts facts;
    if (!file_examine(install->manifest_path, &facts, error))
        return false;
    install->manifest_stamp = facts.stamp;
    SCOPED Blob *content = file_load(install->manifest_path, error);
    if (!content)
        return false;
    SCOPED Manifest *manifest = manifest_read(bytes_of(content), error);
    if (!manifest)
        return FAIL_IN(error, "%s", install->manifest_path);
    install->asset_count = manifest->row_count;
    install->assets = object_alloc(install, install->asset_count, sizeof(RiftAsset));
    for (size_t i = 0; i < install->asset_count; i++) {
        ManifestRow row = manifest_row(manifest, i);
        install->assets[i] = (RiftAsset){.id = row.id,
                                         .hash = row.hash,
                                         .size = row.size,
                                         .archive = NO_ARCHIVE,
                                         .name_length = row.name_length,
                                         .preference = row.preference};
    }
    return true;
}

static void place_asset(RiftAsset *asset, uint16_t archive, ArchiveSlot slot)
{
    if (!asset || asset->archive != NO_ARCHIVE)
        return;
    asset->archive = archive;
    asset->offset = slot.offset;
    asset->stored_size = slot.size;
    asset->packing = slot.packing;
}

/* An id that is in two archives counts in the first, as it does for other readers. */
static bool place_assets(RiftInstall *install, Error *error)
{
    SCOPED Map *by_id = map_new();
    for (size_t i = 0; i < install->asset_count; i++)
        map_put(by_id, install->assets[i].id, &install->assets[i]);
    for (size_t i = 0; i < install->archive_count; i++) {
        SCOPED ArchiveSlots *slots = install_read_slots(&install->archives[i], error);
        install->archives[i].is_sound = slots;
        if (!slots && !pass_over(error))
            return false;
        for (size_t j = 0; slots && j < slots->count; j++)
            place_asset(map_get(by_id, slots->slots[j].id), (uint16_t)i, slots->slots[j]);
    }
    for (size_t i = 0; i < install->asset_count; i++) {
        RiftAsset *asset = &install->assets[i];
        const RiftAsset *twin = asset->archive == NO_ARCHIVE ? map_get(by_id, asset->id) : NULL;
        if (twin)
            place_asset(asset, twin->archive, slot_of_asset(twin));
    }
    return true;
}

RiftInstall *install_open(const char *manifest_path, PathVisitor visit, void *context, Error *error)
{
    SCOPED RiftInstall *install = NEW(RiftInstall);
    install->manifest_path = object_adopt(install, text_format("%s", manifest_path));
    if (!visit(context, install->manifest_path, error) || !read_rows(install, error) ||
        !find_folder(install, visit, context, error) ||
        !find_archives(install, visit, context, error) || !place_assets(install, error))
        return NULL;
    install->by_hash = object_adopt(install, map_new());
    for (size_t i = install->asset_count; i-- > 0;) {
        RiftAsset *asset = &install->assets[i];
        asset->namesake = map_get(install->by_hash, asset->hash);
        map_put(install->by_hash, asset->hash, asset);
    }
    return hold(install);
}

/* The length of the name only helps to choose, since no real manifest was seen to confirm it. */
static unsigned rank_of(const RiftAsset *asset, size_t name_length)
{
    return (asset->archive != NO_ARCHIVE ? 8U : 0U) +
           (asset->name_length == name_length ? 4U : 0U) + asset->preference;
}

const RiftAsset *install_find(const RiftInstall *install, const char *name)
{
    const RiftAsset *best = map_get(install->by_hash, rift_hash(name));
    for (const RiftAsset *other = best ? best->namesake : NULL; other; other = other->namesake)
        if (rank_of(other, strlen(name)) > rank_of(best, strlen(name)))
            best = other;
    return best;
}

ArchiveSlot slot_of_asset(const RiftAsset *asset)
{
    return (ArchiveSlot){asset->id, asset->offset, asset->stored_size, .packing = asset->packing};
}

Blob *install_read_slot(const RiftArchive *archive, const ArchiveSlot *slot, size_t size,
                        Error *error)
{
    SCOPED File *file = install_open_file(archive->path, archive->stamp, error);
    if (!file)
        return NULL;
    SCOPED Blob *stored = file_read(file, slot->offset, slot->size, error);
    if (!stored)
        return NULL;
    Blob *content = archive_unpack(slot, stored, size, error);
    if (!content)
        return FAIL_IN_NULL(error, "%s: offset %u", file->path, slot->offset);
    return content;
}

Blob *install_read(const RiftInstall *install, const RiftAsset *asset, Error *error)
{
    if (asset->archive == NO_ARCHIVE)
        return FAIL_NULL(error, EDAMAGED, "no archive in %s holds its id, %016" PRIx64,
                         install->folder, __builtin_bswap64(asset->id));
    ArchiveSlot slot = slot_of_asset(asset);
    return install_read_slot(&install->archives[asset->archive], &slot, asset->size, error);
}
