/* The Infinity Engine's texts: IDS, and the INIs of slots.
 * Seeds: files/infinity/ANIMATE.IDS files/infinity/????.INI */
#include "support.h"

#include "infinity/creature/slot.h"
#include "infinity/format/ids.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const names[] = {"1200.INI", "F001.INI", "RESDATA.INI"};
    Error error;
    Bytes bytes = {data, size};
    SCOPED Ids *ids = ids_read(bytes, &error);
    for (size_t i = 0; ids && i < ids->count; i++)
        if (!ids_find(ids, ids->entries[i].number) || !*ids->entries[i].word)
            abort();
    Name name = name_of(names[size % COUNT_OF(names)]);
    SCOPED IeSlots *slots = slots_read(name, bytes, &error);
    /* What a file has already is never a reason to refuse it. */
    if (slots && !slots_check_edit(name, bytes, bytes, &error))
        abort();
    return 0;
}
