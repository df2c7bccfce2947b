#include "sniff.h"

#include "creaturefs/base/deflate.h"
#include "creaturefs/base/hash.h"
#include "creaturefs/base/log.h"
#include "memo.h"
#include "rift/format/kfb.h"
#include "rift/format/kfm.h"

#include <fcntl.h>
#include <stdlib.h>

/* A KFB's header as far as its two type names, and then room for a deflate block's code tables. */
#define PLAIN_HEAD 160
#define STORED_HEAD 640

ContentKind sniff(Bytes head)
{
    if (nif_has_header(head))
        return kfb_has_header(head) ? CONTENT_KFB : CONTENT_NIF;
    return kfm_has_header(head) ? CONTENT_KFM : CONTENT_OTHER;
}

static ContentKind sniff_slot(const File *file, const ArchiveSlot *slot)
{
    uint8_t stored[STORED_HEAD], plain[PLAIN_HEAD];
    Bytes head = {stored, MIN(slot->size, sizeof stored)};
    Error error;
    if (!file_read_into(file, slot->offset, stored, head.size, &error)) {
        log_once(LOG_DAMAGE, "%s: some entries %s", file->path,
                 error.code == EDAMAGED ? "lie past its end" : "cannot be read");
        return CONTENT_OTHER;
    }
    if (slot->packing == PACKING_ZLIB)
        head = (Bytes){plain, inflate_head(head, plain, sizeof plain)};
    return sniff(head);
}

ContentKind sniff_asset(const RiftInstall *install, const RiftAsset *asset)
{
    if (asset->archive == NO_ARCHIVE)
        return CONTENT_OTHER;
    const RiftArchive *archive = &install->archives[asset->archive];
    Error ignored;
    SCOPED File *file = install_open_file(archive->path, archive->stamp, &ignored);
    ArchiveSlot slot = slot_of_asset(asset);
    return file ? sniff_slot(file, &slot) : CONTENT_OTHER;
}

static int compare_offsets(const void *a, const void *b)
{
    uint32_t first = ((const ArchiveSlot *)a)->offset, second = ((const ArchiveSlot *)b)->offset;
    return (first > second) - (first < second);
}

const Findings *sniff_archive(const RiftArchive *archive)
{
    static const Findings none;
    uint64_t key = hash_pointer(archive->stamp, &none);
    const Findings *known = memo_get(key);
    if (known)
        return known;
    Error ignored; /* it was told when the install was opened */
    SCOPED File *file = install_open_file(archive->path, archive->stamp, &ignored);
    SCOPED ArchiveSlots *slots = file ? install_read_slots(archive, &ignored) : NULL;
    if (!slots || !slots->count)
        return &none;
    /* Reading ahead would pull in most of a game of many gigabytes. */
    posix_fadvise(file->descriptor, 0, 0, POSIX_FADV_RANDOM);
    qsort(slots->slots, slots->count, sizeof(ArchiveSlot), compare_offsets);
    Findings *findings = NEW(Findings);
    for (const ArchiveSlot *slot = slots->slots; slot < slots->slots + slots->count; slot++) {
        ContentKind content = sniff_slot(file, slot);
        if (content == CONTENT_KFM || content == CONTENT_KFB)
            APPEND(findings, findings->items, findings->count) = (Finding){slot->id, content};
    }
    return memo_put(key, findings);
}
