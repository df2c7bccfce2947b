/* The contents that undo and redo bring back, each in a file named after its digest. */
#pragma once

#include "history.h"

char *version_path(const History *history, const Digest *digest, Name name);
/* Fails unless the file has that digest. */
Blob *version_load(const History *history, const Digest *digest, Name name, Error *error);
/* Keeps content as part of a transaction or, with none, at once and without waiting for the disk.
 */
bool version_keep(const History *history, const Digest *digest, Name name, const Blob *content,
                  Transaction *transaction, Error *error);
/* Deletes the versions that no step needs any more. */
void versions_sweep(const History *history);
