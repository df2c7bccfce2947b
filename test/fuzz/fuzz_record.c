/* A database record, both as it is and as Huffman frequencies followed by compressed bytes. The
 * demo has no database, so the inputs kept with this target are its seeds.
 *
 * Seeds: */
#include "support.h"

#include "rift/huffman.h"
#include "rift/record.h"

#include <stdlib.h>

#define TABLE_SIZE ((size_t)4 * HUFFMAN_SYMBOLS)

static size_t count_within(const Member *parent)
{
    size_t count = 1;
    for (const Member *member = NULL; (member = member_next(parent, member));)
        count += count_within(member);
    return count;
}

static void read_record(Bytes bytes)
{
    Error error;
    SCOPED Record *record = record_read(bytes, &error);
    if (record && (count_within(record->members) != record->count ||
                   member_text(record->members, 1).size > bytes.size))
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Error error;
    Huffman code;
    read_record((Bytes){data, size});
    if (!huffman_build((Bytes){data, size}, &code, &error))
        return 0;
    SCOPED Blob *plain =
        huffman_decode(&code, (Bytes){data + TABLE_SIZE, size - TABLE_SIZE}, &error);
    if (plain)
        read_record(bytes_of(plain));
    return 0;
}
