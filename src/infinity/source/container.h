/* The three ways in which a BIFF lies on disk, as one stream of plain bytes. Little of it is ever
 * in memory, since it may have 2 GiB. */
#pragma once

#include "creaturefs/base/transaction.h"
#include "creaturefs/store/zip_file.h"

typedef enum {
    CONTAINER_PLAIN,
    CONTAINER_BLOCKS, /* BIFC: many small zlib streams */
    CONTAINER_STREAM, /* CBF: a single one */
} ContainerForm;

typedef struct {
    uint64_t start, size;               /* in the plain bytes */
    uint64_t stored_start, stored_size; /* in the file, with its header */
} ContainerBlock;

#define CONTAINER_BLOCK_HEADER 8

/* An object. */
typedef struct {
    ContainerForm form;
    uint64_t size;        /* of the plain bytes */
    uint64_t header_size; /* what precedes the blocks or the stream */
    const char *path;
    /* The rest is private. */
    uint64_t stamp;
    const ZipFile *zip; /* that it lies in, as `member`; or NULL */
    const ZipMember *member;
    ContainerBlock *blocks; /* those found so far */
    size_t block_count;
    File *file;
    Blob *inflated; /* the block that was read last */
    size_t inflated_block;
    struct Inflater *inflater;
} Container;

/* Errors name the file. */
Container *container_open(const char *path, Error *error);
Container *container_open_member(const ZipFile *zip, const ZipMember *member, Error *error);
/* Refuses a range that leaves the plain bytes or passes LIMIT_RESOURCE before allocating. */
Blob *container_read(Container *container, uint64_t offset, uint64_t size, Error *error);
/* Gives up the descriptor and the buffers until they are next needed. */
void container_suspend(Container *container);

/* The file on disk. Borrowed until the container is suspended. */
const File *container_file(Container *container, Error *error);
/* The block of a BIFC that holds a plain offset. */
bool container_find_block(Container *container, uint64_t offset, ContainerBlock *block,
                          Error *error);

/* Writes new plain bytes in the form of an existing container, into a transaction. */
typedef struct ContainerWriter ContainerWriter;

/* Borrows both. The new bytes will be `size` in all. */
ContainerWriter *container_rewrite(Container *old, uint64_t size, Transaction *transaction,
                                   Error *error);
bool container_write(ContainerWriter *writer, Bytes bytes, Error *error);
/* Writes a stretch of the old plain bytes, without recompressing them where it can. */
bool container_copy(ContainerWriter *writer, uint64_t offset, uint64_t size, Error *error);
bool container_finish(ContainerWriter *writer, Error *error);
