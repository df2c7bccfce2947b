/* A model and its clip as a glTF scene. */
#pragma once

#include "creaturefs/base/cache.h"
#include "rift/scene/rig.h"

/* Whether so long a clip on this model is small enough to be written. Cheap. */
bool gltf_check(const RiftModel *model, float seconds, Error *error);
/* `title` names the scene and the animation. The cache keeps the textures as PNGs. */
Blob *gltf_write(const Rig *rig, UpAxis up, const char *title, Cache *cache, Error *error);
