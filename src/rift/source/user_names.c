#include "user_names.h"

#include "rift/format/naming.h"

#include <string.h>

#define MOST_SETS 256
#define LONGEST_NAME 200

UserNames *user_names_new(void)
{
    UserNames *user_names = NEW(UserNames);
    user_names->names = object_adopt(user_names, blob_new());
    user_names->models = object_adopt(user_names, map_new());
    for (const char *const *set = known_sets; *set; set++)
        user_names_add_set(user_names, bytes_of_text(*set));
    return user_names;
}

/* Most names in a list are of no use here, so none is interned until an install has it. */
void user_names_add_file(UserNames *user_names, Bytes name)
{
    char text[LONGEST_NAME + 1] = {0};
    for (size_t i = 0; name.size <= LONGEST_NAME && i < name.size; i++)
        text[i] =
            (char)(name.data[i] >= 'a' && name.data[i] <= 'z' ? name.data[i] - 32 : name.data[i]);
    if (is_rift_resource(text))
        blob_append(user_names->names, text, strlen(text) + 1);
}

void user_names_add_set(UserNames *user_names, Bytes set)
{
    if (!set.size || user_names->set_count == MOST_SETS)
        return;
    Name name = name_of_resource(set);
    for (size_t i = 0; i < user_names->set_count; i++)
        if (user_names->sets[i] == name)
            return;
    APPEND(user_names, user_names->sets, user_names->set_count) = name;
}
