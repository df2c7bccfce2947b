#include "repack.h"

#include "creaturefs/base/limits.h"
#include "creaturefs/base/path.h"
#include "creaturefs/base/text.h"

#include <string.h>

#define LAST_NUMBER 998 /* other tools take assets.999 for theirs */
#define FULL_AT (1024 * MEBIBYTE)

typedef struct {
    ArchiveSlot slot;
    const Blob *stored;
} Addition;

/* An object. */
typedef struct {
    const RiftInstall *install;
    const Manifest *manifest;
    Blob *rewritten;
    /* Begins the data of our archive. Each client has its own, as it has its own manifest. */
    const char *mark;
    Addition *additions;
    size_t addition_count;
    Map *released; /* ids that rows have stopped using */
} InstallRepack;

/* A note is what a row held before a save: its packed size, and enough of its id to find it. */
static uint64_t note_of(ManifestRow row)
{
    return (uint64_t)row.packed_size << 32 | (uint32_t)row.id;
}

static bool slot_holds(const RiftArchive *archive, const ArchiveSlot *slot, const Blob *content)
{
    Error ignored;
    SCOPED File *file = install_open_file(archive->path, archive->stamp, &ignored);
    SCOPED Blob *found = file ? read_slot(file, slot, content->size, &ignored) : NULL;
    return found && bytes_equal(bytes_of(found), bytes_of(content));
}

typedef enum { SEARCH_FAILED, ID_IS_FREE, ID_IS_TAKEN, ID_HOLDS_CONTENT } IdSearch;

/* Looks at the slots whose ids agree with `id` in the bits of `mask`. */
static IdSearch search(const RiftInstall *install, uint64_t id, uint64_t mask, const Blob *content,
                       ArchiveSlot *found, Error *error)
{
    SCOPED Map *seen = map_new();
    for (size_t i = 0; i < install->archive_count; i++) {
        const RiftArchive *archive = &install->archives[i];
        if (!archive->is_sound)
            continue;
        SCOPED ArchiveSlots *slots = install_read_slots(archive, error);
        if (!slots)
            return SEARCH_FAILED;
        for (size_t j = 0; j < slots->count; j++) {
            const ArchiveSlot *slot = &slots->slots[j];
            /* Only the first slot with an id is ever read. */
            if (((slot->id ^ id) & mask) || map_get(seen, slot->id))
                continue;
            map_put(seen, slot->id, archive);
            if (slot_holds(archive, slot, content)) {
                *found = *slot;
                return ID_HOLDS_CONTENT;
            }
        }
    }
    return map_count(seen) ? ID_IS_TAKEN : ID_IS_FREE;
}

/* Finds or makes the slot for some content. No id may be in two archives. */
static bool store_content(InstallRepack *repack, const Blob *content, SlotPacking packing,
                          ArchiveSlot *slot, Error *error)
{
    SCOPED Blob *stored = archive_pack(content, packing, slot);
    IdSearch result;
    /* Other tools put new content under old ids. */
    while ((result = search(repack->install, slot->id, UINT64_MAX, content, slot, error)) ==
           ID_IS_TAKEN)
        slot->id++;
    if (result != ID_IS_FREE)
        return result == ID_HOLDS_CONTENT;
    for (size_t i = 0; i < repack->addition_count; i++) {
        if (repack->additions[i].slot.id == slot->id) {
            *slot = repack->additions[i].slot;
            return true;
        }
    }
    APPEND(repack, repack->additions, repack->addition_count) =
        (Addition){*slot, object_adopt(repack, hold(stored))};
    return true;
}

static bool replace(InstallRepack *repack, Replacement *replacement, Error *error)
{
    const RiftInstall *install = repack->install;
    const RiftAsset *asset = install_find(install, replacement->name);
    const Blob *content = replacement->content;
    if (!asset || !content)
        return FAIL(error, EPERM, "%s: files cannot be added to an install or taken out of it",
                    replacement->name);
    ArchiveSlot slot;
    IdSearch earlier = replacement->undoing
                           ? search(install, replacement->note, UINT32_MAX, content, &slot, error)
                           : ID_IS_FREE;
    SlotPacking packing = asset->packing == PACKING_NONE ? PACKING_NONE : PACKING_ZLIB;
    if (earlier == SEARCH_FAILED ||
        (earlier != ID_HOLDS_CONTENT && !store_content(repack, content, packing, &slot, error)))
        return false;
    uint32_t packed_size =
        earlier == ID_HOLDS_CONTENT ? (uint32_t)(replacement->note >> 32) : slot.size;
    for (const RiftAsset *row = map_get(install->by_hash, asset->hash); row; row = row->namesake)
        if (row->id == asset->id)
            manifest_set_row(repack->manifest, repack->rewritten, (size_t)(row - install->assets),
                             &slot, packed_size, content->size);
    if (!replacement->undoing)
        replacement->note =
            note_of(manifest_row(repack->manifest, (size_t)(asset - install->assets)));
    map_put(repack->released, asset->id, asset);
    return true;
}

static bool mentions(const Blob *manifest, uint64_t id)
{
    uint8_t bytes[ID_SIZE];
    put_id(bytes, id);
    return memmem(manifest->data, manifest->size, bytes, sizeof bytes);
}

/* In doubt, content stays. */
static bool is_still_used(const InstallRepack *repack, uint64_t id)
{
    if (!map_get(repack->released, id) || mentions(repack->rewritten, id))
        return true;
    const char *ours = repack->install->manifest_path;
    SCOPED char *game = path_parent(ours);
    for (const char *const *name = manifest_names; *name; name++) {
        SCOPED char *path = folder_find(game, *name);
        if (!path || strcmp(path, ours) == 0)
            continue;
        Error ignored;
        SCOPED Blob *other = file_load(path, &ignored);
        if (!other || mentions(other, id))
            return true;
    }
    return false;
}

