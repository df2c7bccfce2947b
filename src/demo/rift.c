/* The RIFT demo: loose files for one creature, and a part to graft onto it. */
#include "creaturefs/demo/demo.h"

#include "creaturefs/base/name.h"
#include "creaturefs/rift/nif_writer.h"
#include "rift_figure.h"

#include <string.h>

#define ZLIB_LEVEL 6

static const struct {
    int32_t id;
    RiftMotion motion;
    const char *set, *action, *triggers;
} sequences[] = {
    {100, RIFT_IDLE, "unarmed", "idle", ""},
    {110, RIFT_RUN, "unarmed", "run", "footstep 0.0, footstep 0.4\n"},
    {120, RIFT_WAVE, "unarmed", "wave", ""},
    {190, RIFT_DIE, "unarmed", "die", "thud 0.9\n"},
    {200, RIFT_GUARD, "2h_staff", "idle", ""},
    {210, RIFT_STRIKE, "2h_staff", "attack", "hit 0.5\n"},
};

static Name sequence_name(size_t index)
{
    return name_format("sentinel_%s_%s", sequences[index].set, sequences[index].action);
}

static Blob *make_kfm(void)
{
    Blob *out = blob_copy(bytes_of_text(";Gamebryo KFM File Version 2.6.0.0b\n"));
    blob_u8(out, 1); /* little-endian */
    nif_put_sized(out, bytes_of_text("sentinel.nif"));
    nif_put_sized(out, bytes_of_text(rift_bones[JOINT_ROOT].name));
    blob_u32(out, 1); /* the default transitions: their types, and their durations */
    blob_u32(out, 0);
    put_floats(out, (float[]){0.1F, 0.1F}, 2);
    blob_u32(out, COUNT_OF(sequences));
    for (size_t i = 0; i < COUNT_OF(sequences); i++) {
        nif_put_i32(out, sequences[i].id);
        nif_put_sized(out, bytes_of_text(name_format("%s.kf", sequence_name(i))));
        nif_put_sized(out, bytes_of_text(sequence_name(i)));
        put_floats(out, (float[]){0, 0}, 2); /* of unknown meaning */
        blob_u32(out, 0);                    /* transitions */
    }
    blob_u32(out, 0); /* groups */
    return out;
}

static Blob *make_kfb(const char *set)
{
    SCOPED NifWriter *writer = nif_writer_new();
    for (size_t i = 0; i < COUNT_OF(sequences); i++) {
        if (strcmp(sequences[i].set, set) != 0)
            continue;
        SCOPED Blob *clip = rift_demo_clip(sequences[i].motion, sequence_name(i));
        kfb_writer_add(writer, sequences[i].id, bytes_of(clip),
                       bytes_of_text(sequences[i].triggers), ZLIB_LEVEL);
    }
    return nif_writer_finish(writer);
}

bool demo_write_rift(const char *folder, Error *error)
{
    SCOPED Blob *kfm = make_kfm(), *unarmed = make_kfb("unarmed"), *staff = make_kfb("2h_staff");
    SCOPED Blob *model = rift_demo_model(RIFT_SENTINEL), *part = rift_demo_model(RIFT_PAULDRONS);
    SCOPED Blob *texture = rift_demo_texture();
    return demo_put(folder, RIFT_TEXTURE_FILE, texture, error) &&
           demo_put(folder, "sentinel.kfm", kfm, error) &&
           demo_put(folder, "sentinel.kfb", unarmed, error) &&
           demo_put(folder, "sentinel_2h_staff.kfb", staff, error) &&
           demo_put(folder, "sentinel.nif", model, error) &&
           demo_put(folder, "pauldrons.nif", part, error);
}
