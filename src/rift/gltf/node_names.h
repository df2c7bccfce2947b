/* Names for a glTF's nodes that Blender hands back as they are: different, short and not empty. */
#pragma once

#include "glb.h"

#include "creaturefs/base/map.h"

/* Notes a name that its first owner is to keep, so that no other node is given it. */
void node_name_reserve(Map *names, Bytes name);
/* The name itself if it will do, else its start and "#" and a number. `number` is the node's. */
json_t *node_name_take(Map *names, Bytes name, size_t number);
