#include "nif_layout.h"

#include "curve.h"
#include "nif_geometry.h"
#include "nif_texturing.h"

#include <stdlib.h>

#define OLDEST_KNOWN NIF_VERSION(20, 0, 0, 4)

typedef struct {
    const char *type;
    /* Parted by spaces:
     *
     *     N    that many bytes          *N   a list of items of N bytes
     *     s    a string                 t    a list of text keys
     *     b f v   a group of keys that are bytes, floats or vectors       r   rotation keys
     *     c    a sequence's links       p    a reference that went when the string table came */
    const char *fields;
    void (*skip_rest)(const Nif *nif, Reader *reader); /* for what `fields` cannot say */
} NifLayout;

static void skip_shader(const Nif *nif, Reader *reader)
{
    if (reader_u8(reader)) {
        nif_string(nif, reader);
        reader_i32(reader);
    }
}

static void skip_triangles(const Nif *nif, Reader *reader)
{
    (void)nif;
    nif_read_shape_data(reader, false);
    for (size_t groups = reader_u16(reader); groups && !reader->failed; groups--)
        reader_take(reader, 2 * (size_t)reader_u16(reader));
}

static void skip_strips(const Nif *nif, Reader *reader)
{
    (void)nif;
    nif_read_shape_data(reader, true);
}

static void skip_skin(const Nif *nif, Reader *reader)
{
    (void)nif;
    NifSkinHead head = nif_read_skin_head(reader);
    for (size_t left = head.bone_count; left && !reader->failed; left--)
        nif_read_skin_bone(reader, head);
}

static void skip_partition(const Nif *nif, Reader *reader)
{
    (void)nif;
    for (size_t left = reader_u32(reader); left && !reader->failed; left--)
        nif_read_skin_part(reader);
}

static void skip_targets(const Nif *nif, Reader *reader)
{
    (void)nif;
    reader_take(reader, 4 * (size_t)reader_u16(reader));
}

static void skip_volume(const Nif *nif, Reader *reader)
{
    enum { SPHERE, BOX, CAPSULE, UNION = 4, HALF_SPACE };
    static const size_t sizes[] = {[SPHERE] = 16, [BOX] = 60, [CAPSULE] = 32, [HALF_SPACE] = 28};
    (void)nif;
    for (uint64_t left = reader_u8(reader) ? 1 : 0; left && !reader->failed; left--) {
        uint32_t kind = reader_u32(reader);
        if (kind == UNION)
            left += reader_u32(reader);
        else if (kind < COUNT_OF(sizes))
            reader_take(reader, sizes[kind]);
    }
}

static void skip_texturing(const Nif *nif, Reader *reader)
{
    NifTexturing unused;
    nif_read_texturing(nif, reader, &unused);
}

static void skip_pixels(const Nif *nif, Reader *reader)
{
    nif_read_pixels(nif, reader, false);
}

#define HEAD "s *4 4"          /* a name, extra data and a controller */
#define OBJECT HEAD " 54 *4 4" /* flags and a placement, properties, a collision object */
#define NODE OBJECT " *4 *4"   /* children and effects */
#define EFFECT OBJECT " 1 *4"  /* whether it is on, and the nodes that it lights */
#define CONTROLLER "26"

