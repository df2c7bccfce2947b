#include "ids.h"
#include "obfuscation.h"

#include "creaturefs/base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t"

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
    SCOPED Blob *plain = unscramble_text(bytes, error);
    if (!plain)
        return NULL;
    SCOPED Ids *ids = NEW(Ids);
    char *text = object_adopt(ids, text_decode(bytes_of(plain), error));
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
