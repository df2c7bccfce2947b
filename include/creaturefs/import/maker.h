/* How a game makes creatures and reads its own source formats, for `import` and `clone`.
 *
 * Each hook gets the tree of the working copies and writes through its Save, so a failure takes
 * back all that it wrote. The import puts the path in front of an error. */
#pragma once

#include "creaturefs/import/recipe.h"
#include "creaturefs/tree/save.h"

/* An animation that a creature can be given. */
typedef struct {
    Name action, orientation;
    size_t most_steps; /* 0 for no limit */
    bool is_mirror;    /* the game draws it from the opposite side's frames */
} Place;

/* An object. An action's orientations are in the order of a sheet's rows. */
typedef struct {
    Place *places;
    size_t count;
} Places;

/* A file or folder in a form of the game's own. */
typedef struct {
    const char *pattern; /* for its name, as in "*.icn.cadres"; case is ignored */
    bool is_folder;
    const char *marker; /* a file that such a folder must have, or NULL */
    /* `creature` is the one in whose folder it lies, else NULL. For a file, the Save has its
     * content. If the game has all this already, nothing may be written. */
    bool (*read)(Tree *tree, const Creature *creature, const Item *item, Save *save, Error *error);
} SourceFormat;

/* Whatever a game has no use for is NULL. */
typedef struct Maker {
    /* Judges the recipe's id, scheme, slots and like, and APPENDs each place of the creature. The
     * import then refuses the animations that have no place or are too long, and passes over those
     * of a mirror with a note. The next two get only what is left. */
    bool (*list_places)(Tree *tree, const Recipe *recipe, Places *places, Error *error);
    /* Makes a creature that plays, and that the catalogue has under the recipe's id afterwards. A
     * clone is a recipe with `like` and no animations. The folder's other files, such as its INIs
     * and sounds, are saved afterwards as the mount would save them. */
    bool (*create)(Tree *tree, Recipe *recipe, Save *save, Error *error);
    /* Gives the recipe's animations to a creature that exists. Given the same ones a second time,
     * it writes nothing. */
    bool (*extend)(Tree *tree, Recipe *recipe, Save *save, Error *error);

    /* Both end with a NULL pattern. The first are found at the top and in _files. The second are
     * files of a creature's folder that the tree lacks, as when a game is rebuilt from an export.
     */
    const SourceFormat *formats, *creature_formats;

    /* A last SOURCE that does not exist is made: as this archive if it has the extension. */
    const char *archive_extension;
    Blob *(*empty_archive)(void);
    /* Pictures do not tell all of a creature, such as its parts or each file's palette. So an
     * export that was given a new id is cloned first, and its pictures are edits of the clone. */
    bool clones_copied_exports;
} Maker;
