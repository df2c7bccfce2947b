#include "creaturefs/heroes2/frm.h"

#include "creaturefs/base/reader.h"

#include <strings.h>

/* The game's animation number `k`, as its length and its list. */
#define ANIMATION(k, stem, comment)                                                                \
    {stem "-animation-length", 243 + (k), FRM_I8, 1, FRM_LENGTH, comment},                         \
    {                                                                                              \
        stem "-animation", 277 + FRM_LIST_SIZE *(k), FRM_I8, FRM_LIST_SIZE, FRM_FRAMES, NULL       \
    }

/* A piece of the walk, with how far along each of its frames is. */
#define WALK_PIECE(k, stem, offsets_key, comment)                                                  \
    ANIMATION(k, stem, comment),                                                                   \
    {                                                                                              \
        offsets_key, 5 + FRM_LIST_SIZE *(k), FRM_I8, FRM_LIST_SIZE, FRM_PLAIN, NULL                \
    }

#define WITH_RETURN(k, stem, comment)                                                              \
    ANIMATION(k, stem, comment), ANIMATION((k) + 1, stem "-return", NULL)

#define VALUE(key, offset, type, count, comment)                                                   \
    {                                                                                              \
        key, offset, type, count, FRM_PLAIN, comment                                               \
    }

/* clang-format off */
const FrmField frm_fields[FRM_FIELD_COUNT] = {
    VALUE("step-time", 162, FRM_I32, 1,
          "=Speed\n"
          "Milliseconds to walk one hex, or for one cycle of flight. Lower is faster."),
    VALUE("shooting-time", 166, FRM_I32, 1, "Milliseconds for a ranged attack's animation."),
    VALUE("flight-speed", 170, FRM_I32, 1, "Pixels flown in one cycle of flight (not in a second). 0 for a walker."),

    ANIMATION(7, "standing",
              "=Standing\n"
              "The pose at rest: usually one frame."),
    {"num-fidgets", 117, FRM_I8, 1, FRM_LENGTH,
     "How many of the five fidgets are in use, and the chance of each. The last in use gets\n"
     "whatever is left of 1."},
    VALUE("fidget-probabilities", 118, FRM_F32, 5, NULL),
    VALUE("max-fidget-delay", 158, FRM_I32, 1, "Milliseconds between fidgets, give or take a quarter."),
    ANIMATION(8, "fidget-1", "The fidgets. A frame lasts 150 ms."),
    ANIMATION(9, "fidget-2", NULL),
    ANIMATION(10, "fidget-3", NULL),
    ANIMATION(11, "fidget-4", NULL),
    ANIMATION(12, "fidget-5", NULL),

    WALK_PIECE(0, "start-move", "start-move-anim-info",
               "=Moving\n"
               "Each hex, or cycle of flight, joins three pieces, together at most 16 frames:\n"
               "  the first:  start-move,      main-move,  sub-end-move\n"
               "  the middle: sub-start-move,  main-move,  sub-end-move\n"
               "  the last:   sub-start-move,  main-move,  end-move\n"
               "A walker's frames are themselves drawn further and further along the 44 pixels of a hex.\n"
               "Each piece's anim-info says how far, so that the creature window can walk on the spot.\n"
               "\n"
               "Setting off, or taking off."),
    WALK_PIECE(1, "sub-start-move", "sub-start-anim-info", "Entering each later hex."),
    WALK_PIECE(2, "main-move", "move-anim-info", "The stride or wing beat itself."),
    WALK_PIECE(3, "sub-end-move", "sub-end-move-anim-info", "Leaving each hex but the last."),
    WALK_PIECE(4, "end-move", "end-move-anim-info", "Stopping, or landing."),
    WALK_PIECE(5, "full-move", "full-move-anim-info", "A move of just one hex, whole."),
    WALK_PIECE(6, "move", "walk-anim-info", "The game's own scratch space, overwritten before every step."),

    WITH_RETURN(14, "wince",
                "=Taking damage\n"
                "A frame lasts 120 ms. Being hit, then recovering."),
    ANIMATION(13, "dying", "Its last frame stays as the corpse."),

    WITH_RETURN(16, "melee-attack-up",
                "=Melee\n"
                "A frame lasts 120 ms. Each attack plays up to the blow, and then its return.\n"
                "At the two upper neighbours."),
    WITH_RETURN(20, "melee-attack-forward", "Along the row."),
    WITH_RETURN(24, "melee-attack-down", "At the two lower neighbours."),
    WITH_RETURN(18, "melee-attack-up-2hex", "The same three when a second target is hit, as by a dragon's breath."),
    WITH_RETURN(22, "melee-attack-forward-2hex", NULL),
    WITH_RETURN(26, "melee-attack-down-2hex", NULL),

    WITH_RETURN(28, "ranged-attack-up",
                "=Shooting\n"
                "Each attack plays up to the release, and then its return. Its projectile-offset is the x,y\n"
                "where the missile starts, from the ground point; up is negative.\n"
                "At a target more than 25 degrees above."),
    VALUE("shoot-up-projectile-offset", 174, FRM_I16, 2, NULL),
    WITH_RETURN(30, "ranged-attack-forward", "At one about level."),
    VALUE("shoot-forward-projectile-offset", 178, FRM_I16, 2, NULL),
    WITH_RETURN(32, "ranged-attack-down", "At one 25 degrees or more below."),
    VALUE("shoot-down-projectile-offset", 182, FRM_I16, 2, NULL),
    {"num-missile-directions", 186, FRM_I8, 1, FRM_LENGTH,
     "How many frames the missile's ICN has, and the angle that each shows: degrees above level,\n"
     "from high to low."},
    VALUE("projectile-dir-angle", 187, FRM_F32, 12, NULL),

    VALUE("blind-offset", 1, FRM_I16, 2,
          "=Places\n"
          "The x,y of the eyes from the ground point, for the Blind spell; up is negative."),
    VALUE("stack-number-display-facing-right-xoff", 235, FRM_I32, 1,
          "Pixels by which the stack's count is moved forward."),
    VALUE("stack-number-display-facing-left-xoff", 239, FRM_I32, 1, NULL),

    VALUE("first-byte", 0, FRM_I8, 1, "=No known use\nKept as found."),
    VALUE("fidget-info", 138, FRM_I32, 5, NULL),
};
/* clang-format on */

