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
} DbMemberKind;

/* Members lie in one array, each followed by all that it holds. */
typedef struct {
    DbMemberKind kind;
    uint64_t number; /* within a structure or an object */
    uint64_t value;  /* the bits of a number, or the class of an object */
    Bytes text;
    size_t extent; /* counts itself and all that it holds */
} DbMember;

/* An object, which borrows the bytes. Its first member is the record itself. */
typedef struct {
    DbMember *members;
    size_t count;
} DbRecord;

DbRecord *db_record_read(Bytes bytes, Error *error);
/* Steps through what `parent` holds: begin with NULL, and stop at NULL. `parent` may be NULL. */
const DbMember *db_member_next(const DbMember *parent, const DbMember *previous);
/* NULL if it is absent. */
const DbMember *db_member_find(const DbMember *parent, uint64_t number);
/* Empty if it is absent or no text. */
Bytes db_member_text(const DbMember *parent, uint64_t number);

/* Unsigned LEB128. */
uint64_t read_varint(Reader *reader);
