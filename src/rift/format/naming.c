#include "naming.h"

#include <stdlib.h>
#include <string.h>

/* 32-bit FNV-1. */
#define HASH_START 0x811C9DC5U
#define HASH_PRIME 0x01000193U
#define HASH_PRIME_INVERSE 0x359C449BU

#define STAND_IN "HASH-"
#define STAND_IN_DIGITS 8

const char *const known_sets[] = {"1H_SHARED", "2H_SHARED", "MOUNT",      "2H_STAFF",
                                  "DUAL",      "2H_SWORD",  "RANGED_BOW", "RANGED_RIFLE",
                                  "1H_TOTEM",  "1H_RANGED", NULL};

const char *const model_endings[] = {".NIF", "_REFBARE.NIF", "_REF.NIF", NULL};

static uint32_t lower(uint8_t byte)
{
    return byte >= 'A' && byte <= 'Z' ? byte + 32U : byte;
}

uint32_t rift_hash_on(uint32_t hash, Bytes more)
{
    for (size_t i = 0; i < more.size; i++)
        hash = hash * HASH_PRIME ^ lower(more.data[i]);
    return hash;
}

bool has_stand_in_stem(const char *name)
{
    return strncmp(name, STAND_IN, strlen(STAND_IN)) == 0 &&
           strspn(name + strlen(STAND_IN), "0123456789ABCDEF") == STAND_IN_DIGITS;
}

uint32_t rift_hash(const char *name)
{
    if (!has_stand_in_stem(name))
        return rift_hash_on(HASH_START, bytes_of_text(name));
    char *rest;
    uint32_t hash = (uint32_t)strtoul(name + strlen(STAND_IN), &rest, 16);
    return rift_hash_on(hash, bytes_of_text(rest));
}

Name stand_in_stem(uint32_t hash, const char *ending)
{
    for (size_t i = strlen(ending); i-- > 0;)
        hash = (hash ^ lower((uint8_t)ending[i])) * HASH_PRIME_INVERSE;
    return name_format(STAND_IN "%08X", hash);
}

Bytes base_of_path(Bytes path)
{
    size_t start = path.size;
    while (start && path.data[start - 1] != '/' && path.data[start - 1] != '\\')
        start--;
    return start ? (Bytes){path.data + start, path.size - start} : path;
}

Bytes stem_of_path(Bytes path)
{
    Bytes base = base_of_path(path);
    const uint8_t *dot = base.size ? memrchr(base.data, '.', base.size) : NULL;
    return dot ? (Bytes){base.data, (size_t)(dot - base.data)} : base;
}

Name resource_of_path(Bytes path, const char *ending)
{
    Bytes stem = stem_of_path(path);
    return stem.size ? name_format("%s%s", name_of_resource(stem), ending) : NULL;
}

bool is_creature_file(const char *name)
{
    return has_extension(name, "KFM") || has_extension(name, "KFB") || has_extension(name, "NIF") ||
           is_loose_clip(name);
}

bool is_loose_clip(const char *name)
{
    return has_extension(name, "KF");
}

bool is_dds(const char *name)
{
    return has_extension(name, "DDS");
}

bool is_rift_resource(const char *name)
{
    return is_creature_file(name) || is_dds(name);
}

bool ends_with(const char *text, const char *ending)
{
    size_t length = strlen(text), tail = strlen(ending);
    return length >= tail && strcasecmp(text + length - tail, ending) == 0;
}

size_t stem_length_before(const char *name, const char *set)
{
    size_t length = strlen(name), tail = strlen(set) + 1;
    return length > tail && name[length - tail] == '_' && ends_with(name, set) ? length - tail : 0;
}

static const char *after_word(const char *text, const char *word)
{
    size_t length = strlen(word);
    return strncasecmp(text, word, length) == 0 && text[length] == '_' ? text + length + 1 : text;
}

Name action_name(Bytes label, const char *stem, const char *set)
{
    const char *rest = after_word(after_word(name_for_tree(label, true), stem), set);
    return name_for_tree(bytes_of_text(rest), true);
}
