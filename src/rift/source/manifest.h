/* TWAM, the manifest of an install: from the hash of a file's name to the id of its content. */
#pragma once

#include "archive.h"

typedef struct {
    uint64_t id;
    uint32_t hash;
    uint32_t packed_size; /* in the launcher's download package */
    uint32_t size;
    uint16_t name_length; /* 0 if the version has none */
    /* Of several rows with one hash, the higher is the more likely to be wanted. */
    uint8_t preference;
} ManifestRow;

/* An object, which borrows the bytes. */
typedef struct {
    Bytes bytes;
    size_t rows_at, row_count, stride;
    bool has_name_lengths;
    bool *is_character_package;
    size_t package_count;
} Manifest;

bool manifest_has_header(Bytes head);
Manifest *manifest_read(Bytes bytes, Error *error);
ManifestRow manifest_row(const Manifest *manifest, size_t index);
/* Points a row at other content, in `copy`, which holds the manifest's bytes. */
void manifest_set_row(const Manifest *manifest, Blob *copy, size_t index, const ArchiveSlot *slot,
                      uint32_t packed_size, size_t size);
