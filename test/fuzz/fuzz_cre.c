/* A CRE of any version: what it names must be safe, and its choice of weapon must be one. */
#include "support.h"

#include "infinity/format/cre.h"

#include <stdlib.h>
#include <string.h>

static void check_names(const Name *items, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (items[i] && (strchr(items[i], '/') || !has_extension(items[i], "ITM")))
            abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Error error;
    SCOPED Cre *cre = cre_read((Bytes){data, size}, &error);
    if (!cre)
        return 0;
    check_names(cre->worn, CRE_MOST_WORN);
    check_names(cre->weapons, CRE_WEAPONS);
    check_names(cre->off_hands, CRE_WEAPONS);
    if (cre->choice >= CRE_WEAPONS || cre->wide_ranges > RANGE_COUNT)
        abort();
    return 0;
}
