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
    const Blob *original; /* the manifest's bytes */
    Blob *rewritten;
    /* Begins the data of our archive. Each client has its own, as it has its own manifest. */
    const char *mark;
    Addition *additions;
    size_t addition_count;
} InstallRepack;

/* A note is what a row held before a save: its packed size, and enough of its id to find it. */
static uint64_t note_of(ManifestRow row)
{
    return (uint64_t)row.packed_size << 32 | (uint32_t)row.id;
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
            SCOPED Blob *held = install_read_slot(archive, slot, content->size, error);
            if (!held && is_unreadable(error))
                return SEARCH_FAILED;
            if (held && bytes_equal(bytes_of(held), bytes_of(content))) {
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
    IdSearch result = search(repack->install, slot->id, UINT64_MAX, content, slot, error);
    /* Other tools put new content under old ids, so the id of this content may be taken. */
    while (result == ID_IS_TAKEN) {
        slot->id++;
        result = search(repack->install, slot->id, UINT64_MAX, content, slot, error);
    }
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
    IdSearch earlier = ID_IS_FREE;
    if (replacement->undoing)
        earlier = search(install, replacement->note, UINT32_MAX, content, &slot, error);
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
    return true;
}

static bool mentions(const Blob *manifest, uint64_t id)
{
    uint8_t bytes[ID_SIZE];
    put_id(bytes, id);
    return memmem(manifest->data, manifest->size, bytes, sizeof bytes);
}

/* Whether a manifest, ours or the other client's, may still point at an id. */
static Answer find_use(const InstallRepack *repack, uint64_t id, Error *error)
{
    if (mentions(repack->rewritten, id))
        return FOUND;
    const char *ours = repack->install->manifest_path;
    SCOPED char *game = path_parent(ours);
    for (const char *const *name = manifest_names; *name; name++) {
        SCOPED char *path = folder_find(game, *name, error);
        if (!path && error_answer(error) != ABSENT)
            return error_answer(error);
        if (!path || strcmp(path, ours) == 0)
            continue;
        SCOPED Blob *other = file_load(path, error);
        if (!other)
            return is_unreadable(error) ? UNREADABLE : DAMAGED;
        if (mentions(other, id))
            return FOUND;
    }
    return ABSENT;
}

/* Content stays in our archive unless it is certain that nothing uses it. That of the old manifest
 * stays until the next repack, since a crash can leave that manifest with the new archive. */
static bool keep_used_slots(const InstallRepack *repack, const ArchiveSlots *slots,
                            ArchiveSlots *kept, bool *is_needed, Error *error)
{
    for (size_t i = slots->count; i-- > 0;) {
        Answer use = find_use(repack, slots->slots[i].id, error);
        if (use == UNREADABLE)
            return false;
        *is_needed |= use != ABSENT;
        if (use != ABSENT || mentions(repack->original, slots->slots[i].id))
            APPEND(kept, kept->slots, kept->count) = slots->slots[i];
    }
    return true;
}

/* Opens an archive that we made and that has room left. After NULL the archive is not such a one,
 * unless is_unreadable(error). */
static File *open_if_ours(const InstallRepack *repack, const RiftArchive *archive, Error *error)
{
    if (!archive->is_sound)
        return FAIL_NULL(error, ENOENT, "%s: it is damaged", archive->path);
    SCOPED File *file = install_open_file(archive->path, archive->stamp, error);
    if (!file)
        return NULL;
    SCOPED Blob *start = file_read(file, ARCHIVE_DATA_AT, strlen(repack->mark), error);
    if (!start)
        return NULL;
    if (file->size >= FULL_AT || !bytes_begin_with(bytes_of(start), repack->mark))
        return FAIL_NULL(error, ENOENT, "%s: it is not ours, or it is full", archive->path);
    return hold(file);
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
        SCOPED char *taken = folder_find(install->folder, name, error);
        if (taken)
            continue;
        if (error_answer(error) != ABSENT)
            return NULL;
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
        SCOPED File *old = open_if_ours(repack, archive, error);
        if (!old && is_unreadable(error))
            return false;
        if (!old)
            continue;
        SCOPED ArchiveSlots *slots = install_read_slots(archive, error);
        if (!slots)
            return false;
        if (slots->count + repack->addition_count > ARCHIVE_SLOTS)
            break;
        bool is_needed = repack->addition_count;
        if (!keep_used_slots(repack, slots, kept, &is_needed, error))
            return false;
        if (is_needed)
            return write_archive(repack, archive->path, old, kept, transaction, error);
        kept->count = 0;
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
    if (!file)
        return false;
    SCOPED Blob *content = file_read(file, 0, file->size, error);
    if (!content)
        return false;
    SCOPED Manifest *manifest = manifest_read(bytes_of(content), error);
    if (!manifest)
        return FAIL_IN(error, "%s", file->path);
    if (manifest->row_count != install->asset_count)
        return FAIL(error, ESTALE, "%s: another program has just changed it", file->path);
    SCOPED InstallRepack *repack = NEW(InstallRepack);
    repack->install = install;
    repack->manifest = manifest;
    repack->rewritten = object_adopt(repack, blob_copy(bytes_of(content)));
    repack->mark = object_adopt(repack, text_format("creaturefs: %s\n", path_base(file->path)));
    repack->original = content;
    for (size_t i = 0; i < count; i++)
        if (!replace(repack, &replacements[i], error))
            return false;
    /* Files are renamed in this order, so new content is there before a row points at it. */
    const char *emptied = NULL;
    return stage_archive(repack, &emptied, transaction, error) &&
           transaction_put(transaction, file->path, bytes_of(repack->rewritten), error) &&
           (!emptied || transaction_remove(transaction, emptied, error));
}
