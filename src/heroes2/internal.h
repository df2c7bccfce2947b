/* What the files at the top of Heroes II share. */
#pragma once

#include "heroes2/creature/creatures.h"

/* agg_source.c */
extern const SourceKind agg_source;
bool agg_file_is_sound(const char *path);

/* types.c */
extern const ResourceType heroes2_types[];
bool heroes2_is_creatures_file(Name name);

/* sources.c */
Claim heroes2_claim(const char *path);
bool heroes2_add_layers(Store *store, const char *path, Error *error);
bool heroes2_is_resource(Name name);