static bool is_ours(const InstallRepack *repack, const RiftArchive *archive)
{
    Error ignored;
    SCOPED File *file = install_open_file(archive->path, archive->stamp, &ignored);
    SCOPED Blob *start =
        file ? file_read(file, ARCHIVE_DATA_AT, strlen(repack->mark), &ignored) : NULL;
    return archive->is_sound && start && file->size < FULL_AT &&
           bytes_begin_with(bytes_of(start), repack->mark);
}

/* The number after the highest, or failing that any that is free. */
static char *new_archive_path(const RiftInstall *install, Error *error)
{
    unsigned highest = 0;
    for (size_t i = 0; i < install->archive_count; i++)
        if (install->archives[i].number <= LAST_NUMBER)
            highest = MAX(highest, install->archives[i].number);
    for (unsigned tried = 0; tried < LAST_NUMBER; tried++) {
        SCOPED char *name = text_format("assets.%03u", (highest + tried) % LAST_NUMBER + 1);
        SCOPED char *taken = folder_find(install->folder, name);
        if (!taken)
            return path_join(install->folder, name);
    }
    return FAIL_NULL(error, ENOSPC, "%s: no number is left for another archive", install->folder);
}

/* `kept` are slots of `old`, which is NULL if there are none. */
static bool write_archive(const InstallRepack *repack, const char *path, const File *old,
                          const ArchiveSlots *kept, Transaction *transaction, Error *error)
{
    SCOPED ArchiveSlots *all = NEW(ArchiveSlots);
    uint64_t offset = ARCHIVE_DATA_AT + strlen(repack->mark);
    for (size_t i = 0; i < kept->count + repack->addition_count; i++) {
        ArchiveSlot slot =
            i < kept->count ? kept->slots[i] : repack->additions[i - kept->count].slot;
        slot.offset = (uint32_t)offset;
        offset += slot.size;
        APPEND(all, all->slots, all->count) = slot;
    }
    if (offset > UINT32_MAX || all->count > ARCHIVE_SLOTS)
        return FAIL(error, EFBIG, "%s: the change is too much for one archive", path);
    SCOPED Blob *index = archive_write_index(all);
    blob_printf(index, "%s", repack->mark);
    bool written = transaction_open(transaction, path, error) &&
                   transaction_write(transaction, bytes_of(index), error);
    for (size_t i = 0; written && i < kept->count; i++)
        written =
            transaction_copy(transaction, old, kept->slots[i].offset, kept->slots[i].size, error);
    for (size_t i = 0; written && i < repack->addition_count; i++)
        written = transaction_write(transaction, bytes_of(repack->additions[i].stored), error);
    return written;
}

/* Sets `emptied` to an archive of ours that has nothing left in it. */
static bool stage_archive(const InstallRepack *repack, const char **emptied,
                          Transaction *transaction, Error *error)
{
    const RiftInstall *install = repack->install;
    SCOPED ArchiveSlots *kept = NEW(ArchiveSlots);
    for (size_t i = install->archive_count; i-- > 0;) {
        const RiftArchive *archive = &install->archives[i];
        if (!is_ours(repack, archive))
            continue;
        SCOPED File *old = install_open_file(archive->path, archive->stamp, error);
        SCOPED ArchiveSlots *slots = old ? install_read_slots(archive, error) : NULL;
        if (!slots)
            return false;
        if (slots->count + repack->addition_count > ARCHIVE_SLOTS)
            break;
        for (size_t j = slots->count; j-- > 0;)
            if (is_still_used(repack, slots->slots[j].id))
                APPEND(kept, kept->slots, kept->count) = slots->slots[j];
        if (kept->count || repack->addition_count)
            return write_archive(repack, archive->path, old, kept, transaction, error);
        *emptied = archive->path;
    }
    if (!repack->addition_count)
        return true;
    SCOPED char *path = new_archive_path(install, error);
    return path && write_archive(repack, path, NULL, kept, transaction, error);
}

bool install_stage(const RiftInstall *install, Replacement *replacements, size_t count,
                   Transaction *transaction, Error *error)
{
    SCOPED File *file = install_open_file(install->manifest_path, install->manifest_stamp, error);
    SCOPED Blob *content = file ? file_read(file, 0, file->size, error) : NULL;
    SCOPED Manifest *manifest = content ? manifest_read(bytes_of(content), error) : NULL;
    if (!manifest)
        return false;
    if (manifest->row_count != install->asset_count)
        return FAIL(error, ESTALE, "%s: another program has just changed it", file->path);
    SCOPED InstallRepack *repack = NEW(InstallRepack);
    repack->install = install;
    repack->manifest = manifest;
    repack->rewritten = object_adopt(repack, blob_copy(bytes_of(content)));
    repack->mark = object_adopt(repack, text_format("creaturefs: %s\n", path_base(file->path)));
    repack->released = object_adopt(repack, map_new());
    for (size_t i = 0; i < count; i++)
        if (!replace(repack, &replacements[i], error))
            return false;
    /* Files are renamed in this order, so new content is there before a row points at it. */
    const char *emptied = NULL;
    return stage_archive(repack, &emptied, transaction, error) &&
           transaction_put(transaction, file->path, bytes_of(repack->rewritten), error) &&
           (!emptied || transaction_remove(transaction, emptied, error));
}
