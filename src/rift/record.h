/* A record of telara.db: numbered members, which may nest. */
#pragma once

#include "creaturefs/base/reader.h"

typedef enum {
    MEMBER_FALSE,
    MEMBER_TRUE,
    MEMBER_UNSIGNED,
    MEMBER_SIGNED,
    MEMBER_FOUR_BYTES,
    MEMBER_EIGHT_BYTES,
    MEMBER_TEXT,
    MEMBER_END = 8,
    MEMBER_STRUCTURE,
    MEMBER_OBJECT,
    MEMBER_ARRAY,
    MEMBER_MAP, /* holds key, value, key, value */
} MemberKind;

/* Members lie in one array, each followed by all that it holds. */
typedef struct {
    MemberKind kind;
    uint64_t number; /* within a structure or an object */
    uint64_t value;  /* the bits of a number, or the class of an object */
    Bytes text;
    size_t extent; /* counts itself and all that it holds */
} Member;

/* An object, which borrows the bytes. Its first member is the record itself. */
typedef struct {
    Member *members;
    size_t count;
} Record;

Record *record_read(Bytes bytes, Error *error);
/* Steps through what `parent` holds: begin with NULL, and stop at NULL. `parent` may be NULL. */
const Member *member_next(const Member *parent, const Member *previous);
/* NULL if it is absent. */
const Member *member_find(const Member *parent, uint64_t number);
/* Empty if it is absent or no text. */
Bytes member_text(const Member *parent, uint64_t number);

/* Unsigned LEB128. */
uint64_t read_varint(Reader *reader);
