#include "creaturefs/base/hash.h"

#include <string.h>

#define LANES 4

/* Half the work of hash_mix. It can be undone, so a change of one word always shows. */
static uint64_t absorb(uint64_t lane, const uint8_t *at)
{
    uint64_t word;
    memcpy(&word, at, sizeof word);
    lane += word * 0x9FB21C651E98DF25U;
    return (lane << 31 | lane >> 33) * 0xD6E8FEB86659FD93U;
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
