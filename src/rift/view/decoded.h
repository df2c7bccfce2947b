/* The store's resources, decoded, through the cache. Errors name their file. */
#pragma once

#include "creaturefs/tree/tree.h"
#include "rift/format/kfb.h"
#include "rift/format/kfm.h"
#include "rift/scene/clip.h"
#include "rift/scene/model.h"

#define PART_SEPARATOR '+'
#define MODEL_SEPARATOR '@'

typedef struct {
    Name file;  /* NULL for none */
    Name parts; /* NULL, or the stems of the files to graft on, as in "HELM+BOOTS" */
} ModelName;

/* A KFM only gives names, so all goes on without it. `name` may be NULL, and damage is logged here.
 * After NULL the caller goes on, unless is_unreadable(error). */
Kfm *kfm_if_sound(Tree *tree, Name name, Error *error);
Kfb *decoded_kfb(Tree *tree, Name name, Error *error);
/* The same where `index` was one of its groups when it was last read. */
Kfb *kfb_with_group(Tree *tree, Name name, size_t index, Error *error);
/* `file` is a KFB and `index` one of its groups, or a .kf and one of its sequences. */
Blob *decoded_payload(Tree *tree, Name file, size_t index, Error *error);
Clip *decoded_clip(Tree *tree, Name file, size_t index, Error *error);
/* With no textures: see textures.h. */
RiftModel *decoded_model(Tree *tree, ModelName name, Error *error);
/* Changes whenever that model may have. 0 if one of its files is missing. */
uint64_t model_version(Tree *tree, ModelName name);

/* Logs why something is left out of the tree: as damage, unless it is sound but of a kind that we
 * do not read. What cannot be read just now may not be left out: for that it logs nothing, and
 * returns false. */
bool leave_out(const Error *error);
