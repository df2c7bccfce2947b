#include "pictures.h"

#include "action.h"
#include "creaturefs/base/hash.h"
#include "rift/draw/render.h"

#define FRAME_MILLISECONDS (1000.0 / FRAMES_PER_SECOND)
#define PORTRAIT_SIDE 7 /* se */

static const char *const resting_actions[] = {"idle", "stand"};

uint64_t rift_sprite_context(Tree *tree, const SpriteName *name)
{
    return model_version(tree, name->with, name->variant);
}

static Rendering *make_rendering(Tree *tree, const SpriteName *name, Error *error)
{
    SCOPED RiftModel *model = decoded_model(tree, name->with, name->variant, error);
    if (!model)
        return NULL;
    bool has_clip = name->file != name->with;
    SCOPED Clip *clip = has_clip ? decoded_clip(tree, name->file, name->item, error) : NULL;
    if (has_clip && !clip)
        return NULL;
    SCOPED Rig *rig = rig_new(model, clip);
    return rendering_new(rig, up_axis(tree), error);
}

/* No picture can be saved, so no batch ever makes `content` newer than what the store shows. */
Sprite *rift_open_sprite(Tree *tree, const SpriteName *name, const Blob *content, Error *error)
{
    (void)content;
    uint64_t files =
        hash_mix(store_version(tree->store, name->file), rift_sprite_context(tree, name));
    uint64_t key = hash_mix(hash_pointer(files, &clip_pictures), name->item);
    SCOPED Rendering *rendering = cache_get(tree->cache, key);
    if (!rendering)
        rendering = cache_put(tree->cache, key, make_rendering(tree, name, error));
    return rendering ? rendering_sprite(rendering, name->view) : NULL;
}

static void add_frame(Sequence *sequence, const Sprite *sprite, SpriteName name, size_t frame)
{
    sequence_add_step(sequence, FRAME_MILLISECONDS);
    sequence_add_cel(sequence, sprite, (Cel){.sprite = name, .frame = (uint32_t)frame});
}

static bool build_clip(Tree *tree, const Key *key, Purpose purpose, Sequence *sequence,
                       Error *error)
{
    SCOPED RiftAction *action = action_of(tree, key, error);
    SCOPED Clip *clip = action ? decoded_clip(tree, action->file, action->index, error) : NULL;
    if (!clip)
        return false;
    SpriteName name = {action->file, action->creature->model, key->variant, (uint32_t)action->index,
                       key->side};
    if (!name.with)
        return FAIL(error, ENOENT, "the model of %s has gone", key->subject);
    SCOPED Sprite *sprite = tree_sprite(tree, name, error);
    if (!sprite)
        return false;
    sequence->cycle = clip_cycle_name(clip);
    for (size_t frame = 0; frame < sprite->frame_count; frame++)
        add_frame(sequence, sprite, name, frame);
    bool goes_back = purpose == FOR_PREVIEW && clip->cycle == CYCLE_BACK_AND_FORTH;
    for (size_t frame = sprite->frame_count - 1; goes_back && frame > 1; frame--)
        add_frame(sequence, sprite, name, frame - 1);
    return true;
}

const SequenceKind clip_pictures = {.build = build_clip};

/* The one with the shortest name among those that sound like standing still. */
static bool find_resting_action(Tree *tree, const RiftCreature *creature, SpriteName *found)
{
    Error ignored; /* logged when the folder is listed */
    const RiftWeapon *weapon = creature->weapons;
    SCOPED Kfb *kfb = weapon ? decoded_kfb(tree, weapon->kfb, &ignored) : NULL;
    if (!kfb)
        return false;
    SCOPED Kfm *kfm = decoded_kfm(tree, creature->kfm);
    SCOPED Strings *names = action_names(kfb, kfm, creature->stem, weapon->set);
    size_t shortest = SIZE_MAX;
    for (size_t i = 0; i < names->count; i++) {
        for (size_t j = 0; j < COUNT_OF(resting_actions); j++) {
            if (strstr(names->items[i], resting_actions[j]) && strlen(names->items[i]) < shortest) {
                shortest = strlen(names->items[i]);
                found->file = weapon->kfb;
                found->item = (uint32_t)i;
            }
        }
    }
    return shortest != SIZE_MAX;
}

static bool build_portrait(Tree *tree, const Key *key, Purpose purpose, Sequence *sequence,
                           Error *error)
{
    (void)purpose;
    const RiftCreature *creature = rift_creature(tree, key, error);
    SCOPED RiftModel *model = creature ? model_if_sound(tree, creature, key->variant) : NULL;
    if (!model)
        return creature;
    const SpriteName stored = {creature->model, creature->model, key->variant, 0, PORTRAIT_SIDE};
    SpriteName name = stored;
    SCOPED Sprite *sprite =
        find_resting_action(tree, creature, &name) ? tree_sprite(tree, name, error) : NULL;
    if (!sprite)
        sprite = tree_sprite(tree, name = stored, error);
    if (sprite)
        add_frame(sequence, sprite, name, 0);
    return sprite;
}

const SequenceKind creature_portrait = {.build = build_portrait};
