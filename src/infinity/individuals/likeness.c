#include "likeness.h"
#include "figure.h"

#include "infinity/source/resources.h"
#include "infinity/view/portrait.h"
#include "infinity/view/sprites.h"

#include <stdlib.h>

static DyedPart part_showing(const CreFigure *figure, Name file)
{
    for (DyedPart part = PART_WEAPON; part < PART_COUNT; part++) {
        const IeLayer *layer = figure->layers[part];
        if (layer && (layer->doll == file || file_set_has(layer->art.files, file)))
            return part;
    }
    return PART_BODY;
}

static Picture *load_from(void *store, Name name, Error *error)
{
    return load_picture(store, name, error);
}

/* `move` is NULL for a paper doll. */
static Palette *look_of(Tree *tree, const CreFigure *figure, const Move *move, Name file,
                        Error *error)
{
    SCOPED Sprite *sprite = tree_sprite(tree, (SpriteName){.file = file}, error);
    if (!sprite)
        return NULL;
    DyedPart part = part_showing(figure, file);
    SpriteInputs inputs = {sprite_colouring(sprite), .load_bmp = load_from, .context = tree->store};
    if (move && file_set_has(figure->body->art.files, file))
        inputs.replacement_palette = slot_palette(tree->store, figure->slot, move);
    /* A character's equipment takes colours as the body does, whatever stand-ins it is stored in.
     */
    if (part != PART_BODY && figure->body->scheme->layers == LAYERS_BY_HEIGHT)
        inputs.colouring.false_colour = true;
    if (inputs.colouring.wide_ranges && figure->wide_ranges)
        inputs.colouring.wide_ranges = figure->wide_ranges;
    return sprite_dyed_palette(sprite, &inputs, &figure->dyes[part], error);
}

static bool dye_cels(Tree *tree, const CreFigure *figure, const Key *shown, Sequence *sequence,
                     Error *error)
{
    const Scheme *scheme = figure->body->scheme;
    const Move *move = shown->action < scheme->move_count ? &scheme->moves[shown->action] : NULL;
    SCOPED Map *looks = map_new();
    for (Cel *cel = sequence->cels; cel < sequence->cels + sequence->cel_count; cel++) {
        Name file = cel->sprite.file;
        cel->look = map_get(looks, key_of(file));
        if (!cel->look)
            cel->look = object_adopt(sequence, look_of(tree, figure, move, file, error));
        if (!cel->look && is_unreadable(error))
            return false;
        map_put(looks, key_of(file), cel->look);
    }
    return true;
}

static int turns_from_portrait(unsigned side)
{
    int turns = abs((int)side - PORTRAIT_SIDE);
    return MIN(turns, SIDE_COUNT - turns);
}

/* The sequence of an action that faces south-west, or comes nearest to it. */
static Answer find_view(Tree *tree, const Node *action, Node *view, Error *error)
{
    SCOPED Listing *listing = tree_list(tree, action, error);
    if (!listing)
        return UNREADABLE;
    const Node *best = NULL;
    for (size_t i = 0; i < listing->count; i++) {
        const Node *node = &listing->entries[i].node;
        if (has_extension(listing->entries[i].name, "gif") &&
            (!best || turns_from_portrait(node->key.side) < turns_from_portrait(best->key.side)))
            best = node;
    }
    if (best)
        *view = *best;
    return best ? FOUND : ABSENT;
}

static bool fail_unless_unreadable(Answer answer, const Key *key, Error *error)
{
    return answer != UNREADABLE &&
           FAIL(error, ENOENT, "%s no longer has this picture", key->subject);
}

static bool build_action(Tree *tree, const Key *key, Purpose purpose, Sequence *sequence,
                         Error *error)
{
    CreFigure figure;
    Node outfit, action, view;
    if (!figure_of(tree, key->subject, &figure, error))
        return false;
    Answer answer = figure.body ? figure_find_outfit(tree, &figure, &outfit, error) : ABSENT;
    if (answer == FOUND)
        answer = tree_lookup(tree, &outfit, key->weapon, &action, error);
    if (answer == FOUND)
        answer = find_view(tree, &action, &view, error);
    if (answer != FOUND)
        return fail_unless_unreadable(answer, key, error);
    return view.sequence->build(tree, &view.key, purpose, sequence, error) &&
           dye_cels(tree, &figure, &view.key, sequence, error);
}

static bool build_portrait(Tree *tree, const Key *key, Purpose purpose, Sequence *sequence,
                           Error *error)
{
    CreFigure figure;
    if (!figure_of(tree, key->subject, &figure, error))
        return false;
    if (!figure.body)
        return fail_unless_unreadable(ABSENT, key, error);
    Key shown = {figure.creature->id, .weapon = figure.outfit};
    return build_outfit_portrait(tree, &shown, purpose, sequence, error) &&
           dye_cels(tree, &figure, &shown, sequence, error);
}

const SequenceKind individual_action = {.build = build_action};
const SequenceKind individual_portrait = {.build = build_portrait};
