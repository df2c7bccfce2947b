/* creature.ini: a creature's id, its files, and who shares them.
 *
 * Thousands of creatures may share one sprite, and each lists all the others. So the list is made
 * once for all of them, and a file's size is worked out without printing it. */
#include "internal.h"

#include "creaturefs/base/hash.h"

#include <string.h>

typedef struct {
    Name id;
    const char *folder; /* as an INI spells it */
} Sharer;

/* An object: all creatures that use any of some files. */
typedef struct {
    Sharer *items;
    size_t count;
    size_t bytes; /* of all folders, with a comma after each */
    uint64_t stamp;
} Sharers;

typedef struct {
    Tree *tree;
    const Creature *creature;
} SharersRequest;

/* NULL unless the file exists and another creature has it too. */
static const Users *users_if_shared(Tree *tree, const CreatureFile *file)
{
    if (!creature_has_file(tree, file))
        return NULL;
    const Users *users = users_of(tree, file);
    return users->other_count ? users : NULL;
}

static void add_sharer(Sharers *sharers, Map *seen, const Creature *user)
{
    if (map_get(seen, key_of(user)))
        return;
    map_put(seen, key_of(user), user);
    char *folder = object_adopt(sharers, ini_escape(user->folder));
    sharers->bytes += strlen(folder) + 1;
    sharers->stamp = hash_pointer(sharers->stamp, user->folder);
    APPEND(sharers, sharers->items, sharers->count) = (Sharer){user->id, folder};
}

static void *list_sharers(const void *context, Error *error)
{
    (void)error;
    const SharersRequest *request = context;
    SCOPED Map *seen = map_new();
    Sharers *sharers = NEW(Sharers);
    for (size_t i = 0; i < request->creature->file_count; i++) {
        const Users *users = users_if_shared(request->tree, &request->creature->files[i]);
        for (size_t j = 0; users && j <= users->other_count; j++)
            add_sharer(sharers, seen, j ? users->others[j - 1] : users->first);
    }
    return sharers;
}

/* The creature itself is among them, unless it shares nothing. */
static Sharers *sharers_of(Tree *tree, const Creature *creature, Error *error)
{
    static const CacheType lists = {.build = list_sharers};
    /* Files that have the same users give the same list, whatever their names. */
    uint64_t key = store_generation(tree->store);
    for (size_t i = 0; i < creature->file_count; i++) {
        const Users *users = users_if_shared(tree, &creature->files[i]);
        if (users)
            key = hash_mix(key, users->stamp);
    }
    return cache_obtain(tree->cache, &lists, key, &(SharersRequest){tree, creature}, error);
}

/* All up to the value of the last line. */
static Blob *print_head(Tree *tree, const Creature *creature, const Sharers *sharers)
{
    SCOPED Blob *files = blob_new();
    for (size_t i = 0; i < creature->file_count; i++)
        if (creature_has_file(tree, &creature->files[i]))
            blob_printf(files, "%s%s", files->size ? "," : "", creature->files[i].name);
    Blob *text = blob_new();
    blob_printf(
        text,
        "; About this creature. Read only.\n"
        "; Its folders are weapons (\"default\" is the body alone), then actions, "
        "then directions.\n"
        "; A GIF is a preview. Save over any file that is not read only, and the "
        "game is repacked;\n"
        "; \"creaturefs undo\" takes that back. _log.txt, one folder up, has "
        "warnings and refusals.\n"
        "; To rework a whole animation, open an action's animation.aseprite, or its sheet.png,\n"
        "; which is there although it is only listed with -o sheets.\n"
        "[creature]\n");
    ini_put(text, "id", "%s", creature->id);
    ini_put(text, "game", "%s", tree->game->rules.game);
    blob_append(text, creature->facts->data, creature->facts->size);
    ini_put(text, "files", "%s", blob_text(files));
    if (sharers->count)
        blob_printf(text, "; An edit to a file that these creatures share changes them too.\n");
    blob_printf(text, "shared-with=");
    return text;
}

static Blob *read_ini(Tree *tree, const Node *node, Error *error)
{
    const Creature *creature = tree_creature(tree, &node->key, error);
    if (!creature)
        return NULL;
    SCOPED Sharers *sharers = sharers_of(tree, creature, error);
    if (!sharers)
        return NULL;
    Blob *text = print_head(tree, creature, sharers);
    size_t start = text->size;
    for (size_t i = 0; i < sharers->count; i++)
        if (sharers->items[i].id != creature->id)
            blob_printf(text, "%s%s", text->size > start ? "," : "", sharers->items[i].folder);
    blob_u8(text, '\n');
    return text;
}

static bool stat_ini(Tree *tree, const Node *node, Facts *facts, Error *error)
{
    const Creature *creature = tree_creature(tree, &node->key, error);
    if (!creature)
        return false;
    SCOPED Sharers *sharers = sharers_of(tree, creature, error);
    if (!sharers)
        return false;
    SCOPED Blob *head = print_head(tree, creature, sharers);
    SCOPED char *own = ini_escape(creature->folder);
    /* The line feed takes the place of the last comma. */
    size_t others = sharers->count ? sharers->bytes - strlen(own) - 1 : 1;
    facts->size = head->size + others;
    facts->stamp = hash_bytes(sharers->stamp, bytes_of(head));
    return true;
}

const NodeKind creature_ini_file = {.stat = stat_ini, .read = read_ini};
