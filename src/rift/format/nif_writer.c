#include "creaturefs/rift/nif_writer.h"

#include "creaturefs/base/deflate.h"
#include "creaturefs/base/name.h"
#include "nif.h"

typedef struct {
    Name *items;
    size_t count;
} NameTable;

typedef struct {
    size_t type;
    Blob *body;
} PendingBlock;

struct NifWriter {
    NameTable types, strings;
    PendingBlock *blocks;
    size_t block_count;
    Blob *roots;
};

NifWriter *nif_writer_new(void)
{
    NifWriter *writer = NEW(NifWriter);
    writer->roots = object_adopt(writer, blob_new());
    return writer;
}

static size_t index_in(NifWriter *writer, NameTable *table, const char *text)
{
    Name name = name_of(text);
    for (size_t i = 0; i < table->count; i++)
        if (table->items[i] == name)
            return i;
    APPEND(writer, table->items, table->count) = name;
    return table->count - 1;
}

int nif_writer_add(NifWriter *writer, const char *type, Blob **body)
{
    *body = object_adopt(writer, blob_new());
    PendingBlock block = {index_in(writer, &writer->types, type), *body};
    APPEND(writer, writer->blocks, writer->block_count) = block;
    return (int)writer->block_count - 1;
}

void nif_writer_string(NifWriter *writer, Blob *body, const char *text)
{
    nif_put_i32(body, text ? (int32_t)index_in(writer, &writer->strings, text) : NIF_NONE);
}

void nif_writer_add_root(NifWriter *writer, int block)
{
    nif_put_i32(writer->roots, block);
}

void nif_put_sized(Blob *out, Bytes bytes)
{
    blob_u32(out, bytes.size);
    blob_append(out, bytes.data, bytes.size);
}

void nif_put_i32(Blob *out, int32_t value)
{
    blob_u32(out, (uint32_t)value);
}

static void put_names(Blob *out, const NameTable *table)
{
    for (size_t i = 0; i < table->count; i++)
        nif_put_sized(out, bytes_of_text(table->items[i]));
}

Blob *nif_writer_finish(const NifWriter *writer)
{
    Blob *out = blob_new();
    blob_printf(out, "Gamebryo File Format, Version 20.6.0.0\n");
    blob_u32(out, NIF_VERSION(20, 6, 0, 0));
    blob_u8(out, 1);  /* little-endian */
    blob_u32(out, 0); /* user version */
    blob_u32(out, writer->block_count);
    blob_u16(out, writer->types.count);
    put_names(out, &writer->types);
    for (size_t i = 0; i < writer->block_count; i++)
        blob_u16(out, writer->blocks[i].type);
    for (size_t i = 0; i < writer->block_count; i++)
        blob_u32(out, writer->blocks[i].body->size);
    size_t longest = 0;
    for (size_t i = 0; i < writer->strings.count; i++)
        longest = MAX(longest, strlen(writer->strings.items[i]));
    blob_u32(out, writer->strings.count);
    blob_u32(out, longest);
    put_names(out, &writer->strings);
    blob_u32(out, 0); /* groups */
    for (size_t i = 0; i < writer->block_count; i++)
        blob_append(out, writer->blocks[i].body->data, writer->blocks[i].body->size);
    blob_u32(out, writer->roots->size / 4);
    blob_append(out, writer->roots->data, writer->roots->size);
    return out;
}

static Blob *add_extra_data(NifWriter *writer, const char *type)
{
    Blob *body;
    nif_writer_add_root(writer, nif_writer_add(writer, type, &body));
    nif_writer_string(writer, body, NULL);
    return body;
}

void kfb_writer_add(NifWriter *writer, int32_t id, Bytes clip, Bytes triggers, int level)
{
    SCOPED Blob *packed = blob_new();
    deflate_append(packed, clip, level);
    nif_put_i32(add_extra_data(writer, "NiIntegerExtraData"), id);
    blob_u32(add_extra_data(writer, "NiIntegerExtraData"), clip.size);
    nif_put_sized(add_extra_data(writer, "NiBinaryExtraData"), bytes_of(packed));
    nif_put_sized(add_extra_data(writer, "NiBinaryExtraData"), triggers);
}
