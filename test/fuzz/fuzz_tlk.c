/* A TLK: any of its texts must come out as one short line of UTF-8. */
#include "support.h"

#include "creaturefs/base/name.h"
#include "infinity/format/tlk.h"

#include <stdlib.h>
#include <string.h>

#define LONGEST 20

static void check_line(const Tlk *table, int32_t number)
{
    SCOPED char *line = tlk_line(table, number, LONGEST);
    Bytes text = bytes_of_text(line);
    for (size_t at = 0, length; at < text.size; at += length) {
        length = text.data[at] < 0x80 ? 1 : wide_character_length(text.data + at, text.size - at);
        if (!length || text.data[at] < ' ' || text.size > LONGEST)
            abort();
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const int32_t numbers[] = {INT32_MIN, -1, 0, 1, 2, 3, INT32_MAX};
    Error error;
    SCOPED Blob *content = blob_copy((Bytes){data, size});
    SCOPED Tlk *table = tlk_read(content, &error);
    for (size_t i = 0; table && i < COUNT_OF(numbers); i++)
        check_line(table, numbers[i]);
    return 0;
}
