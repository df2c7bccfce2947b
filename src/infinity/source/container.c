#include "container.h"
#include "inflater.h"

#include "creaturefs/base/deflate.h"
#include "creaturefs/base/limits.h"
#include "creaturefs/base/reader.h"
#include "creaturefs/base/text.h"

#include <inttypes.h>

#define SIGNATURE_SIZE 8
#define LARGEST_BLOCK (16 * MEBIBYTE) /* each open archive keeps one; the games' have 8 KiB */
#define LONGEST_HEADER 1024           /* that of a CBF has a file name */

void container_suspend(Container *container)
{
    drop(container->file);
    drop(container->inflated);
    drop(container->inflater);
    container->file = NULL;
    container->inflated = NULL;
    container->inflater = NULL;
}

static void destroy(void *object)
{
    container_suspend(object);
}

const File *container_file(Container *container, Error *error)
{
    if (container->file)
        return container->file;
    if (container->zip) {
        container->file = zipfile_open_member(container->zip, container->member, error);
        return container->file;
    }
    SCOPED File *file = file_open(container->path, error);
    FileFacts facts;
    if (!file || !file_examine(container->path, &facts, error))
        return NULL;
    if (facts.stamp != container->stamp)
        return FAIL_NULL(error, EAGAIN, "%s: another program is changing it", container->path);
    container->file = hold(file);
    return container->file;
}

static bool read_header(Container *container, Bytes head, Error *error)
{
    Reader reader = reader_at(head, SIGNATURE_SIZE);
    if (bytes_begin_with(head, "BIFCV1.0")) {
        container->form = CONTAINER_BLOCKS;
        container->size = reader_u32(&reader);
    } else if (bytes_begin_with(head, "BIF V1.0")) {
        container->form = CONTAINER_STREAM;
        reader_take(&reader, reader_u32(&reader)); /* its name */
        container->size = reader_u32(&reader);
        reader_u32(&reader); /* the stream's size, which it shows by itself */
    } else {
        container->size = container->file->size;
        return true;
    }
    container->header_size = reader.at;
    if (!reader_check(&reader, "the header", error))
        return false;
    return container->size <= LIMIT_INFLATED_ARCHIVE ||
           FAIL(error, EFBIG, "it would inflate to %" PRIu64 " bytes, over the limit of 2 GiB",
                container->size);
}

static bool start(Container *container, Error *error)
{
    object_on_destroy(container, destroy);
    const File *file = container_file(container, error);
    if (!file)
        return false;
    container->path = object_adopt(container, text_format("%s", file->path));
    SCOPED Blob *head = file_read(file, 0, MIN(file->size, LONGEST_HEADER), error);
    return head &&
           (read_header(container, bytes_of(head), error) || FAIL_IN(error, "%s", container->path));
}

Container *container_open(const char *path, Error *error)
{
    SCOPED Container *container = NEW(Container);
    FileFacts facts;
    if (!file_examine(path, &facts, error))
        return NULL;
    container->path = path;
    container->stamp = facts.stamp;
    return start(container, error) ? hold(container) : NULL;
}

Container *container_open_member(const ZipFile *zip, const ZipMember *member, Error *error)
{
    SCOPED Container *container = NEW(Container);
    container->zip = object_adopt(container, hold(zip));
    container->member = member;
    return start(container, error) ? hold(container) : NULL;
}

/* Follows the chain of block headers until it covers `offset`. */
static bool index_blocks(Container *container, uint64_t offset, Error *error)
{
    const File *file = container_file(container, error);
    if (!file)
        return false;
    ContainerBlock last = {.stored_size = container->header_size};
    if (container->block_count)
        last = container->blocks[container->block_count - 1];
    while (last.start + last.size <= offset) {
        uint8_t header[CONTAINER_BLOCK_HEADER];
        last.start += last.size;
        last.stored_start += last.stored_size;
        if (!file_read_into(file, last.stored_start, header, sizeof header, error))
            return false;
        Reader reader = reader_at((Bytes){header, sizeof header}, 0);
        last.size = reader_u32(&reader);
        last.stored_size = sizeof header + reader_u32(&reader);
        if (!last.size || last.stored_size == sizeof header)
            return FAIL(error, EDAMAGED, "%s: offset %" PRIu64 ": a block is empty", file->path,
                        last.stored_start);
        if (last.size > LARGEST_BLOCK)
            return FAIL(error, EFBIG, "%s: offset %" PRIu64 ": a block is over the limit of 16 MiB",
                        file->path, last.stored_start);
        APPEND(container, container->blocks, container->block_count) = last;
    }
    return true;
}

static size_t block_number(const Container *container, uint64_t offset)
{
    size_t low = 0, high = container->block_count - 1;
    while (low < high) {
        size_t middle = high - (high - low) / 2;
        if (container->blocks[middle].start <= offset)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

bool container_find_block(Container *container, uint64_t offset, ContainerBlock *block,
                          Error *error)
{
    if (!index_blocks(container, offset, error))
        return false;
    *block = container->blocks[block_number(container, offset)];
    return true;
}

static bool inflate_block(Container *container, size_t number, Error *error)
{
    if (container->inflated && container->inflated_block == number)
        return true;
    const ContainerBlock *block = &container->blocks[number];
    SCOPED Blob *stored = file_read(container->file, block->stored_start + CONTAINER_BLOCK_HEADER,
                                    block->stored_size - CONTAINER_BLOCK_HEADER, error);
    if (!stored)
        return false;
    drop(container->inflated);
    container->inflated = inflate_exactly(bytes_of(stored), block->size, error);
    container->inflated_block = number;
    return container->inflated ||
           FAIL_IN(error, "%s: the block at offset %" PRIu64, container->path, block->stored_start);
}

static Blob *read_blocks(Container *container, uint64_t offset, uint64_t size, Error *error)
{
    if (!index_blocks(container, offset + size - 1, error))
        return NULL;
    SCOPED Blob *out = blob_new();
    for (size_t number = block_number(container, offset); out->size < size; number++) {
        if (!inflate_block(container, number, error))
            return NULL;
        const Blob *plain = container->inflated;
        size_t skipped = (size_t)(offset + out->size - container->blocks[number].start);
        blob_append(out, plain->data + skipped,
                    MIN(plain->size - skipped, (size_t)size - out->size));
    }
    return hold(out);
}

static Blob *read_stream(Container *container, uint64_t offset, uint64_t size, Error *error)
{
    if (!container->inflater)
        container->inflater =
            inflater_new(container->file, container->header_size, container->size);
    SCOPED Blob *out = blob_new();
    if (!inflater_read(container->inflater, offset, size, out, error))
        return NULL;
    return hold(out);
}

Blob *container_read(Container *container, uint64_t offset, uint64_t size, Error *error)
{
    if (!size)
        return blob_new();
    const File *file = container_file(container, error);
    if (!file)
        return NULL;
    if (container->form == CONTAINER_PLAIN)
        return file_read(file, offset, size, error);
    if (offset > container->size || size > container->size - offset)
        return FAIL_NULL(error, EDAMAGED,
                         "%s: inflated offset %" PRIu64 ": %" PRIu64 " bytes run past the end",
                         file->path, offset, size);
    if (size > LIMIT_RESOURCE)
        return FAIL_NULL(error, EFBIG,
                         "%s: inflated offset %" PRIu64 ": %" PRIu64
                         " bytes are over the limit of 256 MiB",
                         file->path, offset, size);
    if (container->form == CONTAINER_BLOCKS)
        return read_blocks(container, offset, size, error);
    return read_stream(container, offset, size, error);
}
