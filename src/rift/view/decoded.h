/* The store's resources, decoded, through the cache. Errors name their file. */
#pragma once

#include "creaturefs/tree/tree.h"
#include "rift/format/kfb.h"
#include "rift/format/kfm.h"
#include "rift/scene/clip.h"
#include "rift/scene/model.h"

#define PART_SEPARATOR '+'

/* A KFM only gives names, so all goes on without it: NULL if `name` is, or with the damage logged.
 */
Kfm *decoded_kfm(Tree *tree, Name name);
Kfb *decoded_kfb(Tree *tree, Name name, Error *error);
Blob *decoded_payload(Tree *tree, Name kfb, size_t group, Error *error);
Clip *decoded_clip(Tree *tree, Name kfb, size_t group, Error *error);
/* `parts` is NULL, or the stems of the files to graft on, as in "HELM+BOOTS". */
RiftModel *decoded_model(Tree *tree, Name name, Name parts, Error *error);
/* Changes whenever that model may have. 0 if one of its files is missing. */
uint64_t model_version(Tree *tree, Name name, Name parts);

/* Logs why something cannot be shown: as damage, unless it is sound but of a kind that we do not
 * read. */
void log_unread(const Error *error);
