/* Showing what other programs have done to the sources. */
#include "store/history/journal.h"
#include "store/history/replay.h"

#include "creaturefs/base/hash.h"
#include "creaturefs/base/log.h"

static void add_to_signature(void *signature, const Watch *watch)
{
    *(uint64_t *)signature =
        hash_pointer(hash_mix(*(uint64_t *)signature, watch->lineage), watch->path);
}

static uint64_t signature_of(const Disk *disk)
{
    uint64_t signature = 0;
    each_watch(disk, add_to_signature, &signature);
    return signature;
}

bool store_refresh(Store *store)
{
    Disk *disk = store->disk;
    uint64_t before = signature_of(disk);
    SCOPED Layers *old = hold(disk->layers);
    Error error;
    if (!layers_rebuild(disk, &error)) {
        /* Perhaps it is being written just now. Saves open their files afresh, so they are safe. */
        log_once(LOG_WARNING, "%s; showing it as it was", error.text);
        return !is_unreadable(&error);
    }
    if (signature_of(disk) == before) {
        /* What was borrowed from the old layers must stay valid until the generation changes. */
        drop(disk->layers);
        disk->layers = hold(old);
    } else {
        disk->generation++;
        if (disk->before_burst && !store_end_burst(store, &error))
            log_line(LOG_WARNING, "%s", error.text);
    }
    /* A writable mount may have finished the saves that we show, and even undone them. */
    if (disk->read_only && disk->journal->count)
        replay_show(disk);
    return true;
}