const FrmField *frm_field(const char *key)
{
    for (size_t i = 0; i < FRM_FIELD_COUNT; i++)
        if (strcasecmp(frm_fields[i].key, key) == 0)
            return &frm_fields[i];
    return NULL;
}

size_t frm_type_size(FrmType type)
{
    return type == FRM_I8 ? 1 : type == FRM_I16 ? 2 : 4;
}

double frm_get(const Frm *frm, const FrmField *field, size_t index)
{
    Reader reader = reader_at((Bytes){frm->bytes, FRM_SIZE},
                              field->offset + index * frm_type_size(field->type));
    switch (field->type) {
    case FRM_I8:
        return (int8_t)reader_u8(&reader);
    case FRM_I16:
        return reader_i16(&reader);
    case FRM_I32:
        return reader_i32(&reader);
    default:
        return reader_f32(&reader);
    }
}

void frm_set(Frm *frm, const FrmField *field, size_t index, double value)
{
    uint32_t bits;
    if (field->type == FRM_F32)
        memcpy(&bits, &(float){(float)value}, sizeof bits);
    else
        bits = (uint32_t)(int32_t)value;
    uint8_t stored[4];
    put_u32(stored, bits);
    size_t size = frm_type_size(field->type);
    memcpy(frm->bytes + field->offset + index * size, stored, size);
}

/* A negative length plays nothing in the original game. */
size_t frm_used(const Frm *frm, const FrmField *list)
{
    double length = frm_get(frm, list - 1, 0);
    return length < 0 ? 0 : MIN((size_t)length, list->count);
}

const FrmField *frm_advances(const FrmField *list)
{
    const FrmField *next = list + 1;
    return next->role == FRM_PLAIN && next->count == FRM_LIST_SIZE ? next : NULL;
}

bool frm_parse(Bytes bytes, Frm *frm, Error *error)
{
    if (bytes.size != FRM_SIZE)
        return FAIL(error, EDAMAGED, "offset %zu: it ends here, and an FRM has exactly %d bytes",
                    bytes.size, FRM_SIZE);
    memcpy(frm->bytes, bytes.data, FRM_SIZE);
    return true;
}
