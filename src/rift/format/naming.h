/* How RIFT names its files: hashes, stems and weapon sets.
 *
 * An install knows a file only by the hash of its name. That hash can be run backwards, so even
 * when a stem is not known, its state after the stem is. HASH-1A2B3C4D stands for such a stem, and
 * HASH-1A2B3C4D_DUAL.KFB has the hash of the real name. */
#pragma once

#include "creaturefs/base/name.h"

#define UNARMED "unarmed" /* the set of the KFB that has no suffix */

/* In upper case. Ends with NULL. */
extern const char *const known_sets[];
/* What follows a stem in the name of its model, best first. Ends with NULL. */
extern const char *const model_endings[];

uint32_t rift_hash(const char *name);
/* The hash of a name with `more` added, from the hash of the name. */
uint32_t rift_hash_on(uint32_t hash, Bytes more);
/* The stand-in for the stem of a name that has this hash and ends so. */
Name stand_in_stem(uint32_t hash, const char *ending);
bool has_stand_in_stem(const char *name);

/* A path from game data without its folders, and also without its extension. */
Bytes base_of_path(Bytes path);
Bytes stem_of_path(Bytes path);
/* The resource with that stem and an ending such as ".NIF". NULL if the stem is empty. */
Name resource_of_path(Bytes path, const char *ending);
/* A model, a KFM or a file of clips: what shows that a folder is this game's. */
bool is_creature_file(const char *name);
bool is_loose_clip(const char *name);
bool is_dds(const char *name);
bool is_rift_resource(const char *name);
bool ends_with(const char *text, const char *ending);

/* The length of the stem in `<stem>_<set>`, or 0 if `name` does not end so. */
size_t stem_length_before(const char *name, const char *set);
/* An action's name: a sequence's label less its stem and set. It may be empty. */
Name action_name(Bytes label, const char *stem, const char *set);
