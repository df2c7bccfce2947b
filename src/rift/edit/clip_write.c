#include "clip_write.h"

#include "creaturefs/rift/nif_writer.h"

#include <float.h>

#define CONTROLLER "NiTransformController"
#define NAMES_SIZE 20  /* the five names that an evaluator begins with */
#define TARGET_SIZE 24 /* those, and its flags */
#define TIMES_SIZE 8   /* a spline's start and end, which its two references follow */

/* What an evaluator says of its channels, and of itself. */
enum { CHANNEL_FLOAT = 3, CHANNEL_VECTOR = 4, CHANNEL_ROTATION = 5, CHANNEL_POSED = 0x40 };

enum { EVALUATOR_OF_TRANSFORM = 2 };

typedef struct {
    const Clip *clip;
    const Nif *nif;
    NifWriter *writer;
    bool has_evaluators;
    float duration;
    uint32_t *users; /* for each block: how many tracks or splines refer to it */
    Blob *sequence;
    Blob *links; /* the new ones, which join the sequence at the end */
    size_t link_count;
} ClipWriter;

/* Finds the blocks of points and of their count for a spline of any kind, read by us or not. */
static bool read_spline_blocks(const ClipWriter *writer, int32_t block, int32_t found[2])
{
    Bytes type = writer->nif->blocks[block].type;
    if (!bytes_begin_with(type, "NiBSpline") || memmem(type.data, type.size, "Data", 4))
        return false;
    Reader reader = nif_open(writer->nif, block);
    reader_take(&reader, memmem(type.data, type.size, "Evaluator", 9) ? TARGET_SIZE : 0);
    reader_take(&reader, TIMES_SIZE);
    found[0] = reader_i32(&reader);
    found[1] = reader_i32(&reader);
    return !reader.failed && nif_is(writer->nif, found[0], "NiBSplineData") &&
           nif_is(writer->nif, found[1], "NiBSplineBasisData");
}

static void count_users(ClipWriter *writer)
{
    for (size_t i = 0; i < writer->clip->track_count; i++)
        writer->users[writer->clip->tracks[i].block]++;
    for (int32_t block = 0, found[2]; block < (int32_t)writer->nif->block_count; block++) {
        if (read_spline_blocks(writer, block, found)) {
            writer->users[found[0]]++;
            writer->users[found[1]]++;
        }
    }
}

/* An empty block. An old one that nothing else uses is taken again, so that saving a clip many
 * times does not make it grow. */
static int32_t take_block(ClipWriter *writer, int32_t old, const char *type, Blob **body)
{
    if (old == NIF_NONE || writer->users[old] != 1)
        return nif_writer_add(writer->writer, type, body);
    *body = nif_writer_reset(writer->writer, old, type);
    return old;
}

static void put_names(ClipWriter *writer, Blob *out, Bytes node)
{
    nif_writer_bytes(writer->writer, out, node);
    nif_writer_string(writer->writer, out, NULL);
    nif_writer_string(writer->writer, out, CONTROLLER);
    nif_writer_string(writer->writer, out, NULL);
    nif_writer_string(writer->writer, out, NULL);
}

static void put_target(ClipWriter *writer, Blob *out, const TrackEdit *edit)
{
    static const unsigned kinds[PART_COUNT] = {CHANNEL_VECTOR, CHANNEL_ROTATION, CHANNEL_FLOAT};
    Reader old = nif_open(writer->nif, edit->old ? edit->old->block : NIF_NONE);
    Bytes target = reader_bytes(&old, TARGET_SIZE);
    if (target.size)
        blob_append(out, target.data, NAMES_SIZE);
    else
        put_names(writer, out, edit->node);
    unsigned curved = track_parts(edit->curves), posed = edit->old ? edit->old->posed : 0;
    for (size_t part = 0; part < PART_COUNT; part++) {
        if (curved >> part & 1)
            blob_u8(out, kinds[part]);
        else
            blob_u8(out, posed >> part & 1 ? kinds[part] | CHANNEL_POSED : 0);
    }
    blob_u8(out, target.size ? target.data[TARGET_SIZE - 1] : EVALUATOR_OF_TRANSFORM);
}

static void put_pose(Blob *out, const TrackEdit *edit)
{
    Transform pose = edit->old ? edit->old->pose : NO_TRANSFORM;
    unsigned posed = edit->old ? edit->old->posed & ~track_parts(edit->curves) : 0;
    const float values[PART_COUNT][4] = {
        {pose.translation.x, pose.translation.y, pose.translation.z},
        {pose.rotation.w, pose.rotation.x, pose.rotation.y, pose.rotation.z},
        {pose.scale.x}};
    for (size_t part = 0; part < PART_COUNT; part++)
        for (size_t i = 0; i < value_width(part_values[part]); i++)
            blob_f32(out, posed >> part & 1 ? values[part][i] : -FLT_MAX);
}

static void put_curves(Blob *out, Blob *data, Blob *basis, ClipTrack curves)
{
    SCOPED Blob *points = blob_new();
    size_t point_count = 0;
    for (size_t part = 0; part < PART_COUNT; part++) {
        const Curve *curve = track_curve(&curves, part);
        blob_u32(out, curve->kind ? points->size / 2 : NO_HANDLE);
        if (curve->kind) {
            blob_append(points, curve->data, curve->count * curve_stride(curve));
            point_count = curve->count;
        }
    }
    for (size_t part = 0; part < PART_COUNT; part++) {
        const Curve *curve = track_curve(&curves, part);
        blob_f32(out, curve->kind ? curve->centre : FLT_MAX);
        blob_f32(out, curve->kind ? curve->half_range : FLT_MAX);
    }
    blob_u32(data, 0); /* no points that are floats */
    blob_u32(data, points->size / 2);
    blob_append(data, points->data, points->size);
    blob_u32(basis, point_count);
}

