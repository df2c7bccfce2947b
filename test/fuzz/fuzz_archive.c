/* The demo has no install, so the inputs kept with this target are its seeds.
 *
 * Seeds: */
#include "support.h"

#include "creaturefs/base/deflate.h"
#include "creaturefs/base/reader.h"
#include "rift/source/sniff.h"

#include <stdlib.h>

#define MOST_UNPACKED 16

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Error error;
    Bytes bytes = {data, size};
    uint64_t index_size;
    SCOPED ArchiveSlots *slots = archive_read_index(bytes, &error);
    if (slots && (!archive_index_size(bytes, &index_size, &error) || index_size > size))
        abort();
    for (size_t i = 0; slots && i < MIN(slots->count, MOST_UNPACKED); i++) {
        const ArchiveSlot *slot = &slots->slots[i];
        Reader reader = reader_at(bytes, slot->offset);
        SCOPED Blob *stored = blob_copy(reader_bytes(&reader, slot->size));
        uint8_t head[4096];
        size_t plain_size =
            slot->packing ? inflate_head(bytes_of(stored), head, sizeof head) : slot->size;
        SCOPED Blob *content = archive_unpack(slot, stored, plain_size, &error);
        if (content)
            sniff(bytes_of(content));
    }
    return 0;
}
