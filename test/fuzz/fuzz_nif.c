/* A NIF as a model and as a clip, through glTF and the renderer. The input may be a model and then
 * a clip for it, back to back.
 *
 * Seeds: rift/pauldrons.nif */
#include "support.h"

#include "rift/draw/render.h"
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
    SCOPED RiftModel *dressed =
        model && size % 4 == 0 ? model_graft(model, model, "body", &error) : NULL;
    if (model || clip)
        show(dressed ? dressed : model, clip, size % 2 ? UP_Z : UP_Y);
    return 0;
}
