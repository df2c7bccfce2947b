/* A creature's folder as its name and its creature.ini describe it. */
#pragma once

#include "creaturefs/base/name.h"
#include "creaturefs/import/item.h"
#include "creaturefs/tree/catalogue.h"

#define DESCRIPTION_FILE "creature.ini"

/* Where the ground point lies in a picture, from its top left corner. */
typedef struct {
    bool is_given;
    int x, y;
} Ground;

/* An object. What is not given is NULL or 0. */
typedef struct {
    const Item *folder; /* NULL for a clone */
    const char *title;  /* what messages call it */
    Name name, id, game, scheme, like;
    Name *slots;
    size_t slot_count;
    Name *files; /* those of the creature that it was exported from */
    size_t file_count;
    Ground ground;
} Description;

/* The folder need not have a creature.ini. */
Description *description_read(const Item *folder, Error *error);
/* If the folder is an export of one of these creatures, and has no like=, makes it like that one,
 * with none of that one's slots. */
bool description_follow_original(Description *description, const Catalogue *catalogue);
/* A creature's id as the user typed it, in lower case and safe. */
Name id_from(const char *text);
