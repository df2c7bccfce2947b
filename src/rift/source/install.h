/* An install on disk: a manifest, and the archives in the folder `assets` beside it. */
#pragma once

#include "creaturefs/base/file.h"
#include "creaturefs/base/map.h"
#include "creaturefs/base/name.h"
#include "manifest.h"

#define NO_ARCHIVE UINT16_MAX

typedef struct {
    const char *path;
    unsigned number;
    uint64_t stamp; /* of the file when it was indexed */
    bool is_sound;
} RiftArchive;

/* A row of the manifest, with the place of its content. */
typedef struct RiftAsset {
    uint64_t id;
    uint32_t hash, size;
    uint32_t offset, stored_size;
    uint16_t archive, packing;
    uint16_t name_length;
    uint8_t preference;
    const struct RiftAsset *namesake; /* the next with the same hash */
} RiftAsset;

/* An object. It keeps no file open: a real one has some 250. */
typedef struct {
    const char *manifest_path, *folder;
    uint64_t manifest_stamp;
    RiftArchive *archives;
    size_t archive_count;
    RiftAsset *assets;
    size_t asset_count;
    Map *by_hash;
} RiftInstall;

/* The manifests that a game's folder may hold, best first. Ends with NULL. */
extern const char *const manifest_names[];

/* Is told of each path that the install depends on, before that is read. */
typedef bool (*PathVisitor)(void *context, const char *path, Error *error);

/* Reads the indexes. An archive that is damaged is logged and left out, but one that cannot be read
 * just now fails it all. */
RiftInstall *install_open(const char *manifest_path, PathVisitor visit, void *context,
                          Error *error);
/* Borrowed, or NULL. */
const RiftAsset *install_find(const RiftInstall *install, const char *name);
Blob *install_read(const RiftInstall *install, const RiftAsset *asset, Error *error);

/* These fail if the file is no longer the one that was indexed. */
File *install_open_file(const char *path, uint64_t stamp, Error *error);
ArchiveSlots *install_read_slots(const RiftArchive *archive, Error *error);

ArchiveSlot slot_of_asset(const RiftAsset *asset);
Blob *install_read_slot(const RiftArchive *archive, const ArchiveSlot *slot, size_t size,
                        Error *error);
