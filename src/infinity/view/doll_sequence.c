/* Paper dolls: one still picture, from a PLT or from the two halves in a BAM. */
#include "sequences.h"

#define LOWER_HALF_DROP 80

static Sprite *open_doll(const Outfit *outfit, Name file)
{
    SCOPED Sprite *sprite =
        file ? tree_sprite_if_sound(outfit->tree, (SpriteName){.file = file}) : NULL;
    return sprite && sprite_cycle(sprite, 0)->has_art ? hold(sprite) : NULL;
}

static bool is_drawn(const Outfit *outfit, Name file)
{
    SCOPED Sprite *sprite = open_doll(outfit, file);
    return sprite;
}

static Name body_doll(const Outfit *outfit, unsigned variant)
{
    const FileSet *dolls = outfit->body->dolls;
    return variant < dolls->count ? dolls->names[variant] : NULL;
}

bool outfit_offers_doll(const Outfit *outfit, unsigned variant)
{
    bool shows_a_layer = !outfit->layer_count;
    for (size_t i = 0; i < outfit->layer_count && !shows_a_layer; i++)
        shows_a_layer = is_drawn(outfit, outfit->layers[i]->doll);
    return shows_a_layer && is_drawn(outfit, body_doll(outfit, variant));
}

/* The pieces of a doll line up at its top left corner, which is a BAM's ground point. */
static Rect corner_of(const Sprite *sprite)
{
    return sprite_is_plt(sprite) ? sprite->frames[0].box : (Rect){0};
}

static void add_piece(Sequence *sequence, const Outfit *outfit, Name file, Rect corner)
{
    SCOPED Sprite *sprite = open_doll(outfit, file);
    if (!sprite)
        return;
    const Cycle *cycle = sprite_cycle(sprite, 0);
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
}

static bool build(Tree *tree, const Key *key, Purpose purpose, Sequence *sequence, Error *error)
{
    static const Depth depths[] = {DEPTH_HELMET, DEPTH_WEAPON, DEPTH_OFF_HAND};
    (void)purpose;
    Outfit outfit;
    if (!outfit_of(tree, key, &outfit, error))
        return false;
    Name file = body_doll(&outfit, key->flags & KEY_VARIANT_MASK);
    SCOPED Sprite *body = open_doll(&outfit, file);
    if (!body)
        return FAIL(error, ENOENT, "%s no longer has this paper doll", key->subject);
    bool layer_alone = key->flags & KEY_LAYER_ALONE;
    sequence_add_step(sequence, FRAME_MILLISECONDS);
    if (!layer_alone)
        add_piece(sequence, &outfit, file, corner_of(body));
    for (size_t i = 0; i < COUNT_OF(depths); i++) {
        const IeLayer *layer = outfit_layer_at(&outfit, depths[i]);
        if (layer)
            add_piece(sequence, &outfit, layer->doll, corner_of(body));
    }
    sequence->cycle = "0";
    if (outfit.layer_count && !layer_alone)
        sequence->why_read_only = WHY_LAYERS_ARE_READ_ONLY;
    return true;
}

static void list_layer(Tree *tree, const Key *key, Listing *listing)
{
    Outfit outfit;
    Error gone;
    if (key->flags & KEY_LAYER_ALONE || !outfit_of(tree, key, &outfit, &gone) ||
        outfit.layer_count != 1)
        return;
    Key alone = *key;
    alone.flags |= KEY_LAYER_ALONE;
    listing_add(listing, LAYER_FOLDER, sequence_folder(&doll_sequence, alone));
}

const SequenceKind doll_sequence = {.build = build, .list_more = list_layer};
