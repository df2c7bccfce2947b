/* The store's resources, decoded, through the cache. Errors name their file. */
#pragma once

#include "creaturefs/tree/tree.h"
#include "rift/format/kfb.h"
#include "rift/format/kfm.h"
#include "rift/scene/clip.h"
#include "rift/scene/model.h"

#define PART_SEPARATOR '+'

/* A KFM only gives names, so all goes on without it. `name` may be NULL, and damage is logged here.
 * After NULL the caller goes on, unless is_unreadable(error). */
Kfm *kfm_if_sound(Tree *tree, Name name, Error *error);
Kfb *decoded_kfb(Tree *tree, Name name, Error *error);
Blob *decoded_payload(Tree *tree, Name kfb, size_t group, Error *error);
Clip *decoded_clip(Tree *tree, Name kfb, size_t group, Error *error);
/* `parts` is NULL, or the stems of the files to graft on, as in "HELM+BOOTS". */
RiftModel *decoded_model(Tree *tree, Name name, Name parts, Error *error);
/* Changes whenever that model may have. 0 if one of its files is missing. */
uint64_t model_version(Tree *tree, Name name, Name parts);

/* Logs why something is left out of the tree: as damage, unless it is sound but of a kind that we
 * do not read. What cannot be read just now may not be left out: for that it logs nothing, and
 * returns false. */
bool leave_out(const Error *error);
