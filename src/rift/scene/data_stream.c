#include "data_stream.h"

#include <math.h>

#define MOST_COMPONENTS 64
#define CODE_BGRA 0x3C
#define CODES_PER_TYPE 4 /* one for each width */

typedef enum { NUMBER_SIGNED, NUMBER_UNSIGNED, NUMBER_HALF, NUMBER_FLOAT } NumberKind;

typedef struct {
    size_t size;
    NumberKind kind;
    float unit; /* what stands for 1 */
} NumberType;

/* In the order of the format codes. */
static const NumberType number_types[] = {
    {1, NUMBER_SIGNED, 1},     {1, NUMBER_UNSIGNED, 1},     {1, NUMBER_SIGNED, 127},
    {1, NUMBER_UNSIGNED, 255}, {2, NUMBER_SIGNED, 1},       {2, NUMBER_UNSIGNED, 1},
    {2, NUMBER_SIGNED, 32767}, {2, NUMBER_UNSIGNED, 65535}, {4, NUMBER_SIGNED, 1},
    {4, NUMBER_UNSIGNED, 1},   {4, NUMBER_SIGNED, 0x1p31F}, {4, NUMBER_UNSIGNED, 0x1p32F},
    {2, NUMBER_HALF, 1},       {4, NUMBER_FLOAT, 1},
};

static size_t width_of(uint32_t format)
{
    return format >> 16 & 0xFF;
}

static size_t size_of(uint32_t format)
{
    return width_of(format) * (format >> 8 & 0xFF);
}

static const NumberType *type_of(uint32_t format)
{
    size_t code = format & 0xFF, row = code == CODE_BGRA ? 3 : (code - 1) / CODES_PER_TYPE;
    bool fits = row < COUNT_OF(number_types) && size_of(format) &&
                size_of(format) == width_of(format) * number_types[row].size;
    return fits && (code != CODE_BGRA || width_of(format) == 4) ? &number_types[row] : NULL;
}

bool stream_read(const Nif *nif, int32_t block, NifStream *stream, Error *error)
{
    if (!nif_check_type(nif, block, "NiDataStream", error))
        return false;
    Reader reader = nif_open(nif, block);
    size_t size = reader_u32(&reader);
    reader_u32(&reader); /* how it is cloned */
    stream->regions = nif_list(&reader, 8);
    stream->formats = nif_list(&reader, 4);
    stream->data = reader_bytes(&reader, size);
    if (!nif_check(nif, block, &reader, error))
        return false;
    if (reader_left(&stream->formats) / 4 > MOST_COMPONENTS) {
        error_set(error, EFBIG, "its components are over the limit of %d", MOST_COMPONENTS);
        return nif_blame(nif, block, error);
    }
    stream->stride = 0;
    for (Reader formats = stream->formats; reader_left(&formats);)
        stream->stride += size_of(reader_u32(&formats));
    return true;
}

bool stream_column(const NifStream *stream, size_t region, size_t component, NifColumn *column,
                   Error *error)
{
    Reader regions = stream->regions, formats = stream->formats;
    reader_take(&regions, 8 * region);
    uint64_t first = reader_u32(&regions), count = reader_u32(&regions);
    size_t offset = 0;
    for (size_t i = 0; i < component && !formats.failed; i++)
        offset += size_of(reader_u32(&formats));
    uint32_t format = reader_u32(&formats);
    if (regions.failed || formats.failed || (first + count) * stream->stride > stream->data.size)
        return FAIL(error, EDAMAGED, "a stream does not hold component %zu of region %zu",
                    component, region);
    *column = (NifColumn){0};
    if (type_of(format))
        *column = (NifColumn){stream->data.data + first * stream->stride + (count ? offset : 0),
                              (size_t)count, stream->stride, format};
    return true;
}

size_t column_width(const NifColumn *column)
{
    return width_of(column->format);
}

static uint32_t bits_at(const NifColumn *column, const NumberType *type, size_t element,
                        size_t place)
{
    if ((column->format & 0xFF) == CODE_BGRA && place < 3)
        place = 2 - place;
    Bytes bytes = {column->data + element * column->stride, size_of(column->format)};
    Reader reader = reader_at(bytes, place * type->size);
    return (uint32_t)reader_number(&reader, type->size);
}

static float from_half(uint32_t bits)
{
    int exponent = (int)(bits >> 10 & 0x1F);
    float fraction = (float)(bits & 0x3FF);
    float size = exponent == 0x1F ? INFINITY
                 : exponent       ? ldexpf(1024 + fraction, exponent - 25)
                                  : ldexpf(fraction, -24);
    return bits & 0x8000 ? -size : size;
}

float column_number(const NifColumn *column, size_t element, size_t place)
{
    const NumberType *type = type_of(column->format);
    uint32_t bits = bits_at(column, type, element, place);
    int64_t sign_bit = (int64_t)1 << (8 * type->size - 1);
    float value;
    switch (type->kind) {
    case NUMBER_SIGNED:
        return (float)((bits ^ sign_bit) - sign_bit) / type->unit;
    case NUMBER_UNSIGNED:
        return (float)bits / type->unit;
    case NUMBER_HALF:
        return from_half(bits);
    case NUMBER_FLOAT:
        break;
    }
    memcpy(&value, &bits, sizeof value);
    return value;
}

uint32_t column_index(const NifColumn *column, size_t element, size_t place)
{
    const NumberType *type = type_of(column->format);
    if (type->kind == NUMBER_SIGNED || type->kind == NUMBER_UNSIGNED)
        return bits_at(column, type, element, place);
    float value = column_number(column, element, place);
    return value >= 0 && value < 0x1p32F ? (uint32_t)value : UINT32_MAX;
}
