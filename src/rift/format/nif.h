/* The NIF container, which models, clips and KFBs share: a header, typed blocks and a list of
 * roots. What is inside a block is for other files to read. */
#pragma once

#include "creaturefs/base/ini.h"
#include "nif_block.h"

bool nif_has_header(Bytes head);
/* Bytes after the footer are allowed. */
Nif *nif_read(Bytes bytes, Error *error);
/* The same for content that must be one NIF and no more. */
Nif *nif_read_whole(Bytes bytes, Error *error);
Proof nif_prove(Bytes bytes);
/* The header as far as the names of the types, which is all that the start of a file holds. */
Nif *nif_read_types(Bytes head);
/* Fails with ENOTSUP unless every block was found. */
bool nif_check_located(const Nif *nif, Error *error);

typedef struct {
    size_t block;
    Bytes body;
} NifEdit;

/* The file with some blocks replaced, given in rising order. All else keeps its bytes. */
Blob *nif_replace(const Nif *nif, const NifEdit *edits, size_t count);
