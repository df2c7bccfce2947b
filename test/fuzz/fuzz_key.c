/* A KEY, and the creatures that its names give. Its archives are missing.
 * Seeds: infinity/chitin.key */
#include "support.h"

#include "creaturefs/infinity/game.h"
#include "creaturefs/tree/tree.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_quietly();
    const char *path = fuzz_file("chitin.key", (Bytes){data, size});
    StoreOptions options = {&path, 1, .read_only = true, .cache_bytes = 1 << 20};
    Error error;
    SCOPED Tree *tree = tree_open(&infinity_game, &options, &error);
    if (!tree)
        return 0;
    const Catalogue *catalogue = tree_catalogue(tree, &error);
    if (!catalogue)
        abort();
    for (size_t i = 0; i < catalogue->count; i++) {
        const Creature *creature = catalogue->creatures[i];
        if (strpbrk(creature->folder, "/\n") || *creature->folder == '.')
            abort();
        Node folder = creature_folder((Key){.subject = creature->id});
        drop(tree_list(tree, &folder, &error));
    }
    return 0;
}
