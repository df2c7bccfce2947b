#include "itm.h"

#include "creaturefs/base/reader.h"

#include <ctype.h>

#define FLAGS_AT 0x18
#define APPEARANCE_AT 0x22
#define EFFECTS_AT 0x6A
#define EFFECT_RECORD 48
#define SET_COLOUR 7

#define FLAG_TWO_HANDED 0x0002U
#define FLAG_FAKE_TWO_HANDED 0x1000U

enum { TYPE_BOW = 15, TYPE_SLING = 18, TYPE_CROSSBOW = 27 };

static void read_effect(Itm *item, Bytes record)
{
    Reader effect = reader_at(record, 0);
    uint16_t opcode = reader_u16(&effect);
    reader_u16(&effect); /* its target and power */
    uint8_t row = (uint8_t)reader_u32(&effect), where = (uint8_t)reader_u32(&effect);
    if (opcode != SET_COLOUR)
        return;
    Tint tint = {(uint8_t)(where >> 4), where & 15, row};
    if (where == TINT_EVERYTHING)
        tint.part = tint.range = TINT_EVERYTHING;
    APPEND(item, item->tints, item->tint_count) = tint;
}

static bool read_effects(Itm *item, Bytes bytes, Error *error)
{
    Reader header = reader_at(bytes, EFFECTS_AT);
    Reader effects = reader_at(bytes, reader_u32(&header));
    size_t first = reader_u16(&header), count = reader_u16(&header);
    if (!reader_check(&header, "the header", error))
        return false;
    reader_take(&effects, first * EFFECT_RECORD);
    if (count && !reader_holds(&effects, count, EFFECT_RECORD))
        return reader_check(&effects, "the list of effects", error);
    for (size_t i = 0; i < count; i++)
        read_effect(item, reader_bytes(&effects, EFFECT_RECORD));
    return true;
}

Itm *itm_read(Bytes bytes, Error *error)
{
    if (!bytes_begin_with(bytes, "ITM V"))
        return FAIL_NULL(error, EDAMAGED, "offset 0: the signature is not that of an ITM");
    SCOPED Itm *item = NEW(Itm);
    Reader kind = reader_at(bytes, FLAGS_AT), appearance = reader_at(bytes, APPEARANCE_AT);
    uint32_t flags = reader_u32(&kind);
    uint16_t type = reader_u16(&kind);
    item->is_two_handed = flags & FLAG_TWO_HANDED;
    item->is_two_handed_if_enhanced = flags & FLAG_FAKE_TWO_HANDED;
    item->shoots = type == TYPE_BOW || type == TYPE_SLING || type == TYPE_CROSSBOW;
    for (size_t i = 0; i < 2; i++) {
        uint8_t letter = reader_u8(&appearance);
        if (!isgraph(letter))
            break;
        item->appearance[i] = (char)toupper(letter);
    }
    return read_effects(item, bytes, error) ? hold(item) : NULL;
}
