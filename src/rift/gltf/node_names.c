#include "node_names.h"

#include "creaturefs/base/hash.h"

#include <string.h>

#define LONGEST_NAME 63 /* bytes, in Blender */
#define LONGEST_STEM 52

/* Only their addresses matter. */
static const char reserved, taken;

static uint64_t key_of_name(const json_t *name)
{
    return hash_text(0, json_string_value(name));
}

void node_name_reserve(Map *names, Bytes name)
{
    json_t *text = json_of_text(name);
    map_put(names, key_of_name(text), &reserved);
    json_decref(text);
}

static json_t *numbered(const Map *names, const char *text, size_t number)
{
    size_t length = strnlen(text, LONGEST_STEM);
    while (((uint8_t)text[length] & 0xC0) == 0x80) /* the middle of a character */
        length--;
    for (;; number++) {
        json_t *name = json_sprintf("%.*s#%zu", (int)length, text, number);
        if (!map_get(names, key_of_name(name)))
            return name;
        json_decref(name);
    }
}

json_t *node_name_take(Map *names, Bytes name, size_t number)
{
    json_t *text = json_of_text(name);
    size_t length = json_string_length(text);
    if (!length || length > LONGEST_NAME || map_get(names, key_of_name(text)) == &taken) {
        json_t *other = numbered(names, json_string_value(text), number);
        json_decref(text);
        text = other;
    }
    map_put(names, key_of_name(text), &taken);
    return text;
}
