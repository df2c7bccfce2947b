/* A 2DA, also read as GemRB's table of slots, which must come out in order. */
#include "support.h"

#include "infinity/creature/avatars.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Error error;
    SCOPED Table *table = table_read((Bytes){data, size}, &error);
    if (!table)
        return 0;
    if (!*table_cell(table, table->count, size))
        abort();
    SCOPED IeSlots *slots = avatars_slots(table);
    for (size_t i = 1; i < slots->count; i++)
        if (slots->items[i - 1]->number >= slots->items[i]->number)
            abort();
    return 0;
}
