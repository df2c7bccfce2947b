/* A NIF as a model and as a clip, through glTF and the renderer. The input may be a model and then
 * a clip for it, back to back.
 *
 * Seeds: rift/pauldrons.nif */
#include "support.h"

#include "rift/draw/render.h"
#include "rift/edit/clip_write.h"
#include "rift/gltf/gltf.h"
#include "rift/scene/graft.h"

#include <stdlib.h>

/* Longer clips take the same paths, only for longer. */
#define LONGEST_SECONDS 5
#define MOST_ELEMENTS 20000

static void show(const RiftModel *model, const Clip *clip, UpAxis up)
{
    Error error;
    SCOPED Rig *rig = rig_new(model, clip);
    if (rig_seconds(rig) > LONGEST_SECONDS || rig->model->element_count > MOST_ELEMENTS)
        return;
    SCOPED Cache *cache = cache_new(0);
    drop(gltf_write(rig, up, "fuzz", cache, &error));
    SCOPED Rendering *rendering = rendering_new(rig, up, &error);
    SCOPED Sprite *sprite = rendering ? rendering_sprite(rendering, 1) : NULL;
    if (sprite)
        drop(sprite_decode(sprite, sprite->frame_count / 2, &error));
}

static void wear_embedded_textures(RiftModel *model)
{
    for (size_t i = 0; model && i < model->mesh_count; i++) {
        model->meshes[i].worn = MAP_BASE;
        model->meshes[i].texture = model->meshes[i].surface.maps[MAP_BASE].embedded;
    }
}

/* Gives every other track a new spline, and adds one. The result must be a NIF again. */
static void rewrite(const Clip *clip)
{
    static const uint8_t points[SPLINE_ORDER * 6];
    const ClipTrack curves = {
        .translation = {CURVE_COMPACT_SPLINE, VALUE_VECTOR, points, .count = SPLINE_ORDER}};
    TrackEdit edits[8] = {{bytes_of_text("new"), NULL, &curves}};
    size_t count = 1;
    for (size_t i = 0; i < clip->track_count && count < COUNT_OF(edits); i += 2)
        if (clip->tracks[i].kind == TRACK_TRANSFORM)
            edits[count++] = (TrackEdit){clip->tracks[i].node, &clip->tracks[i], &curves};
    Error error;
    SCOPED Blob *written = clip_write(clip, edits, count, clip->duration, &error);
    SCOPED Nif *nif = nif_read(bytes_of(written), &error);
    if (!nif && error.code != EFBIG)
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Error error;
    Bytes bytes = {data, size};
    SCOPED Nif *nif = nif_read(bytes, &error);
    if (nif && nif_prove(bytes) == PROOF_CUT_SHORT)
        abort();
    if (!nif)
        return 0;
    SCOPED Blob *first = blob_copy((Bytes){data, nif->end});
    SCOPED Blob *second = blob_copy((Bytes){data + nif->end, size - nif->end});
    SCOPED RiftModel *model = model_read(first, &error);
    SCOPED Clip *clip = clip_read(model ? second : first, 0, &error);
    wear_embedded_textures(model);
    if (clip)
        rewrite(clip);
    SCOPED RiftModel *dressed =
        model && size % 4 == 0 ? model_graft(model, model, "body", &error) : NULL;
    if (model || clip)
        show(dressed ? dressed : model, clip, size % 2 ? UP_Z : UP_Y);
    return 0;
}
