/* Telling what an install's files are from their first bytes. */
#pragma once

#include "install.h"

typedef enum { CONTENT_OTHER, CONTENT_NIF, CONTENT_KFM, CONTENT_KFB } ContentKind;

ContentKind sniff(Bytes head);
/* What is absent or damaged is CONTENT_OTHER. Fails only if it cannot be read just now. */
bool sniff_asset(const RiftInstall *install, const RiftAsset *asset, ContentKind *content,
                 Error *error);

typedef struct {
    uint64_t id;
    ContentKind content;
} Finding;

typedef struct {
    Finding *items;
    size_t count;
} Findings;

/* The KFMs and KFBs of an archive. It is searched once, however often it is asked for. Borrowed;
 * NULL only if it cannot be read just now. */
const Findings *sniff_archive(const RiftArchive *archive, Error *error);
