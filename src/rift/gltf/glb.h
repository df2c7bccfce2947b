/* Binary glTF as a container: a JSON document, and one buffer that its accessors point into. */
#pragma once

#include "creaturefs/base/blob.h"

#include <jansson.h>

#define GLB_SIGNATURE "glTF"
#define GLB_VERSION 2
#define GLB_SIZE_AT 8

typedef enum { GLB_U16 = 5123, GLB_U32 = 5125, GLB_FLOAT = 5126 } GlbNumber;

typedef enum { GLB_OTHER = 0, GLB_VERTICES = 34962, GLB_INDICES = 34963 } GlbUse;

/* An array in memory, to be copied into the buffer. */
typedef struct {
    const void *first;
    size_t count;
    size_t stride; /* in bytes; 0 if the elements are packed */
    size_t width;  /* 1 to 4, or 16 for a matrix */
    GlbNumber number;
    GlbUse use;
    bool with_bounds; /* of floats */
} GlbArray;

/* An object. */
typedef struct {
    json_t *document;
    Blob *buffer;
} Glb;

/* What glTF calls the translation, rotation and scale of a node, and their numbers. */
typedef struct {
    const char *path;
    size_t width;
} GltfPart;

extern const GltfPart gltf_parts[3];

/* An accessor's type, for one of the widths of a GlbArray. */
const char *glb_shape(size_t width);

Glb *glb_new(void);
/* Appends to the array under `key`, which is made if need be, and returns the index. Takes over
 * `item`. glTF forbids empty arrays, so none is made before it has something to hold. */
json_int_t json_push(json_t *object, const char *key, json_t *item);
/* Returns the new buffer view's index. */
json_int_t glb_add_bytes(Glb *glb, Bytes bytes);
/* Returns the new accessor's index. */
json_int_t glb_add_array(Glb *glb, GlbArray array);
Blob *glb_finish(Glb *glb);

json_t *json_of_floats(const float *values, size_t count);
/* Text from a file. If it is not UTF-8 it is read as Latin-1. */
json_t *json_of_text(Bytes text);
