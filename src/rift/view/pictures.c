#include "pictures.h"

#include "action.h"
#include "creaturefs/base/hash.h"
#include "rift/draw/render.h"
#include "textures.h"

#define FRAME_MILLISECONDS (1000.0 / FRAMES_PER_SECOND)
#define PORTRAIT_SIDE 7 /* se */

static const char *const resting_actions[] = {"idle", "stand"};

typedef struct {
    Tree *tree;
    const SpriteName *name;
} RenderRequest;

bool rift_sprite_context(Tree *tree, const SpriteName *name, uint64_t *hash, Error *error)
{
    return textured_version(tree, (ModelName){name->with, name->variant}, hash, error);
}

static void *build_rendering(const void *context, Error *error)
{
    const RenderRequest *request = context;
    const SpriteName *name = request->name;
    SCOPED RiftModel *model =
        textured_model(request->tree, (ModelName){name->with, name->variant}, error);
    if (!model)
        return NULL;
    SCOPED Clip *clip = NULL;
    if (name->file != name->with) {
        clip = decoded_clip(request->tree, name->file, name->item, error);
        if (!clip)
            return NULL;
    }
    SCOPED Rig *rig = rig_new(model, clip);
    return rendering_new(rig, up_axis(request->tree), error);
}

/* No picture can be saved, so `content` is never newer than what the tree's store shows. */
Sprite *rift_open_sprite(Tree *tree, const SpriteName *name, const Blob *content, Error *error)
{
    static const CacheType renderings = {.build = build_rendering};
    (void)content;
    uint64_t model;
    if (!rift_sprite_context(tree, name, &model, error))
        return NULL;
    uint64_t files = hash_mix(store_version(tree->store, name->file), model);
    SCOPED Rendering *rendering = cache_obtain(
        tree->cache, &renderings, hash_mix(files, name->item), &(RenderRequest){tree, name}, error);
    if (!rendering)
        return NULL;
    return rendering_sprite(rendering, name->view);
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
    if (!action)
        return false;
    SCOPED Clip *clip = decoded_clip(tree, action->place.file, action->place.index, error);
    if (!clip)
        return false;
    SpriteName name = {action->place.file, action->model.file, action->model.parts,
                       (uint32_t)action->place.index, key->side};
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

/* The shortest of the names that sound like standing still, or `names->count` if there is none. */
static size_t find_resting_action(const Strings *names)
{
    size_t found = names->count, shortest = SIZE_MAX;
    for (size_t i = 0; i < names->count; i++) {
        for (size_t j = 0; j < COUNT_OF(resting_actions); j++) {
            if (strstr(names->items[i], resting_actions[j]) && strlen(names->items[i]) < shortest) {
                shortest = strlen(names->items[i]);
                found = i;
            }
        }
    }
    return found;
}

static bool add_first_frame(Tree *tree, SpriteName name, Sequence *sequence, Error *error)
{
    SCOPED Sprite *sprite = tree_sprite(tree, name, error);
    if (!sprite)
        return false;
    add_frame(sequence, sprite, name, 0);
    return true;
}

/* Shows the creature as it rests with its first weapon. `name` has the model and the side. */
static bool add_resting_frame(Tree *tree, const RiftCreature *creature, SpriteName name,
                              Sequence *sequence, Error *error)
{
    if (!creature->weapon_count)
        return FAIL(error, ENOENT, "%s has no animations", creature->stem);
    const RiftWeapon *weapon = &creature->weapons[0];
    SCOPED ClipPlaces *clips = weapon_clips(tree, weapon, error);
    if (!clips)
        return false;
    SCOPED Strings *names = action_names(tree, creature, weapon, clips, error);
    if (!names)
        return false;
    size_t resting = find_resting_action(names);
    if (resting == names->count)
        return FAIL(error, ENOENT, "%s: no animation sounds like standing still", creature->stem);
    name.file = clips->items[resting].file;
    name.item = (uint32_t)clips->items[resting].index;
    return add_first_frame(tree, name, sequence, error);
}

static bool build_portrait(Tree *tree, const Key *key, Purpose purpose, Sequence *sequence,
                           Error *error)
{
    (void)purpose;
    const RiftCreature *creature = rift_creature(tree, key, error);
    if (!creature)
        return false;
    ModelName name = rift_model_name(creature, key->variant);
    SCOPED RiftModel *model = model_if_sound(tree, name, decoded_model, error);
    if (!model)
        return !is_unreadable(error);
    const SpriteName stored = {name.file, name.file, name.parts, 0, PORTRAIT_SIDE};
    if (add_resting_frame(tree, creature, stored, sequence, error))
        return true;
    /* The model is shown as it is stored instead. Damage is logged when its folder is listed. */
    return !is_unreadable(error) && add_first_frame(tree, stored, sequence, error);
}

const SequenceKind creature_portrait = {.build = build_portrait};
