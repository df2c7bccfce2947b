#include "glb.h"

#include <math.h>
#include <string.h>

#define HEADER_SIZE 12
#define ALIGNMENT 4
#define FLOAT_DIGITS 9

const GltfPart gltf_parts[] = {{"translation", 3}, {"rotation", 4}, {"scale", 3}};

const char *glb_shape(size_t width)
{
    static const char *const shapes[] = {
        [1] = "SCALAR", [2] = "VEC2", [3] = "VEC3", [4] = "VEC4", [16] = "MAT4"};
    return shapes[width];
}

static void destroy(void *object)
{
    json_decref(((Glb *)object)->document);
}

Glb *glb_new(void)
{
    Glb *glb = NEW(Glb);
    glb->document = json_pack("{s{ssss}}", "asset", "version", "2.0", "generator", "creaturefs");
    glb->buffer = object_adopt(glb, blob_new());
    object_on_destroy(glb, destroy);
    return glb;
}

json_int_t json_push(json_t *object, const char *key, json_t *item)
{
    if (!json_object_get(object, key))
        json_object_set_new(object, key, json_array());
    json_t *array = json_object_get(object, key);
    json_array_append_new(array, item);
    return (json_int_t)json_array_size(array) - 1;
}

json_t *json_of_floats(const float *values, size_t count)
{
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(array, json_real(values[i]));
    return array;
}

json_t *json_of_text(Bytes text)
{
    SCOPED Blob *copy = blob_copy(text);
    json_t *string = json_string(blob_text(copy));
    if (string)
        return string;
    SCOPED Blob *wide = blob_new();
    for (size_t i = 0; i < text.size; i++) {
        if (text.data[i] >= 0x80)
            blob_u8(wide, 0xC0U | text.data[i] >> 6);
        blob_u8(wide, text.data[i] >= 0x80 ? text.data[i] & 0xBFU : text.data[i]);
    }
    return json_string(blob_text(wide));
}

static size_t number_size(const GlbArray *array)
{
    return array->number == GLB_U16 ? 2 : 4;
}

static const void *number_at(const GlbArray *array, size_t element, size_t place)
{
    size_t size = number_size(array), stride = array->stride ? array->stride : array->width * size;
    return (const uint8_t *)array->first + element * stride + place * size;
}

static void append_numbers(Blob *buffer, const GlbArray *array)
{
    size_t size = number_size(array);
    uint8_t *out = blob_extend(buffer, array->count * array->width * size);
    for (size_t element = 0; element < array->count; element++) {
        for (size_t place = 0; place < array->width; place++, out += size) {
            uint32_t bits;
            if (array->number == GLB_U16) {
                put_u16(out, *(const uint16_t *)number_at(array, element, place));
            } else {
                memcpy(&bits, number_at(array, element, place), sizeof bits);
                put_u32(out, bits);
            }
        }
    }
}

static void set_bounds(json_t *accessor, const GlbArray *array)
{
    for (size_t place = 0; place < array->width; place++) {
        float least = INFINITY, most = -INFINITY;
        for (size_t element = 0; element < array->count; element++) {
            float value = *(const float *)number_at(array, element, place);
            least = MIN(least, value);
            most = MAX(most, value);
        }
        json_push(accessor, "min", json_real(least));
        json_push(accessor, "max", json_real(most));
    }
}

/* A view of the buffer from `start` to its end, which is then padded for the next. */
static json_int_t add_view(Glb *glb, size_t start, GlbUse use)
{
    json_t *view = json_pack("{sisIsI}", "buffer", 0, "byteOffset", (json_int_t)start, "byteLength",
                             (json_int_t)(glb->buffer->size - start));
    if (use)
        json_object_set_new(view, "target", json_integer(use));
    while (glb->buffer->size % ALIGNMENT)
        blob_u8(glb->buffer, 0);
    return json_push(glb->document, "bufferViews", view);
}

json_int_t glb_add_bytes(Glb *glb, Bytes bytes)
{
    blob_append(glb->buffer, bytes.data, bytes.size);
    return add_view(glb, glb->buffer->size - bytes.size, GLB_OTHER);
}

json_int_t glb_add_array(Glb *glb, GlbArray array)
{
    size_t start = glb->buffer->size;
    append_numbers(glb->buffer, &array);
    json_t *accessor = json_pack("{sIsisIss}", "bufferView", add_view(glb, start, array.use),
                                 "componentType", (int)array.number, "count",
                                 (json_int_t)array.count, "type", glb_shape(array.width));
    if (array.with_bounds)
        set_bounds(accessor, &array);
    return json_push(glb->document, "accessors", accessor);
}

static int append_text(const char *text, size_t size, void *blob)
{
    blob_append(blob, text, size);
    return 0;
}

static void append_chunk(Blob *out, const char *tag, Blob *content, uint8_t padding)
{
    while (content->size % ALIGNMENT)
        blob_u8(content, padding);
    blob_u32(out, content->size);
    blob_append(out, tag, 4);
    blob_append(out, content->data, content->size);
}

Blob *glb_finish(Glb *glb)
{
    if (glb->buffer->size)
        json_push(glb->document, "buffers",
                  json_pack("{sI}", "byteLength", (json_int_t)glb->buffer->size));
    SCOPED Blob *text = blob_new();
    json_dump_callback(glb->document, append_text, text,
                       JSON_COMPACT | JSON_REAL_PRECISION(FLOAT_DIGITS));
    Blob *out = blob_copy(bytes_of_text(GLB_SIGNATURE));
    blob_u32(out, GLB_VERSION);
    blob_resize(out, HEADER_SIZE);
    append_chunk(out, "JSON", text, ' ');
    if (glb->buffer->size)
        append_chunk(out, "BIN", glb->buffer, 0);
    put_u32(out->data + GLB_SIZE_AT, out->size);
    return out;
}
