/* Reading binary glTF from any program. Nothing outside the file is ever opened. */
#pragma once

#include "creaturefs/base/ini.h"
#include "glb.h"

/* An object, which borrows the bytes that it was read from. */
typedef struct {
    json_t *document;
    Bytes buffer;
} GlbFile;

/* An array that lies wholly within the file's buffer. */
typedef struct {
    const uint8_t *data;
    size_t count, stride;
    size_t number_size; /* 4 for a float; less for a whole number that stands for a fraction */
    bool is_signed;
} GlbAccessor;

Proof glb_prove(Bytes bytes);
GlbFile *glb_read(Bytes bytes, Error *error);

/* False unless `value` is a whole number from 0 to below `limit`. */
bool json_index(const json_t *value, size_t limit, size_t *index);
/* The item that `index` names in one of the document's arrays. Borrowed. */
json_t *glb_item(const GlbFile *file, const char *array, const json_t *index, Error *error);
/* The accessor must have this width, and at least one element. */
bool glb_accessor(const GlbFile *file, const json_t *index, size_t width, GlbAccessor *accessor,
                  Error *error);
float glb_number(const GlbAccessor *accessor, size_t element, size_t place);
