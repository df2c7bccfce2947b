/* Paper dolls: one still picture, from a PLT or from the two halves in a BAM. */
#include "sequences.h"

#define LOWER_HALF_DROP 80

/* `file` may be NULL. After NULL there is nothing to draw, unless is_unreadable(error). */
static Sprite *open_doll(const Outfit *outfit, Name file, Error *error)
{
    if (!file)
        return FAIL_NULL(error, ENOENT, "%s has no such paper doll", outfit->body->art.prefix);
    SCOPED Sprite *sprite = tree_sprite_if_sound(outfit->tree, (SpriteName){.file = file}, error);
    if (!sprite)
        return NULL;
    if (!sprite_cycle_has_art(sprite, 0))
        return FAIL_NULL(error, ENOENT, "%s shows nothing", file);
    return hold(sprite);
}

static Answer find_doll_art(const Outfit *outfit, Name file, Error *error)
{
    SCOPED Sprite *sprite = open_doll(outfit, file, error);
    if (sprite)
        return FOUND;
    return is_unreadable(error) ? UNREADABLE : ABSENT;
}

static Name body_doll(const Outfit *outfit, unsigned variant)
{
    const FileSet *dolls = outfit->body->dolls;
    return variant < dolls->count ? dolls->names[variant] : NULL;
}

Answer outfit_offers_doll(const Outfit *outfit, unsigned variant, Error *error)
{
    Answer layer_art = outfit->layer_count ? ABSENT : FOUND;
    for (size_t i = 0; i < outfit->layer_count && layer_art == ABSENT; i++)
        layer_art = find_doll_art(outfit, outfit->layers[i]->doll, error);
    if (layer_art != FOUND)
        return layer_art;
    return find_doll_art(outfit, body_doll(outfit, variant), error);
}

/* The pieces of a doll line up at its top left corner, which is a BAM's ground point. */
static Rect corner_of(const Sprite *sprite)
{
    return sprite_is_plt(sprite) ? sprite->frames[0].box : (Rect){0};
}

static bool add_piece(Sequence *sequence, const Outfit *outfit, Name file, Rect corner,
                      Error *error)
{
    SCOPED Sprite *sprite = open_doll(outfit, file, error);
    if (!sprite)
        return !is_unreadable(error);
    const FrameList *cycle = sprite_cycle(sprite, 0);
    Rect own = corner_of(sprite);
    Cel half = {{.file = file}, cycle->frames[0], .dx = corner.x - own.x, .dy = corner.y - own.y};
    if (!sprite_frame_is_filler(sprite, half.frame))
        sequence_add_cel(sequence, sprite, half);
    size_t lower = 0;
    while (lower < cycle->count && cycle->frames[lower] == half.frame)
        lower++;
    if (lower < cycle->count && !sprite_frame_is_filler(sprite, cycle->frames[lower])) {
        half.frame = cycle->frames[lower];
        half.dy += LOWER_HALF_DROP;
        sequence_add_cel(sequence, sprite, half);
    }
    return true;
}

static bool build(Tree *tree, const Key *key, Purpose purpose, Sequence *sequence, Error *error)
{
    static const Depth depths[] = {DEPTH_HELMET, DEPTH_WEAPON, DEPTH_OFF_HAND};
    (void)purpose;
    Outfit outfit;
    if (!outfit_of(tree, key, &outfit, error))
        return false;
    Name file = body_doll(&outfit, key->flags & KEY_VARIANT_MASK);
    SCOPED Sprite *body = open_doll(&outfit, file, error);
    if (!body && is_unreadable(error))
        return false;
    if (!body)
        return FAIL(error, ENOENT, "%s no longer has this paper doll", key->subject);
    bool layer_alone = key->flags & KEY_LAYER_ALONE;
    sequence_add_step(sequence, FRAME_MILLISECONDS);
    if (!layer_alone && !add_piece(sequence, &outfit, file, corner_of(body), error))
        return false;
    for (size_t i = 0; i < COUNT_OF(depths); i++) {
        const IeLayer *layer = outfit_layer_at(&outfit, depths[i]);
        if (layer && !add_piece(sequence, &outfit, layer->doll, corner_of(body), error))
            return false;
    }
    sequence->cycle = "0";
    if (outfit.layer_count && !layer_alone)
        sequence->why_read_only = WHY_LAYERS_ARE_READ_ONLY;
    return true;
}

static bool list_layer(Tree *tree, const Key *key, Listing *listing, Error *error)
{
    Outfit outfit;
    if (!outfit_of(tree, key, &outfit, error))
        return false;
    if (key->flags & KEY_LAYER_ALONE || outfit.layer_count != 1)
        return true;
    Key alone = *key;
    alone.flags |= KEY_LAYER_ALONE;
    listing_add(listing, LAYER_FOLDER, sequence_folder(&doll_sequence, alone));
    return true;
}

const SequenceKind doll_sequence = {.build = build, .list_more = list_layer};
