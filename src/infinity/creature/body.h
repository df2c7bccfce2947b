/* A creature: the files of one prefix, read by one scheme, and the layers that fit them. */
#pragma once

#include "palettes.h"
#include "slot.h"

#include "creaturefs/base/map.h"
#include "creaturefs/store/store.h"

/* An object: resources that exist, each once. */
typedef struct {
    Name *names;
    size_t count;
    Map *members;
} FileSet;

FileSet *file_set_new(void);
/* Passes over NULL, and names that the store does not have. Returns whether it has this one. */
bool file_set_add(FileSet *set, Store *store, Name name);
bool file_set_has(const FileSet *set, Name name);

/* The files of a body or a layer, and how their names are made. */
typedef struct {
    Name prefix, code;
    bool split;
    FileSet *files;
} Artwork;

/* A layer, with a folder of its own. */
typedef struct {
    Name folder;
    Depth depth;
    Artwork art;
    Name doll; /* its piece of the paper doll, or NULL */
} IeLayer;

/* An object. */
typedef struct {
    size_t place; /* in the roster */
    const Scheme *scheme;
    Artwork art;
    const Layout *layout;
    unsigned parts;
    Name named_files[MOST_MOVES]; /* where the slot names a move's file */
    Colouring colouring;
    const IeSlot **slots; /* from the lowest, whose settings count; one may have no number */
    size_t slot_count;
    FileSet *dolls;
    IeLayer *layers;
    size_t layer_count;
} Body;

/* Finds the files that a slot would have under a prefix. NULL if there are none. `names` are the
 * store's. */
Body *body_survey(Store *store, const Strings *names, const IeSlot *slot, Name prefix);
void body_add_slot(Body *body, const IeSlot *slot);
/* Whether there are files under its prefix that its scheme never has. */
bool body_looks_foreign(Store *store, const Body *body);
/* Fills `art->files` with what the body's moves call for. The caller owns the set. */
void body_gather(Store *store, const Body *body, Artwork *art);

/* The pattern of a move's file, or NULL. */
const char *move_pattern(const Move *move, const Artwork *art);
/* The BMP whose colours replace those of a move's files, or NULL. */
Name body_palette(Store *store, const Body *body, const Move *move);
/* The same for another slot than its lowest. */
Name slot_palette(Store *store, const IeSlot *slot, const Move *move);

/* The position in store_names of the first name that is not below `prefix`. */
size_t names_lower_bound(const Strings *names, const char *prefix);
bool begins_with(const char *text, const char *prefix);
/* The resource STEM + SUFFIX if the store has it, else NULL. */
Name existing_file(Store *store, const char *stem, const char *suffix);
