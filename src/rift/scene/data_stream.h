/* NiDataStream: the arrays that a mesh is made of, one to a block or several interleaved. */
#pragma once

#include "rift/format/nif.h"

/* An array within a block, whose elements have up to four numbers. It is absent if `data` is NULL.
 */
typedef struct {
    const uint8_t *data;
    size_t count, stride;
    uint32_t format;
} NifColumn;

typedef struct {
    Reader regions, formats;
    Bytes data;
    size_t stride;
} NifStream;

bool stream_read(const Nif *nif, int32_t block, NifStream *stream, Error *error);
/* One component of one region. It is absent if its numbers are packed in a way that we do not know.
 */
bool stream_column(const NifStream *stream, size_t region, size_t component, NifColumn *column,
                   Error *error);

size_t column_width(const NifColumn *column);
/* Both give 0 past the width. An index is never scaled, even if the format says so. */
float column_number(const NifColumn *column, size_t element, size_t place);
uint32_t column_index(const NifColumn *column, size_t element, size_t place);
