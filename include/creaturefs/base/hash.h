/* 64-bit hashes for keys and stamps in memory. They may differ between runs: never store one. */
#pragma once

#include "creaturefs/base/blob.h"

/* Both are odd, so multiplying by them loses no bit. */
#define HASH_FIRST_FACTOR 0x9FB21C651E98DF25U
#define HASH_SECOND_FACTOR 0xD6E8FEB86659FD93U

static inline uint64_t hash_mix(uint64_t seed, uint64_t value)
{
    uint64_t mixed = (seed ^ (seed >> 29)) * HASH_FIRST_FACTOR + value + 0x9E3779B97F4A7C15U;
    mixed = (mixed ^ (mixed >> 32)) * HASH_SECOND_FACTOR;
    return mixed ^ (mixed >> 32);
}

static inline uint64_t hash_pointer(uint64_t seed, const void *pointer)
{
    return hash_mix(seed, (uintptr_t)pointer);
}

uint64_t hash_bytes(uint64_t seed, Bytes bytes);
uint64_t hash_text(uint64_t seed, const char *text);