static int32_t write_spline(ClipWriter *writer, const TrackEdit *edit)
{
    int32_t old = edit->old ? edit->old->block : NIF_NONE, arrays[2];
    if (old == NIF_NONE || writer->users[old] != 1 || !read_spline_blocks(writer, old, arrays))
        arrays[0] = arrays[1] = NIF_NONE;
    Blob *out, *data, *basis;
    int32_t block = take_block(writer, old,
                               writer->has_evaluators ? "NiBSplineCompTransformEvaluator"
                                                      : "NiBSplineCompTransformInterpolator",
                               &out);
    if (writer->has_evaluators)
        put_target(writer, out, edit);
    blob_f32(out, writer->clip->start);
    blob_f32(out, writer->clip->start + writer->duration);
    nif_put_i32(out, take_block(writer, arrays[0], "NiBSplineData", &data));
    nif_put_i32(out, take_block(writer, arrays[1], "NiBSplineBasisData", &basis));
    put_pose(out, edit);
    put_curves(out, data, basis, *edit->curves);
    return block;
}

/* Adds a name to a NiStringPalette, whose length stands before and after its text. */
static size_t add_to_palette(Blob *palette, Bytes name)
{
    Reader reader = reader_at(bytes_of(palette), 0);
    size_t offset = nif_sized(&reader).size;
    blob_resize(palette, 4 + offset);
    blob_append(palette, name.data, name.size);
    blob_u8(palette, 0);
    put_u32(palette->data, palette->size - 4);
    blob_u32(palette, palette->size - 4);
    return offset;
}

/* The last field of such a sequence refers to its palette. */
static void put_names_in_palette(ClipWriter *writer, Bytes node)
{
    size_t at = writer->sequence->size - 4;
    Reader reader = reader_at(bytes_of(writer->sequence), at);
    int32_t block = reader_i32(&reader);
    Blob *palette;
    if (nif_writer_is(writer->writer, block, "NiStringPalette")) {
        palette = nif_writer_body(writer->writer, block);
    } else {
        block = nif_writer_add(writer->writer, "NiStringPalette", &palette);
        put_u32(writer->sequence->data + at, (uint32_t)block);
    }
    nif_put_i32(writer->links, block);
    blob_u32(writer->links, add_to_palette(palette, node));
    nif_put_i32(writer->links, NIF_NONE);
    blob_u32(writer->links, add_to_palette(palette, bytes_of_text(CONTROLLER)));
    nif_put_i32(writer->links, NIF_NONE);
    nif_put_i32(writer->links, NIF_NONE);
}

static void add_link(ClipWriter *writer, int32_t block, Bytes node)
{
    writer->link_count++;
    nif_put_i32(writer->links, block);
    if (writer->has_evaluators)
        return;
    nif_put_i32(writer->links, NIF_NONE); /* no controller of its own */
    if (writer->nif->version >= NIF_SINCE_STRING_TABLE)
        put_names(writer, writer->links, node);
    else
        put_names_in_palette(writer, node);
}

/* Where an offset in the file lies in the sequence's block. */
static size_t in_sequence(const ClipWriter *writer, size_t offset)
{
    return offset - writer->nif->blocks[writer->clip->stored.block].offset;
}

static void finish_sequence(ClipWriter *writer)
{
    const Clip *clip = writer->clip;
    Blob *sequence = writer->sequence;
    if (writer->duration != clip->duration) {
        SCOPED Blob *stop = blob_new();
        blob_f32(stop, clip->start + writer->duration);
        memcpy(sequence->data + in_sequence(writer, clip->stored.stop_at), stop->data, stop->size);
    }
    put_u32(sequence->data + in_sequence(writer, clip->stored.count_at),
            clip->track_count + clip->skipped_count + writer->link_count);
    size_t end = in_sequence(writer, clip->stored.links_end);
    blob_append(writer->links, sequence->data + end, sequence->size - end);
    blob_resize(sequence, end);
    blob_append(sequence, writer->links->data, writer->links->size);
}

Blob *clip_write(const Clip *clip, const TrackEdit *edits, size_t count, float duration,
                 Error *error)
{
    SCOPED Nif *nif = nif_read(clip->stored.file, error);
    if (!nif)
        return NULL;
    ClipWriter writer = {clip,
                         nif,
                         object_adopt(nif, nif_writer_of(nif)),
                         nif_is(nif, clip->stored.block, "NiSequenceData"),
                         duration,
                         object_alloc(nif, nif->block_count, sizeof *writer.users),
                         .links = object_adopt(nif, blob_new())};
    writer.sequence = nif_writer_body(writer.writer, clip->stored.block);
    count_users(&writer);
    for (size_t i = 0; i < count; i++) {
        const TrackEdit *edit = &edits[i];
        int32_t block = write_spline(&writer, edit);
        if (edit->old)
            put_u32(writer.sequence->data + in_sequence(&writer, edit->old->link_at),
                    (uint32_t)block);
        else
            add_link(&writer, block, edit->node);
    }
    finish_sequence(&writer);
    return nif_writer_finish(writer.writer);
}
