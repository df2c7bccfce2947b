#include "creaturefs/rift/nif_writer.h"

#include "creaturefs/base/deflate.h"
#include "nif.h"

typedef struct {
    const Blob **items;
    size_t count;
} NameTable;

typedef struct {
    size_t type;
    Blob *body;
} PendingBlock;

struct NifWriter {
    uint32_t version;
    Blob *head;      /* all before the list of types */
    size_t count_at; /* where that has the count of blocks */
    NameTable types, strings;
    PendingBlock *blocks;
    size_t block_count;
    Blob *groups, *roots;
};

NifWriter *nif_writer_new(void)
{
    NifWriter *writer = NEW(NifWriter);
    writer->version = NIF_VERSION(20, 6, 0, 0);
    writer->head = object_adopt(writer, blob_new());
    blob_printf(writer->head, "Gamebryo File Format, Version 20.6.0.0\n");
    blob_u32(writer->head, writer->version);
    blob_u8(writer->head, 1);  /* little-endian */
    blob_u32(writer->head, 0); /* user version */
    writer->count_at = writer->head->size;
    blob_u32(writer->head, 0);
    writer->groups = object_adopt(writer, blob_new());
    blob_u32(writer->groups, 0);
    writer->roots = object_adopt(writer, blob_new());
    return writer;
}

static size_t add_name(NifWriter *writer, NameTable *table, Bytes text)
{
    APPEND(writer, table->items, table->count) = object_adopt(writer, blob_copy(text));
    return table->count - 1;
}

NifWriter *nif_writer_of(const Nif *nif)
{
    NifWriter *writer = NEW(NifWriter);
    writer->version = nif->version;
    writer->head = object_adopt(writer, blob_copy((Bytes){nif->bytes.data, nif->types_at}));
    writer->count_at = nif->count_at;
    writer->groups = object_adopt(writer, blob_copy(nif->groups));
    writer->roots = object_adopt(writer, blob_copy(nif->roots));
    for (size_t i = 0; i < nif->type_count; i++)
        add_name(writer, &writer->types, nif->types[i]);
    for (size_t i = 0; i < nif->string_count; i++)
        add_name(writer, &writer->strings, nif->strings[i]);
    for (const NifBlock *block = nif->blocks; block < nif->blocks + nif->block_count; block++) {
        Blob *body = blob_copy((Bytes){nif->bytes.data + block->offset, block->size});
        APPEND(writer, writer->blocks, writer->block_count) =
            (PendingBlock){block->type_index, object_adopt(writer, body)};
    }
    return writer;
}

static size_t index_in(NifWriter *writer, NameTable *table, Bytes text)
{
    for (size_t i = 0; i < table->count; i++)
        if (bytes_equal(bytes_of(table->items[i]), text))
            return i;
    return add_name(writer, table, text);
}

int nif_writer_add(NifWriter *writer, const char *type, Blob **body)
{
    APPEND(writer, writer->blocks, writer->block_count) = (PendingBlock){0};
    int block = (int)writer->block_count - 1;
    *body = nif_writer_reset(writer, block, type);
    return block;
}

bool nif_writer_is(const NifWriter *writer, int block, const char *type)
{
    return block >= 0 && (size_t)block < writer->block_count &&
           bytes_equal(bytes_of(writer->types.items[writer->blocks[block].type & NIF_TYPE_MASK]),
                       bytes_of_text(type));
}

Blob *nif_writer_body(NifWriter *writer, int block)
{
    return writer->blocks[block].body;
}

Blob *nif_writer_reset(NifWriter *writer, int block, const char *type)
{
    writer->blocks[block] = (PendingBlock){index_in(writer, &writer->types, bytes_of_text(type)),
                                           object_adopt(writer, blob_new())};
    return writer->blocks[block].body;
}

void nif_writer_bytes(NifWriter *writer, Blob *body, Bytes text)
{
    blob_u32(body, index_in(writer, &writer->strings, text));
}

void nif_writer_string(NifWriter *writer, Blob *body, const char *text)
{
    if (text)
        nif_writer_bytes(writer, body, bytes_of_text(text));
    else
        nif_put_i32(body, NIF_NONE);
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
        nif_put_sized(out, bytes_of(table->items[i]));
}

static void put_strings(Blob *out, const NameTable *strings)
{
    size_t longest = 0;
    for (size_t i = 0; i < strings->count; i++)
        longest = MAX(longest, strings->items[i]->size);
    blob_u32(out, strings->count);
    blob_u32(out, longest);
    put_names(out, strings);
}

Blob *nif_writer_finish(const NifWriter *writer)
{
    Blob *out = blob_copy(bytes_of(writer->head));
    put_u32(out->data + writer->count_at, writer->block_count);
    blob_u16(out, writer->types.count);
    put_names(out, &writer->types);
    for (size_t i = 0; i < writer->block_count; i++)
        blob_u16(out, writer->blocks[i].type);
    for (size_t i = 0; writer->version >= NIF_SINCE_SIZE_TABLE && i < writer->block_count; i++)
        blob_u32(out, writer->blocks[i].body->size);
    if (writer->version >= NIF_SINCE_STRING_TABLE)
        put_strings(out, &writer->strings);
    blob_append(out, writer->groups->data, writer->groups->size);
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
