/* An ITM: its code must be a string, and it cannot have more effects than bytes for them. */
#include "support.h"

#include "infinity/format/itm.h"

#include <stdlib.h>

#define EFFECT_RECORD 48

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Error error;
    SCOPED Itm *item = itm_read((Bytes){data, size}, &error);
    if (item && (item->appearance[2] || item->tint_count > size / EFFECT_RECORD))
        abort();
    return 0;
}
