#include "hints.h"

#include "naming.h"

#include <string.h>

#define MOST_SETS 256
#define LONGEST_NAME 200

Hints *hints_new(void)
{
    Hints *hints = NEW(Hints);
    hints->names = object_adopt(hints, blob_new());
    hints->models = object_adopt(hints, map_new());
    for (const char *const *set = known_sets; *set; set++)
        hints_add_set(hints, bytes_of_text(*set));
    return hints;
}

/* Most names in a list are of no use here, so none is interned until an install has it. */
void hints_add_name(Hints *hints, Bytes name)
{
    char text[LONGEST_NAME + 1] = {0};
    for (size_t i = 0; name.size <= LONGEST_NAME && i < name.size; i++)
        text[i] =
            (char)(name.data[i] >= 'a' && name.data[i] <= 'z' ? name.data[i] - 32 : name.data[i]);
    if (is_rift_resource(text))
        blob_append(hints->names, text, strlen(text) + 1);
}

void hints_add_set(Hints *hints, Bytes set)
{
    if (!set.size || hints->set_count == MOST_SETS)
        return;
    Name name = name_of_resource(set);
    for (size_t i = 0; i < hints->set_count; i++)
        if (hints->sets[i] == name)
            return;
    APPEND(hints, hints->sets, hints->set_count) = name;
}
