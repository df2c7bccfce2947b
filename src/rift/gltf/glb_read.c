#include "glb_read.h"

#include "creaturefs/base/limits.h"
#include "creaturefs/base/reader.h"

/* Parsed JSON takes many times the room of its text. */
#define LONGEST_JSON (8 * MEBIBYTE)

static const struct {
    json_int_t code;
    size_t size;
    bool is_signed;
} number_types[] = {
    {5120, 1, true}, {5121, 1, false}, {5122, 2, true}, {GLB_U16, 2, false}, {GLB_FLOAT, 4, true}};

Proof glb_prove(Bytes bytes)
{
    size_t known = MIN(bytes.size, strlen(GLB_SIGNATURE));
    if (known && memcmp(bytes.data, GLB_SIGNATURE, known) != 0)
        return PROOF_WHOLE; /* More bytes would not mend it, so it may be judged now. */
    Reader reader = reader_at(bytes, GLB_SIZE_AT);
    size_t size = reader_u32(&reader);
    return reader.failed || bytes.size < size ? PROOF_CUT_SHORT : PROOF_WHOLE;
}

static bool read_header(Reader *reader, Error *error)
{
    if (!bytes_begin_with(reader_bytes(reader, 4), GLB_SIGNATURE))
        return FAIL(error, EDAMAGED,
                    "offset 0: it does not begin with \"glTF\"; export it as glTF Binary (.glb)");
    uint32_t version = reader_u32(reader), size = reader_u32(reader);
    if (!reader_check(reader, "the header", error))
        return false;
    if (version != GLB_VERSION)
        return FAIL(error, ENOTSUP, "offset 4: it is glTF %u, not %d", version, GLB_VERSION);
    return size == reader->size || FAIL(error, EDAMAGED, "offset %d: it has %zu bytes, but says %u",
                                        GLB_SIZE_AT, reader->size, size);
}

/* Empty if the next chunk is of another kind. */
static Bytes read_chunk(Reader *reader, const char *tag)
{
    size_t size = reader_u32(reader);
    bool is_wanted = bytes_begin_with(reader_bytes(reader, 4), tag);
    Bytes content = reader_bytes(reader, size);
    return (Bytes){content.data, is_wanted ? content.size : 0};
}

static void destroy(void *file)
{
    json_decref(((GlbFile *)file)->document);
}

GlbFile *glb_read(Bytes bytes, Error *error)
{
    Reader reader = reader_at(bytes, 0);
    if (!read_header(&reader, error))
        return NULL;
    SCOPED GlbFile *file = NEW(GlbFile);
    object_on_destroy(file, destroy);
    Bytes text = read_chunk(&reader, "JSON");
    if (reader_left(&reader))
        file->buffer = read_chunk(&reader, "BIN");
    if (!reader_check(&reader, "a chunk", error))
        return NULL;
    if (text.size > LONGEST_JSON)
        return FAIL_NULL(error, EFBIG, "its JSON is over the limit of 8 MiB");
    json_error_t fault;
    file->document = json_loadb((const char *)text.data, text.size, 0, &fault);
    if (!file->document)
        return FAIL_NULL(error, EDAMAGED, "byte %d of its JSON: %s", fault.position, fault.text);
    return hold(file);
}

bool json_index(const json_t *value, size_t limit, size_t *index)
{
    json_int_t number = json_integer_value(value);
    *index = (size_t)number;
    return json_is_integer(value) && number >= 0 && (uint64_t)number < limit;
}

json_t *glb_item(const GlbFile *file, const char *array, const json_t *index, Error *error)
{
    json_t *items = json_object_get(file->document, array);
    size_t at;
    if (!json_index(index, json_array_size(items), &at))
        return FAIL_NULL(error, EDAMAGED, "it refers to none of the %zu %s", json_array_size(items),
                         array);
    return json_array_get(items, at);
}

