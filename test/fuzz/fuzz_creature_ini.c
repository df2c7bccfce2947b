/* The creature.ini of a folder that is imported.
 * Seeds: tree/heroes2/tusk-brute/creature.ini tree/infinity/tusker-mtsk/creature.ini */
#include "support.h"

#include "creaturefs/base/path.h"
#include "import/input/description.h"
#include "import/input/scan.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Error error;
    SCOPED char *folder = path_parent(fuzz_file("newt/" DESCRIPTION_FILE, (Bytes){data, size}));
    SCOPED Progress *progress = progress_new(-1);
    SCOPED Item *top = scan_folder(folder, progress, &error);
    if (!top)
        abort();
    drop(description_read(top, &error));
    return 0;
}
