/* The commands that work on changes as the history has them. */
#pragma once

#include "creaturefs/store/store.h"

typedef enum { UNDO_LAST, UNDO_NUMBERED, UNDO_ALL, REDO } JourneyKind;

/* Which changes to take back or bring back. */
typedef struct {
    JourneyKind kind;
    long long number;
    const char *source; /* the resolved SOURCE that was named; NULL for the store's last */
    int terminal;       /* for a progress line, if it is above 0 */
} Journey;

/* Ends the burst first, and says what it did in `report`. Only UNDO_ALL may do a part: it logs each
 * resource that it could not put back, and fails. */
bool store_travel(Store *store, Journey journey, Blob *report, Error *error);
/* Lists the changes that stand, newest first. */
bool store_print_changes(Store *store, const char *source, Blob *report, Error *error);
/* Takes a resource out of the source that holds it, as a change of its own. If `source` is one of
 * several archives or folders, it must be that one. */
bool store_remove(Store *store, Name name, const char *source, Blob *report, Error *error);

/* False, once, after a save that had been acknowledged was set aside. */
bool store_take_trouble(Store *store, Error *error);

/* A store for store_travel alone. Its sources may be missing or damaged, and a mod's history may
 * lead into a game. */
Store *store_open_history(const StoreRules *rules, const StoreOptions *options, Error *error);
