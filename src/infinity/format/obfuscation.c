#include "obfuscation.h"

#include "creaturefs/base/limits.h"
#include "creaturefs/base/text.h"

#include <string.h>

#define OBFUSCATION_MARK "\xFF\xFF"

static const uint8_t obfuscation_key[64] = {
    0x88, 0xA8, 0x8F, 0xBA, 0x8A, 0xD3, 0xB9, 0xF5, 0xED, 0xB1, 0xCF, 0xEA, 0xAA, 0xE4, 0xB5, 0xFB,
    0xEB, 0x82, 0xF9, 0x90, 0xCA, 0xC9, 0xB5, 0xE7, 0xDC, 0x8E, 0xB7, 0xAC, 0xEE, 0xF7, 0xE0, 0xCA,
    0x8E, 0xEA, 0xCA, 0x80, 0xCE, 0xC5, 0xAD, 0xB7, 0xC4, 0xD0, 0x84, 0x93, 0xD5, 0xF0, 0xEB, 0xC8,
    0xB4, 0x9D, 0xCC, 0xAF, 0xA5, 0x95, 0xBA, 0x99, 0x87, 0xD2, 0x9D, 0xE3, 0x91, 0xBA, 0x90, 0xCA,
};

char *text_of_resource(Bytes bytes, Error *error)
{
    if (bytes.size > LIMIT_INI)
        return FAIL_NULL(error, EFBIG,
                         "%zu bytes are more than the 1 MiB that such a text may have", bytes.size);
    size_t skipped = bytes_begin_with(bytes, OBFUSCATION_MARK) ? strlen(OBFUSCATION_MARK) : 0;
    SCOPED Blob *plain = blob_copy((Bytes){bytes.data + skipped, bytes.size - skipped});
    for (size_t i = 0; skipped && i < plain->size; i++)
        plain->data[i] ^= obfuscation_key[i % sizeof obfuscation_key];
    /* Some tools end the text with a NUL. */
    while (plain->size && !plain->data[plain->size - 1])
        plain->size--;
    return text_decode(bytes_of(plain), error);
}