/* These are laid out so only up to NIF_LAST_UNPACKED. */
static const NifLayout model_layouts[] = {
    {"NiNode", .fields = NODE},
    {"NiBillboardNode", .fields = NODE " 2"},
    {"NiSwitchNode", .fields = NODE " 6"},
    {"NiLODNode", .fields = NODE " 10"},
    {"NiRangeLODData", .fields = "12 *8"},
    {"NiTriShape", OBJECT " 8", skip_shader},
    {"NiTriStrips", OBJECT " 8", skip_shader},
    {"NiTriShapeData", "", skip_triangles},
    {"NiTriStripsData", "", skip_strips},
    {"NiSkinInstance", .fields = "12 *4"},
    {"NiSkinData", "", skip_skin},
    {"NiSkinPartition", "", skip_partition},
    {"NiCollisionData", "12", skip_volume},
    {"NiTexturingProperty", "", skip_texturing},
    {"NiSourceTexture", .fields = HEAD " 1 s 18"},
    {"NiPixelData", "", skip_pixels},
    {"NiPalette", .fields = "1 *4"},
    {"NiMaterialProperty", .fields = HEAD " 56"},
    {"NiAlphaProperty", .fields = HEAD " 3"},
    {"NiVertexColorProperty", .fields = HEAD " 10"},
    {"NiZBufferProperty", .fields = HEAD " 6"},
    {"NiSpecularProperty", .fields = HEAD " 2"},
    {"NiShadeProperty", .fields = HEAD " 2"},
    {"NiDitherProperty", .fields = HEAD " 2"},
    {"NiWireframeProperty", .fields = HEAD " 2"},
    {"NiStencilProperty", .fields = HEAD " 29"},
    {"NiTextureEffect", .fields = EFFECT " 85"},
    {"NiAmbientLight", .fields = EFFECT " 40"},
    {"NiDirectionalLight", .fields = EFFECT " 40"},
    {"NiPointLight", .fields = EFFECT " 52"},
};

static const NifLayout layouts[] = {
    {"NiTransformController", .fields = CONTROLLER " 4"},
    {"NiVisController", .fields = CONTROLLER " 4"},
    {"NiAlphaController", .fields = CONTROLLER " 4"},
    {"NiMaterialColorController", .fields = CONTROLLER " 6"},
    {"NiTextureTransformController", .fields = CONTROLLER " 13"},
    {"NiMultiTargetTransformController", CONTROLLER, skip_targets},
    {"NiIntegerExtraData", .fields = "s 4"},
    {"NiBinaryExtraData", .fields = "s *1"},
    {"NiFloatsExtraData", .fields = "s *4"},
    {"NiFloatExtraData", .fields = "s 4"},
    {"NiStringExtraData", .fields = "s s"},
    {"NiBooleanExtraData", .fields = "s 1"},
    {"NiTextKeyExtraData", .fields = "s t"},
    {"NiControllerSequence", .fields = "s c 28 s p"},
    {"NiStringPalette", .fields = "*1 4"},
    {"NiTransformInterpolator", .fields = "36"},
    {"NiBSplineTransformInterpolator", .fields = "60"},
    {"NiBSplineCompTransformInterpolator", .fields = "84"},
    {"NiBSplineCompFloatInterpolator", .fields = "32"},
    {"NiBSplineCompPoint3Interpolator", .fields = "40"},
    {"NiFloatInterpolator", .fields = "8"},
    {"NiPoint3Interpolator", .fields = "16"},
    {"NiBoolInterpolator", .fields = "5"},
    {"NiBoolTimelineInterpolator", .fields = "5"},
    {"NiBSplineData", .fields = "*4 *2"},
    {"NiBSplineBasisData", .fields = "4"},
    {"NiTransformData", .fields = "r v f"},
    {"NiFloatData", .fields = "f"},
    {"NiPosData", .fields = "v"},
    {"NiBoolData", .fields = "b"},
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

static const NifLayout *find_layout(const NifLayout *table, size_t count, Bytes type)
{
    for (const NifLayout *layout = table; layout < table + count; layout++)
        if (bytes_equal(type, bytes_of_text(layout->type)))
            return layout;
    return NULL;
}

bool nif_layout_skip(const Nif *nif, Bytes type, Reader *reader)
{
    const NifLayout *layout = find_layout(layouts, COUNT_OF(layouts), type);
    if (!layout && nif->version <= NIF_LAST_UNPACKED)
        layout = find_layout(model_layouts, COUNT_OF(model_layouts), type);
    if (!layout || nif->version < OLDEST_KNOWN)
        return false;
    for (const char *field = layout->fields; *field; field += strspn(field, " ")) {
        skip_field(nif, field, reader);
        field += strcspn(field, " ");
    }
    if (layout->skip_rest)
        layout->skip_rest(nif, reader);
    return true;
}
