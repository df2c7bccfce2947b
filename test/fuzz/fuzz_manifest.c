/* The demo has no install, so the inputs kept with this target are its seeds.
 *
 * Seeds: */
#include "support.h"

#include "rift/source/manifest.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Error error;
    SCOPED Manifest *manifest = manifest_read((Bytes){data, size}, &error);
    if (!manifest)
        return 0;
    SCOPED Blob *copy = blob_copy(manifest->bytes);
    for (size_t i = 0; i < manifest->row_count; i++) {
        ManifestRow row = manifest_row(manifest, i);
        manifest_set_row(manifest, copy, i, &(ArchiveSlot){.id = ~row.id}, row.packed_size,
                         row.size);
    }
    Manifest changed = *manifest;
    changed.bytes = bytes_of(copy);
    for (size_t i = 0; i < manifest->row_count; i++)
        if (manifest_row(&changed, i).id != ~manifest_row(manifest, i).id)
            abort();
    return 0;
}
