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

static bool sniff_slot(const File *file, const ArchiveSlot *slot, ContentKind *content,
                       Error *error)
{
    uint8_t stored[STORED_HEAD], plain[PLAIN_HEAD];
    Bytes head = {stored, MIN(slot->size, sizeof stored)};
    *content = CONTENT_OTHER;
    if (!file_read_into(file, slot->offset, stored, head.size, error)) {
        if (is_unreadable(error))
            return false;
        log_once(LOG_DAMAGE, "%s: some entries %s", file->path,
                 error->code == EDAMAGED ? "lie past its end" : "cannot be read");
        return true;
    }
    if (slot->packing == PACKING_ZLIB)
        head = (Bytes){plain, inflate_head(head, plain, sizeof plain)};
    *content = sniff(head);
    return true;
}

bool sniff_asset(const RiftInstall *install, const RiftAsset *asset, ContentKind *content,
                 Error *error)
{
    *content = CONTENT_OTHER;
    if (asset->archive == NO_ARCHIVE)
        return true;
    const RiftArchive *archive = &install->archives[asset->archive];
    SCOPED File *file = install_open_file(archive->path, archive->stamp, error);
    if (!file)
        return !is_unreadable(error);
    ArchiveSlot slot = slot_of_asset(asset);
    return sniff_slot(file, &slot, content, error);
}

static int compare_offsets(const void *a, const void *b)
{
    uint32_t first = ((const ArchiveSlot *)a)->offset, second = ((const ArchiveSlot *)b)->offset;
    return (first > second) - (first < second);
}

static Findings *search_archive(const RiftArchive *archive, Error *error)
{
    SCOPED File *file = install_open_file(archive->path, archive->stamp, error);
    if (!file)
        return NULL;
    SCOPED ArchiveSlots *slots = install_read_slots(archive, error);
    if (!slots)
        return NULL;
    /* Reading ahead would pull in most of a game of many gigabytes. */
    posix_fadvise(file->descriptor, 0, 0, POSIX_FADV_RANDOM);
    if (slots->count)
        qsort(slots->slots, slots->count, sizeof(ArchiveSlot), compare_offsets);
    SCOPED Findings *findings = NEW(Findings);
    for (size_t i = 0; i < slots->count; i++) {
        const ArchiveSlot *slot = &slots->slots[i];
        ContentKind content;
        if (!sniff_slot(file, slot, &content, error))
            return NULL;
        if (content == CONTENT_KFM || content == CONTENT_KFB)
            APPEND(findings, findings->items, findings->count) = (Finding){slot->id, content};
    }
    return hold(findings);
}

const Findings *sniff_archive(const RiftArchive *archive, Error *error)
{
    static const Findings none;
    uint64_t key = hash_pointer(archive->stamp, &none);
    const Findings *findings = memo_get(key);
    if (findings)
        return findings;
    findings = search_archive(archive, error);
    if (findings)
        return memo_put(key, findings);
    if (is_unreadable(error))
        return NULL;
    return &none; /* Its damage was logged when the install was opened. */
}
