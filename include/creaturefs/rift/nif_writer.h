/* Makes NIF files block by block: from nothing in version 20.6.0.0, or from another NIF in its own.
 */
#pragma once

#include "creaturefs/base/blob.h"

#define NIF_NONE (-1) /* as a reference or a string index */

typedef struct Nif Nif;
typedef struct NifWriter NifWriter;

NifWriter *nif_writer_new(void);
/* Starts with a copy of a NIF whose blocks were all found. They keep their numbers. */
NifWriter *nif_writer_of(const Nif *nif);
/* Adds a block and returns its number. `body` is borrowed, and may be filled at any later time. */
int nif_writer_add(NifWriter *writer, const char *type, Blob **body);
/* False for a number that names no block. */
bool nif_writer_is(const NifWriter *writer, int block, const char *type);
/* A block's body, as it is or emptied for another type. Borrowed. */
Blob *nif_writer_body(NifWriter *writer, int block);
Blob *nif_writer_reset(NifWriter *writer, int block, const char *type);
/* Appends to a block the index of a string, which joins the file's table. NULL is no string. */
void nif_writer_string(NifWriter *writer, Blob *body, const char *text);
void nif_writer_bytes(NifWriter *writer, Blob *body, Bytes text);
void nif_writer_add_root(NifWriter *writer, int block);
Blob *nif_writer_finish(const NifWriter *writer);

/* A length and then the bytes, as NIF and KFM files store text and raw data. */
void nif_put_sized(Blob *out, Bytes bytes);
void nif_put_i32(Blob *out, int32_t value);

/* Adds the four blocks that hold one animation in a KFB. */
void kfb_writer_add(NifWriter *writer, int32_t id, Bytes clip, Bytes triggers, int level);