/* An offset, a length or a count. One that is left out is 0. */
static bool read_size(const json_t *object, const char *key, size_t *size, Error *error)
{
    const json_t *value = json_object_get(object, key);
    return json_index(value, UINT32_MAX, size) || !value ||
           FAIL(error, EDAMAGED, "its \"%s\" is no possible size", key);
}

static bool read_view(const GlbFile *file, const json_t *index, Bytes *bytes, size_t *stride,
                      Error *error)
{
    const json_t *view = glb_item(file, "bufferViews", index, error);
    if (!view)
        return false;
    const json_t *number = json_object_get(view, "buffer");
    const json_t *buffer = glb_item(file, "buffers", number, error);
    size_t offset, size;
    if (!buffer || !read_size(view, "byteOffset", &offset, error) ||
        !read_size(view, "byteLength", &size, error) ||
        !read_size(view, "byteStride", stride, error))
        return false;
    if (json_integer_value(number) || json_object_get(buffer, "uri"))
        return FAIL(error, ENOTSUP, "its data lies behind a URI, and no URI is followed");
    Reader reader = reader_at(file->buffer, offset);
    *bytes = reader_bytes(&reader, size);
    return reader_check(&reader, "its view of the buffer", error);
}

static bool read_layout(const json_t *item, size_t width, GlbAccessor *accessor, Error *error)
{
    json_int_t code = json_integer_value(json_object_get(item, "componentType"));
    for (size_t i = 0; i < COUNT_OF(number_types); i++) {
        if (number_types[i].code == code) {
            accessor->number_size = number_types[i].size;
            accessor->is_signed = number_types[i].is_signed;
        }
    }
    const char *shape = json_string_value(json_object_get(item, "type"));
    bool is_fraction = code == GLB_FLOAT || json_is_true(json_object_get(item, "normalized"));
    if (!accessor->number_size || !is_fraction || !shape || strcmp(shape, glb_shape(width)) != 0)
        return FAIL(error, EDAMAGED, "it is no %s of fractions", glb_shape(width));
    if (json_object_get(item, "sparse"))
        return FAIL(error, ENOTSUP, "it is sparse, which is not read");
    return read_size(item, "count", &accessor->count, error);
}

static bool read_accessor(const GlbFile *file, const json_t *item, size_t width,
                          GlbAccessor *accessor, Error *error)
{
    Bytes view;
    size_t offset;
    if (!read_layout(item, width, accessor, error) ||
        !read_size(item, "byteOffset", &offset, error) ||
        !read_view(file, json_object_get(item, "bufferView"), &view, &accessor->stride, error))
        return false;
    size_t size = width * accessor->number_size;
    accessor->stride = accessor->stride ? accessor->stride : size;
    Reader reader = reader_at(view, offset);
    accessor->data = reader_take(&reader, size);
    if (!accessor->count || accessor->stride < size ||
        !reader_holds(&reader, accessor->count - 1, accessor->stride))
        return FAIL(error, EDAMAGED, "its view of %zu bytes does not hold its %zu elements",
                    view.size, accessor->count);
    return true;
}

bool glb_accessor(const GlbFile *file, const json_t *index, size_t width, GlbAccessor *accessor,
                  Error *error)
{
    *accessor = (GlbAccessor){0};
    const json_t *item = glb_item(file, "accessors", index, error);
    return item && (read_accessor(file, item, width, accessor, error) ||
                    FAIL_IN(error, "accessor %lld", (long long)json_integer_value(index)));
}

float glb_number(const GlbAccessor *accessor, size_t element, size_t place)
{
    size_t size = accessor->number_size;
    Reader reader =
        reader_at((Bytes){accessor->data + element * accessor->stride + place * size, size}, 0);
    if (size == sizeof(float))
        return reader_f32(&reader);
    int value = (int)reader_number(&reader, size), values = 1 << (8 * size);
    int most = (accessor->is_signed ? values / 2 : values) - 1;
    return (float)MAX(value > most ? value - values : value, -most) / (float)most;
}
