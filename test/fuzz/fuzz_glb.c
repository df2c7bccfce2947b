/* A saved sequence.glb, into the clip of a small figure. Whatever is accepted must give a clip that
 * can be read. Few mutations leave a GLB's lengths right, so input that begins with "{" is taken
 * for JSON, then a NUL and the buffer, and is wrapped here.
 *
 * Seeds: tree/rift/sentinel/unarmed/die/sequence.glb */
#include "support.h"

#include "creaturefs/rift/nif_writer.h"
#include "rift/edit/clip_import.h"
#include "rift/gltf/glb_read.h"
#include "rift/gltf/gltf.h"

#include <stdlib.h>

/* A chain of the demo's first bones. */
static const char *const bones[] = {"Scene Root", "hips_JNT", "chest_JNT", "head_JNT"};

static Clip *empty_clip(void)
{
    SCOPED NifWriter *writer = nif_writer_new();
    Blob *body;
    nif_writer_add_root(writer, nif_writer_add(writer, "NiSequenceData", &body));
    nif_writer_string(writer, body, NULL);
    blob_u32(body, 0);           /* tracks */
    nif_put_i32(body, NIF_NONE); /* text keys */
    blob_f32(body, 1);
    blob_resize(body, body->size + 16); /* how it plays and travels */
    SCOPED Blob *content = nif_writer_finish(writer);
    Error error;
    return clip_read(content, 0, &error);
}

static Rig *figure(void)
{
    SCOPED RiftModel *model = model_new();
    for (uint32_t i = 0; i < COUNT_OF(bones); i++)
        model_add_node(model, (ModelNode){bytes_of_text(bones[i]), i ? i - 1 : NO_NODE,
                                          .transform = NO_TRANSFORM});
    SCOPED Clip *clip = empty_clip();
    return rig_new(model, clip);
}

static Blob *wrapped(Bytes input)
{
    if (!bytes_begin_with(input, "{"))
        return blob_copy(input);
    size_t length = strnlen((const char *)input.data, input.size);
    size_t start = MIN(length + 1, input.size);
    Blob *glb = blob_copy(bytes_of_text(GLB_SIGNATURE));
    blob_u32(glb, GLB_VERSION);
    blob_u32(glb, 0);
    blob_u32(glb, length);
    blob_append(glb, "JSON", 4);
    blob_append(glb, input.data, length);
    blob_u32(glb, input.size - start);
    blob_append(glb, "BIN", 4);
    blob_append(glb, input.data + start, input.size - start);
    put_u32(glb->data + GLB_SIZE_AT, glb->size);
    return glb;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Error error;
    SCOPED Rig *rig = figure();
    SCOPED Cache *cache = cache_new(0);
    SCOPED Blob *served = gltf_write(rig, UP_Y, "fuzz", cache, &error);
    SCOPED Blob *saved = wrapped((Bytes){data, size});
    SCOPED ClipImport *import = clip_import(rig, bytes_of(served), bytes_of(saved), "fuzz", &error);
    if (!import)
        return 0;
    SCOPED Clip *clip = import->clip ? clip_read(import->clip, 0, &error) : NULL;
    if (glb_prove(bytes_of(saved)) != PROOF_WHOLE || (import->clip && !clip))
        abort();
    return 0;
}
