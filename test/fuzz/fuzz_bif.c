/* A BIF in any container: repacking one member must leave the others as they were.
 * Seeds: infinity/data/sprites.bif */
#include "support.h"

#include "creaturefs/base/name.h"
#include "infinity/source/bif.h"

#include <stdlib.h>

#define NUMBERS 4
#define MOST_REPACKED 4096 /* more would only slow the search */

static Blob *read_file(const Bif *bif, unsigned number)
{
    Error error;
    const BifMember *member = bif_find(bif, number, &error);
    return member ? container_read(bif->container, member->offset, member->size, &error) : NULL;
}

static bool repack(const Bif *bif, BifChange change)
{
    Error error;
    uint64_t size;
    SCOPED Transaction *transaction =
        transaction_begin(name_format("%s.intent", bif->container->path), &error);
    return transaction && bif_repack(bif, &change, 1, transaction, &size, &error) &&
           transaction_prepare(transaction, &error) && transaction_commit(transaction, &error);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Error error;
    const char *path = fuzz_file("a.bif", (Bytes){data, size});
    SCOPED Bif *bif = bif_open(path, &error);
    if (!bif)
        return 0;
    const Blob *files[NUMBERS];
    for (unsigned number = NUMBERS; number--;)
        files[number] = object_adopt(bif, read_file(bif, number));
    BifChange change = {1, {data, size % 7}};
    if (bif->container->size > MOST_REPACKED || !repack(bif, change))
        return 0;
    SCOPED Bif *repacked = bif_open(path, &error);
    for (unsigned number = 0; repacked && number < NUMBERS; number++) {
        SCOPED Blob *now = read_file(repacked, number);
        if (files[number] && (!now || !bytes_equal(bytes_of(now), number == change.number
                                                                      ? change.content
                                                                      : bytes_of(files[number]))))
            abort();
    }
    if (!repacked)
        abort();
    return 0;
}
