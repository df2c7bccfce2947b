#include "creaturefs/base/hash.h"

#include <string.h>

#define LANES 4

uint64_t hash_bytes(uint64_t seed, Bytes bytes)
{
    uint64_t hash = hash_mix(seed, bytes.size);
    size_t at = 0;
    /* Independent lanes let the multiplications overlap. */
    uint64_t lanes[LANES] = {1, 2, 3, 4}, words[LANES];
    for (; bytes.size - at >= sizeof words; at += sizeof words) {
        memcpy(words, bytes.data + at, sizeof words);
        for (size_t lane = 0; lane < LANES; lane++)
            lanes[lane] = hash_mix(lanes[lane], words[lane]);
    }
    for (size_t lane = 0; at && lane < LANES; lane++)
        hash = hash_mix(hash, lanes[lane]);
    for (; at < bytes.size; at += sizeof(uint64_t)) {
        uint64_t word = 0;
        memcpy(&word, bytes.data + at, MIN(sizeof word, bytes.size - at));
        hash = hash_mix(hash, word);
    }
    return hash;
}

uint64_t hash_text(uint64_t seed, const char *text)
{
    return hash_bytes(seed, bytes_of_text(text));
}
