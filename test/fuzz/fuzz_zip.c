/* A ZIP as a source, whether a mod or a DLC: every name must be safe, and every resource as long as
 * its size says. */
#include "support.h"

#include "creaturefs/base/limits.h"
#include "creaturefs/infinity/game.h"

#include <stdlib.h>
#include <string.h>

#define MOST_READ MEBIBYTE /* more would only slow the search */

static void check_resource(Store *store, Name name)
{
    Error error;
    size_t size;
    if (strpbrk(name, "/\\") || store_can_save(store, name))
        abort();
    if (!store_size(store, name, &size, &error) || size > MOST_READ)
        return;
    drop(store_read_head(store, name, size / 2, &error));
    SCOPED Blob *content = store_read(store, name, &error);
    if (content ? content->size != size : is_unreadable(&error))
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Error error;
    fuzz_quietly();
    const char *path = fuzz_file("mod.zip", (Bytes){data, size});
    StoreOptions options = {&path, 1, .cache_bytes = MEBIBYTE};
    SCOPED Store *store = store_open(&infinity_game.rules, &options, &error);
    const Strings *names = store ? store_names(store, &error) : NULL;
    for (size_t i = 0; names && i < names->count; i++)
        check_resource(store, names->items[i]);
    return 0;
}
