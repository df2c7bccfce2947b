#include "ids.h"

#include "creaturefs/base/limits.h"
#include "creaturefs/base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define OBFUSCATION_MARK "\xFF\xFF"
#define BLANKS " \t"

static const uint8_t obfuscation_key[64] = {
    0x88, 0xA8, 0x8F, 0xBA, 0x8A, 0xD3, 0xB9, 0xF5, 0xED, 0xB1, 0xCF, 0xEA, 0xAA, 0xE4, 0xB5, 0xFB,
    0xEB, 0x82, 0xF9, 0x90, 0xCA, 0xC9, 0xB5, 0xE7, 0xDC, 0x8E, 0xB7, 0xAC, 0xEE, 0xF7, 0xE0, 0xCA,
    0x8E, 0xEA, 0xCA, 0x80, 0xCE, 0xC5, 0xAD, 0xB7, 0xC4, 0xD0, 0x84, 0x93, 0xD5, 0xF0, 0xEB, 0xC8,
    0xB4, 0x9D, 0xCC, 0xAF, 0xA5, 0x95, 0xBA, 0x99, 0x87, 0xD2, 0x9D, 0xE3, 0x91, 0xBA, 0x90, 0xCA,
};

static char *plain_text(Bytes bytes, Error *error)
{
    size_t skipped = bytes_begin_with(bytes, OBFUSCATION_MARK) ? strlen(OBFUSCATION_MARK) : 0;
    SCOPED Blob *plain = blob_copy((Bytes){bytes.data + skipped, bytes.size - skipped});
    for (size_t i = 0; skipped && i < plain->size; i++)
        plain->data[i] ^= obfuscation_key[i % sizeof obfuscation_key];
    /* Some tools end the text with a NUL. */
    while (plain->size && !plain->data[plain->size - 1])
        plain->size--;
    return text_decode(bytes_of(plain), error);
}

static void read_line(Ids *ids, char *line)
{
    if (!isdigit((unsigned char)*line))
        return;
    char *word;
    unsigned long long number = strtoull(line, &word, strncasecmp(line, "0x", 2) == 0 ? 16 : 10);
    if (number > UINT32_MAX || !strspn(word, BLANKS))
        return;
    word += strspn(word, BLANKS);
    char *rest = word + strcspn(word, BLANKS);
    if (*rest)
        *rest++ = 0;
    APPEND(ids, ids->entries, ids->count) = (IdsEntry){(uint32_t)number, word, text_trim(rest)};
}

Ids *ids_read(Bytes bytes, Error *error)
{
    if (bytes.size > LIMIT_INI)
        return FAIL_NULL(error, EFBIG, "%zu bytes are more than the 1 MiB that an IDS may have",
                         bytes.size);
    SCOPED Ids *ids = NEW(Ids);
    char *text = object_adopt(ids, plain_text(bytes, error));
    if (!text)
        return NULL;
    for (char *line; (line = text_split(&text, '\n'));) {
        char *comment = strstr(line, "//");
        if (comment)
            *comment = 0;
        read_line(ids, text_trim(line));
    }
    ids->by_number = object_adopt(ids, map_new());
    for (size_t i = ids->count; i--;)
        map_put(ids->by_number, ids->entries[i].number, &ids->entries[i]);
    return hold(ids);
}

const IdsEntry *ids_find(const Ids *ids, uint32_t number)
{
    return ids ? map_get(ids->by_number, number) : NULL;
}
