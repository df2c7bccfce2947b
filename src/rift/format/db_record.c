#include "db_record.h"

#include "creaturefs/base/limits.h"

/* An array of falses takes no bytes, so the size of a record does not bound its members. */
#define MOST_MEMBERS 65536
#define EMPTY_CLASS 8
#define KIND_BITS 3
#define KIND_MASK 7U

typedef struct {
    DbMemberKind kind;
    uint64_t number;
} DbTag;

uint64_t read_varint(Reader *reader)
{
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
        uint8_t byte = reader_u8(reader);
        value |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80)
            return value;
    }
    reader->failed = true;
    return 0;
}

static DbTag split_tag(uint64_t tag)
{
    if ((tag & KIND_MASK) < KIND_MASK)
        return (DbTag){(DbMemberKind)(tag & KIND_MASK), tag >> KIND_BITS};
    return (DbTag){(DbMemberKind)(MEMBER_END + (tag >> KIND_BITS & KIND_MASK)),
                   tag >> 2 * KIND_BITS};
}

static bool read_member(DbRecord *record, Reader *reader, DbTag tag, int depth, Error *error);

static bool read_members(DbRecord *record, Reader *reader, int depth, Error *error)
{
    for (DbTag tag; (tag = split_tag(read_varint(reader))).kind != MEMBER_END;)
        if (!read_member(record, reader, tag, depth, error))
            return false;
    return true;
}

static bool read_items(DbRecord *record, Reader *reader, bool with_keys, int depth, Error *error)
{
    DbTag first = split_tag(read_varint(reader)),
          items = with_keys ? split_tag(first.number) : first;
    for (uint64_t i = 0; i < items.number; i++)
        if ((with_keys && !read_member(record, reader, (DbTag){first.kind, 0}, depth, error)) ||
            !read_member(record, reader, (DbTag){items.kind, 0}, depth, error))
            return false;
    return true;
}

static bool read_value(DbRecord *record, Reader *reader, DbMember *member, int depth, Error *error)
{
    switch (member->kind) {
    case MEMBER_FALSE:
    case MEMBER_TRUE:
        member->value = member->kind == MEMBER_TRUE;
        return true;
    case MEMBER_UNSIGNED:
        member->value = read_varint(reader);
        return true;
    case MEMBER_SIGNED:
        member->value = read_varint(reader);
        member->value = member->value >> 1 ^ -(member->value & 1);
        return true;
    case MEMBER_FOUR_BYTES:
    case MEMBER_EIGHT_BYTES:
        member->value = reader_number(reader, member->kind == MEMBER_FOUR_BYTES ? 4 : 8);
        return true;
    case MEMBER_TEXT:
        member->value = read_varint(reader);
        member->text = reader_bytes(
            reader, reader_holds(reader, member->value, 1) ? (size_t)member->value : 0);
        return true;
    case MEMBER_OBJECT:
        member->value = read_varint(reader);
        return (!depth && member->value == EMPTY_CLASS) ||
               read_members(record, reader, depth + 1, error);
    case MEMBER_STRUCTURE:
        return read_members(record, reader, depth + 1, error);
    case MEMBER_ARRAY:
    case MEMBER_MAP:
        return read_items(record, reader, member->kind == MEMBER_MAP, depth + 1, error);
    default:
        return FAIL(error, EDAMAGED, "offset %zu: members of kind %u are not known", reader->at,
                    (unsigned)member->kind);
    }
}

static bool read_member(DbRecord *record, Reader *reader, DbTag tag, int depth, Error *error)
{
    if (depth > LIMIT_NESTING)
        return FAIL(error, EFBIG, "offset %zu: members are nested over the limit of %d", reader->at,
                    LIMIT_NESTING);
    if (record->count == MOST_MEMBERS)
        return FAIL(error, EFBIG, "offset %zu: its members are over the limit of %d", reader->at,
                    MOST_MEMBERS);
    size_t index = record->count;
    DbMember member = {.kind = tag.kind, .number = tag.number, .text = bytes_of_text("")};
    APPEND(record, record->members, record->count) = member;
    if (!read_value(record, reader, &member, depth, error))
        return false;
    member.extent = record->count - index;
    record->members[index] = member;
    return reader_check(reader, "a member", error);
}

DbRecord *db_record_read(Bytes bytes, Error *error)
{
    SCOPED DbRecord *record = NEW(DbRecord);
    Reader reader = reader_at(bytes, 0);
    if (!read_member(record, &reader, (DbTag){MEMBER_OBJECT, 0}, 0, error))
        return NULL;
    return hold(record);
}

const DbMember *db_member_next(const DbMember *parent, const DbMember *previous)
{
    if (!parent)
        return NULL;
    const DbMember *next = previous ? previous + previous->extent : parent + 1;
    return next < parent + parent->extent ? next : NULL;
}

const DbMember *db_member_find(const DbMember *parent, uint64_t number)
{
    const DbMember *member = db_member_next(parent, NULL);
    while (member && member->number != number)
        member = db_member_next(parent, member);
    return member;
}

Bytes db_member_text(const DbMember *parent, uint64_t number)
{
    const DbMember *member = db_member_find(parent, number);
    return member ? member->text : bytes_of_text("");
}
