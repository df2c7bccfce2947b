/* TLK V1: all the texts of a game, by number. */
#pragma once

#include "creaturefs/base/blob.h"

/* An object. */
typedef struct {
    Bytes entries, texts;
} Tlk;

Tlk *tlk_read(const Blob *content, Error *error);
/* The start of a text as one line of UTF-8, of at most `most` bytes. It is "" where the number has
 * no text. What is no UTF-8 is read as Windows-1252, since the file does not say. */
char *tlk_line(const Tlk *table, int32_t number, size_t most);
