#include "creaturefs/rift/game.h"

#include "rift/format/naming.h"
#include "rift/source/sources.h"
#include "rift/texture/pixel_block.h"
#include "rift/view/creatures.h"
#include "rift/view/decoded.h"
#include "rift/view/folders.h"
#include "rift/view/pictures.h"
#include "rift/view/textures.h"

/* Content of a kind that we do not read is worth a warning, but it is not damaged. */
static bool is_merely_unread(Name name, Error *error)
{
    if (error->code != ENOTSUP)
        return false;
    error_prefix(error, "%s", name);
    return leave_out(error);
}

static bool check_kfm(Tree *tree, Name name, const Blob *content, Error *error)
{
    (void)tree, (void)name;
    SCOPED Kfm *kfm = kfm_read(content, error);
    return kfm;
}

static bool check_payload(const KfbGroup *group, const Blob *payload, Error *error)
{
    if (payload->size != group->stated_size)
        return FAIL(error, EDAMAGED, "it has %zu bytes, but its length block says %u",
                    payload->size, group->stated_size);
    SCOPED Clip *clip = clip_read(payload, 0, error);
    return clip;
}

static bool check_kfb(Tree *tree, Name name, const Blob *content, Error *error)
{
    (void)tree;
    SCOPED Kfb *kfb = kfb_read(content, error);
    for (size_t i = 0; kfb && i < kfb->count; i++) {
        SCOPED Blob *payload = kfb_inflate(kfb, i, error);
        if (!payload)
            return false;
        if (check_payload(&kfb->groups[i], payload, error))
            continue;
        kfb_blame(kfb, i, error);
        if (!is_merely_unread(name, error))
            return false;
    }
    return kfb;
}

static bool check_kf(Tree *tree, Name name, const Blob *content, Error *error)
{
    (void)tree;
    SCOPED Clip *clip = clip_read(content, 0, error);
    return clip || is_merely_unread(name, error);
}

static bool check_texture(Tree *tree, Name name, const Blob *content, Error *error)
{
    (void)tree;
    SCOPED Texture *texture = parse_texture(name, content, error);
    return texture || is_merely_unread(name, error);
}

static bool check_nif(Tree *tree, Name name, const Blob *content, Error *error)
{
    if (is_pixel_file(bytes_of(content)))
        return check_texture(tree, name, content, error);
    SCOPED RiftModel *model = model_read(content, error);
    return model || is_merely_unread(name, error);
}

static const SourceKind *const kinds[] = {&install_source, NULL};

static const ResourceType types[] = {
    {"KFM", .check = check_kfm}, {"KFB", .check = check_kfb},     {"NIF", .check = check_nif},
    {"KF", .check = check_kf},   {"DDS", .check = check_texture}, {0},
};

static const GameOption options[] = {
    {"names", "FILE", "file names, plain or gzip, with a name or hash:name on each line"},
    {"db", "FILE", "an already decrypted telara.db"},
    {"up", "y|z", "the models' up axis; y by default"},
    {0},
};

const Game rift_game = {
    .title = "RIFT",
    .rules = {.game = "rift",
              .kinds = kinds,
              .add_layers = rift_add_layers,
              .is_resource = is_rift_resource,
              .is_lower_case = any_name},
    .claim = rift_claim,
    .types = types,
    .options = options,
    .catalogue = rift_catalogue,
    .list = rift_list,
    .lookup_root = rift_lookup_root,
    .portrait = &creature_portrait,
    .open_sprite = rift_open_sprite,
    .sprite_context = rift_sprite_context,
};
