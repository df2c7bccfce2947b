/* The Huffman code with which telara.db compresses the records of each dataset. */
#pragma once

#include "creaturefs/base/blob.h"

#define HUFFMAN_SYMBOLS 256

/* Nodes below HUFFMAN_SYMBOLS are leaves. The last fork is the root. */
typedef struct {
    uint16_t forks[HUFFMAN_SYMBOLS - 1][2];
} Huffman;

/* From a 32-bit count for each byte value. */
bool huffman_build(Bytes frequencies, Huffman *code, Error *error);
/* `packed` is the plain length and then the bits. */
Blob *huffman_decode(const Huffman *code, Bytes packed, Error *error);
