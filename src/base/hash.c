#include "creaturefs/base/hash.h"

#include <string.h>

#define LANES 4

/* Quicker than hash_mix. No step loses a bit, so a change of one word always changes the lane. */
static uint64_t absorb(uint64_t lane, const uint8_t *at)
{
    uint64_t word;
    memcpy(&word, at, sizeof word);
    lane += word * HASH_FIRST_FACTOR;
    return (lane << 31 | lane >> 33) * HASH_SECOND_FACTOR;
}

uint64_t hash_bytes(uint64_t seed, Bytes bytes)
{
    uint64_t hash = hash_mix(seed, bytes.size);
    size_t at = 0;
    /* Independent lanes let the multiplications overlap. */
    uint64_t lanes[LANES] = {1, 2, 3, 4};
    for (; bytes.size - at >= sizeof lanes; at += sizeof lanes) {
#pragma GCC unroll 4
        for (size_t lane = 0; lane < LANES; lane++)
            lanes[lane] = absorb(lanes[lane], bytes.data + at + lane * sizeof *lanes);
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
