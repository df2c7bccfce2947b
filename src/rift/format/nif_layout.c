#include "nif_layout.h"

#include "curve.h"

#include <stdlib.h>

#define OLDEST_KNOWN NIF_VERSION(20, 0, 0, 4)

/* Fields are parted by spaces:
 *
 *     N    that many bytes          *N   a list of items of N bytes
 *     s    a string                 t    a list of text keys
 *     b f v   a group of keys that are bytes, floats or vectors       r   rotation keys
 *     c    a sequence's links       p    a reference that went when the string table came */
static const struct {
    const char *type, *fields;
} layouts[] = {
    {"NiIntegerExtraData", "s 4"},
    {"NiBinaryExtraData", "s *1"},
    {"NiFloatsExtraData", "s *4"},
    {"NiFloatExtraData", "s 4"},
    {"NiStringExtraData", "s s"},
    {"NiBooleanExtraData", "s 1"},
    {"NiTextKeyExtraData", "s t"},
    {"NiControllerSequence", "s c 28 s p"},
    {"NiStringPalette", "*1 4"},
    {"NiTransformInterpolator", "36"},
    {"NiBSplineTransformInterpolator", "60"},
    {"NiBSplineCompTransformInterpolator", "84"},
    {"NiBSplineCompFloatInterpolator", "32"},
    {"NiFloatInterpolator", "8"},
    {"NiPoint3Interpolator", "16"},
    {"NiBoolInterpolator", "5"},
    {"NiBoolTimelineInterpolator", "5"},
    {"NiBSplineData", "*4 *2"},
    {"NiBSplineBasisData", "4"},
    {"NiTransformData", "r v f"},
    {"NiFloatData", "f"},
    {"NiPosData", "v"},
    {"NiBoolData", "b"},
};

static void skip_field(const Nif *nif, const char *field, Reader *reader)
{
    bool has_palette = nif->version < NIF_SINCE_STRING_TABLE;
    Rotation rotation;
    switch (*field) {
    case '*':
        nif_list(reader, strtoul(field + 1, NULL, 10));
        break;
    case 's':
        nif_string(nif, reader);
        break;
    case 't':
        for (size_t left = reader_u32(reader); left && !reader->failed; left--) {
            reader_f32(reader);
            nif_string(nif, reader);
        }
        break;
    case 'b':
        curve_read_keys(reader, VALUE_BYTE);
        break;
    case 'f':
        curve_read_keys(reader, VALUE_FLOAT);
        break;
    case 'v':
        curve_read_keys(reader, VALUE_VECTOR);
        break;
    case 'r':
        rotation_read_keys(reader, &rotation);
        break;
    case 'c':
        reader_take(reader, reader_u32(reader) * (size_t)(has_palette ? 32 : 28) + 4);
        break;
    case 'p':
        reader_take(reader, has_palette ? 4 : 0);
        break;
    default:
        reader_take(reader, strtoul(field, NULL, 10));
    }
}

bool nif_layout_skip(const Nif *nif, Bytes type, Reader *reader)
{
    for (size_t i = 0; nif->version >= OLDEST_KNOWN && i < COUNT_OF(layouts); i++) {
        if (!bytes_equal(type, bytes_of_text(layouts[i].type)))
            continue;
        for (const char *field = layouts[i].fields; *field; field += strspn(field, " ")) {
            skip_field(nif, field, reader);
            field += strcspn(field, " ");
        }
        return true;
    }
    return false;
}
