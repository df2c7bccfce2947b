/* A database record, both as it is and as Huffman frequencies followed by compressed bytes. The
 * demo has no database, so the inputs kept with this target are its seeds.
 *
 * Seeds: */
#include "support.h"

#include "rift/format/db_record.h"
#include "rift/format/huffman.h"

#include <stdlib.h>

#define TABLE_SIZE ((size_t)4 * HUFFMAN_SYMBOLS)

static size_t count_within(const DbMember *parent)
{
    size_t count = 1;
    for (const DbMember *member = NULL; (member = db_member_next(parent, member));)
        count += count_within(member);
    return count;
}

static void read_record(Bytes bytes)
{
    Error error;
    SCOPED DbRecord *record = db_record_read(bytes, &error);
    if (record && (count_within(record->members) != record->count ||
                   db_member_text(record->members, 1).size > bytes.size))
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
