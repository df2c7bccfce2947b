/* A history may have come with a stranger's mod. This says where its entries may lead: only to the
 * places that the running command may write. */
#pragma once

#include "fields.h"
#include "store/source/disk.h"

/* The level that holds a place, or NULL. */
const Level *level_of_place(const Disk *disk, const ResourcePlace *place);
/* Where a change to a resource in this level goes. */
ResourcePlace place_in_level(const Level *level, Name name);
/* NULL if the game has no such kind. */
const SourceKind *kind_of_place(const Disk *disk, const ResourcePlace *place);

bool trust_place(Disk *disk, const ResourcePlace *place, Error *error);
/* Whether the resource may be followed, if it is a symlink in `source`, which is the place's. */
bool trust_link(const Source *source, const ResourcePlace *place, Error *error);
/* Finishes or clears away the change that a crash interrupted in a history. */
bool trust_recover(Disk *disk, const char *history, Error *error);
