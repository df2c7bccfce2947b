#include "internal.h"

#include "creaturefs/base/hash.h"

/* Counting goes on where it last stopped for this name, since thousands may want the same. */
static Name unused_name(Catalogue *catalogue, const Map *taken, Name wanted, Name suffix)
{
    if (suffix && map_get(taken, key_of(wanted)))
        wanted = name_format("%s-%s", wanted, suffix);
    if (!map_get(taken, key_of(wanted)))
        return wanted;
    uint64_t key = hash_pointer(key_of(taken), wanted);
    unsigned *last = map_get(catalogue->last_numbers, key);
    if (!last) {
        last = object_alloc(catalogue, 1, sizeof *last);
        *last = 1;
        map_put(catalogue->last_numbers, key, last);
    }
    Name name = wanted;
    while (map_get(taken, key_of(name)))
        name = name_format("%s-%u", wanted, ++*last);
    return name;
}

Creature *catalogue_add(Catalogue *catalogue, Name id, Name folder)
{
    Creature *creature = object_adopt(catalogue, NEW(Creature));
    creature->id = unused_name(catalogue, catalogue->by_id, *id ? id : name_of("unnamed"), NULL);
    creature->folder =
        *folder ? unused_name(catalogue, catalogue->by_folder, folder, folder == id ? NULL : id)
                : unused_name(catalogue, catalogue->by_folder, creature->id, NULL);
    creature->facts = object_adopt(creature, blob_new());
    creature->own_files = object_adopt(creature, map_new());
    map_put(catalogue->by_id, key_of(creature->id), creature);
    map_put(catalogue->by_folder, key_of(creature->folder), creature);
    APPEND(catalogue, catalogue->creatures, catalogue->count) = creature;
    return creature;
}

void creature_add_file(Creature *creature, Name name, FileRole role)
{
    if (role != FILE_USED) {
        if (map_get(creature->own_files, key_of(name)))
            return;
        map_put(creature->own_files, key_of(name), name);
    }
    APPEND(creature, creature->files, creature->file_count) = (CreatureFile){name, role};
}

static void count_users(Catalogue *catalogue, const Creature *creature)
{
    for (size_t i = 0; i < creature->file_count; i++) {
        if (creature->files[i].role == FILE_USED)
            continue;
        uint64_t key = key_of(creature->files[i].name);
        Users *users = map_get(catalogue->users, key);
        if (!users) {
            users = object_alloc(catalogue, 1, sizeof *users);
            map_put(catalogue->users, key, users);
        }
        /* Most files have one user, so the array is made only for a second. */
        users->stamp = hash_pointer(users->stamp, creature->folder);
        if (users->first)
            APPEND(catalogue, users->others, users->other_count) = creature;
        else
            users->first = creature;
    }
}

static Catalogue *build_catalogue(Tree *tree, Error *error)
{
    SCOPED Catalogue *catalogue = NEW(Catalogue);
    catalogue->generation = store_generation(tree->store);
    catalogue->by_id = object_adopt(catalogue, map_new());
    catalogue->by_folder = object_adopt(catalogue, map_new());
    catalogue->last_numbers = object_adopt(catalogue, map_new());
    catalogue->users = object_adopt(catalogue, map_new());
    if (!tree->game->catalogue(tree, catalogue, error))
        return NULL;
    for (size_t i = 0; i < catalogue->count; i++)
        count_users(catalogue, catalogue->creatures[i]);
    return hold(catalogue);
}

static bool is_current(const Catalogue *catalogue, const Tree *tree)
{
    return catalogue && catalogue->generation == store_generation(tree->store);
}

/* The views of a change live for one save, so they leave what they build with their origin. */
static Catalogue *find_or_build(Tree *tree, Error *error)
{
    Tree *origin = tree->origin;
    if (is_current(origin->catalogue, tree))
        return hold(origin->catalogue);
    if (is_current(origin->spare_catalogue, tree))
        return hold(origin->spare_catalogue);
    drop(origin->spare_catalogue);
    origin->spare_catalogue = NULL;
    Catalogue *catalogue = build_catalogue(tree, error);
    if (tree != origin)
        origin->spare_catalogue = hold(catalogue);
    return catalogue;
}

const Catalogue *tree_catalogue(Tree *tree, Error *error)
{
    if (is_current(tree->catalogue, tree))
        return tree->catalogue;
    drop(tree->catalogue);
    tree->catalogue = NULL;
    tree->catalogue = find_or_build(tree, error);
    return tree->catalogue;
}

const Creature *tree_creature(Tree *tree, const Key *key, Error *error)
{
    const Catalogue *catalogue = tree_catalogue(tree, error);
    if (!catalogue)
        return NULL;
    const Creature *creature = map_get(catalogue->by_id, key_of(key->subject));
    return creature ? creature : FAIL_NULL(error, ENOENT, "the creature %s has gone", key->subject);
}

const Users *users_of(const Tree *tree, const CreatureFile *file)
{
    return map_get(tree->catalogue->users, key_of(file->name));
}

bool creature_has_file(Tree *tree, const CreatureFile *file)
{
    return file->role != FILE_USED && store_version(tree->store, file->name);
}

Answer find_owner(Tree *tree, Name file, const Creature **owner, Error *error)
{
    const Catalogue *catalogue = tree_catalogue(tree, error);
    if (!catalogue)
        return UNREADABLE;
    const Users *users = map_get(catalogue->users, key_of(file));
    *owner = users ? users->first : NULL;
    return users ? FOUND : ABSENT;
}
