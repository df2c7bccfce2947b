/* From a saved sequence.glb to the clip that plays it. */
#pragma once

#include "rift/scene/rig.h"

/* An object. */
typedef struct {
    const Blob *clip;     /* a whole NIF; NULL if the motion is the same */
    const char **remarks; /* on what the file holds and the clip cannot */
    size_t remark_count;
} ClipImport;

/* `served` is what gltf_write makes of the rig, with this title. */
ClipImport *clip_import(const Rig *rig, Bytes served, Bytes saved, const char *title, Error *error);
