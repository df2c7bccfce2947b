#include "container.h"

#include "creaturefs/base/deflate.h"
#include "creaturefs/base/limits.h"

#define ZLIB_CONST
#include <zlib.h>

#define BLOCK_SIZE 8192 /* as in the games' own files */
#define COMPRESSION_LEVEL 6
#define CHUNK MEBIBYTE

struct ContainerWriter {
    Container *old;
    Transaction *transaction;
    Blob *pending;   /* of a BIFC: plain bytes that do not fill a block yet */
    z_stream stream; /* of a CBF */
};

static void end_stream(void *object)
{
    deflateEnd(&((ContainerWriter *)object)->stream);
}

/* Both headers keep all but their sizes, which come last. */
static bool write_header(ContainerWriter *writer, uint64_t size, Error *error)
{
    Container *old = writer->old;
    const File *file = container_file(old, error);
    if (!file)
        return false;
    SCOPED Blob *header = file_read(file, 0, old->header_size, error);
    if (!header)
        return false;
    put_u32(header->data + header->size - (old->form == CONTAINER_STREAM ? 8 : 4), size);
    return transaction_write(writer->transaction, bytes_of(header), error);
}

ContainerWriter *container_rewrite(Container *old, uint64_t size, Transaction *transaction,
                                   Error *error)
{
    if (size > LIMIT_INFLATED_ARCHIVE)
        return FAIL_NULL(error, EFBIG, "%s: it would pass the limit of 2 GiB", old->path);
    SCOPED ContainerWriter *writer = NEW(ContainerWriter);
    writer->old = old;
    writer->transaction = transaction;
    writer->pending = object_adopt(writer, blob_new());
    if (old->form == CONTAINER_STREAM) {
        if (deflateInit(&writer->stream, COMPRESSION_LEVEL) != Z_OK)
            return FAIL_NULL(error, ENOMEM, "%s: out of memory", old->path);
        object_on_destroy(writer, end_stream);
    }
    if (!transaction_open(transaction, old->path, error))
        return NULL;
    if (old->form != CONTAINER_PLAIN && !write_header(writer, size, error))
        return NULL;
    return hold(writer);
}

static bool end_block(ContainerWriter *writer, Error *error)
{
    if (!writer->pending->size)
        return true;
    SCOPED Blob *block = blob_new();
    blob_resize(block, CONTAINER_BLOCK_HEADER);
    deflate_append(block, bytes_of(writer->pending), COMPRESSION_LEVEL);
    put_u32(block->data, writer->pending->size);
    put_u32(block->data + 4, block->size - CONTAINER_BLOCK_HEADER);
    writer->pending->size = 0;
    return transaction_write(writer->transaction, bytes_of(block), error);
}

static bool write_blocks(ContainerWriter *writer, Bytes bytes, Error *error)
{
    for (size_t at = 0, part; at < bytes.size; at += part) {
        part = MIN(bytes.size - at, BLOCK_SIZE - writer->pending->size);
        blob_append(writer->pending, bytes.data + at, part);
        if (writer->pending->size == BLOCK_SIZE && !end_block(writer, error))
            return false;
    }
    return true;
}

static bool write_stream(ContainerWriter *writer, Bytes bytes, int flush, Error *error)
{
    z_stream *stream = &writer->stream;
    stream->next_in = bytes.data;
    stream->avail_in = (uInt)bytes.size;
    do {
        uint8_t output[65536];
        stream->next_out = output;
        stream->avail_out = sizeof output;
        /* With a sound state its only complaint can be that there was nothing to do. */
        deflate(stream, flush);
        Bytes made = {output, sizeof output - stream->avail_out};
        stream->next_out = NULL;
        if (!transaction_write(writer->transaction, made, error))
            return false;
    } while (!stream->avail_out);
    return true;
}

bool container_write(ContainerWriter *writer, Bytes bytes, Error *error)
{
    if (writer->old->form == CONTAINER_BLOCKS)
        return write_blocks(writer, bytes, error);
    if (writer->old->form == CONTAINER_STREAM)
        return write_stream(writer, bytes, Z_NO_FLUSH, error);
    return transaction_write(writer->transaction, bytes, error);
}

static bool copy_stored(ContainerWriter *writer, uint64_t offset, uint64_t size, Error *error)
{
    const File *file = container_file(writer->old, error);
    return file && transaction_copy(writer->transaction, file, offset, size, error);
}

static bool recompress(ContainerWriter *writer, uint64_t offset, uint64_t end, Error *error)
{
    for (; offset < end; offset += CHUNK) {
        SCOPED Blob *plain = container_read(writer->old, offset, MIN(CHUNK, end - offset), error);
        if (!plain || !container_write(writer, bytes_of(plain), error))
            return false;
    }
    return true;
}

/* The blocks that lie wholly within the stretch are copied as they are. */
static bool copy_blocks(ContainerWriter *writer, uint64_t offset, uint64_t end, Error *error)
{
    ContainerBlock first, last;
    if (!container_find_block(writer->old, offset, &first, error) ||
        !container_find_block(writer->old, end - 1, &last, error))
        return false;
    bool cuts_first = first.start < offset;
    bool cuts_last = last.start + last.size > end;
    uint64_t from = first.start + (cuts_first ? first.size : 0);
    uint64_t to = last.start + (cuts_last ? 0 : last.size);
    if (from >= to)
        return recompress(writer, offset, end, error);
    uint64_t stored_from = first.stored_start + (cuts_first ? first.stored_size : 0);
    uint64_t stored_to = last.stored_start + (cuts_last ? 0 : last.stored_size);
    return recompress(writer, offset, from, error) && end_block(writer, error) &&
           copy_stored(writer, stored_from, stored_to - stored_from, error) &&
           recompress(writer, to, end, error);
}

bool container_copy(ContainerWriter *writer, uint64_t offset, uint64_t size, Error *error)
{
    if (!size)
        return true;
    if (writer->old->form == CONTAINER_BLOCKS)
        return copy_blocks(writer, offset, offset + size, error);
    if (writer->old->form == CONTAINER_STREAM)
        return recompress(writer, offset, offset + size, error);
    return copy_stored(writer, offset, size, error);
}

bool container_finish(ContainerWriter *writer, Error *error)
{
    if (writer->old->form != CONTAINER_STREAM)
        return end_block(writer, error);
    if (!write_stream(writer, bytes_of_text(""), Z_FINISH, error))
        return false;
    uint8_t size[4];
    put_u32(size, writer->stream.total_out);
    return transaction_patch(writer->transaction, writer->old->header_size - sizeof size,
                             (Bytes){size, sizeof size}, error);
}
