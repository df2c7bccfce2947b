/* A game's creatures. From this the shared code makes the root, and in each creature's folder
 * creature.ini, folder.png, .directory and _sprites. */
#pragma once

#include "creaturefs/tree/node.h"

typedef enum {
    FILE_SPRITE, /* its own pictures: named in creature.ini and linked from its _sprites */
    FILE_DATA,   /* named in creature.ini */
    FILE_USED,   /* only affects what it shows: a palette, equipment */
} FileRole;

typedef struct {
    Name name;
    FileRole role;
} CreatureFile;

/* An object, which owns or has adopted its `detail`. */
typedef struct {
    Name id, folder;
    /* Lines for creature.ini, through ini_put. With `files` they must cover all that its tree
     * depends on, since a creature for which neither has changed is taken to be unchanged. */
    Blob *facts;
    CreatureFile *files;
    size_t file_count;
    Map *own_files; /* the names of those that are not FILE_USED */
    /* Set where finding all its files would be slow. It is then never taken to be unchanged. */
    bool uses_other_files;
    void *detail;
} Creature;

/* An object, which owns or has adopted its `detail`. It is built anew after every change, and
 * serves every view of one generation, so it points at no Tree or Store. */
typedef struct {
    Creature **creatures;
    size_t count;
    void *detail;
    Map *by_id, *by_folder, *users;
    Map *last_numbers;   /* the last that was put behind a taken name */
    uint64_t generation; /* of the store that it was built from */
} Catalogue;

/* Both names come from name_for_tree. One that is taken gets a suffix. Borrowed. */
Creature *catalogue_add(Catalogue *catalogue, Name id, Name folder);
/* The file need not exist. One that the creature has already is passed over, unless FILE_USED. */
void creature_add_file(Creature *creature, Name name, FileRole role);

/* These two are borrowed until the next change. */

/* NULL only if something cannot be read just now. */
const Catalogue *tree_catalogue(Tree *tree, Error *error);
/* The creature that `key->subject` names; NULL, with an error, if it has gone. */
const Creature *tree_creature(Tree *tree, const Key *key, Error *error);

/* A creature's folder. With a `variant` in the key, the game's `list` sees it too. */
Node creature_folder(Key key);
/* A link to that folder, for the root. */
Node creature_link_to(const Creature *creature);
