#include "spots.h"

#include <string.h>

/* Planescape draws these many sides, and mirrors the rest. */
#define SIDES_ON_THE_MOVE 9
#define SIDES_AT_REST 5

static Name main_file(const Body *body, const Move *move, bool e_file)
{
    Spelling spelling = {body->art.prefix, .e_file = e_file};
    return spell_file(move_pattern(move, &body->art), spelling);
}

/* A Planescape file that exists has the layout of its number of cycles. */
static const Layout *planescape_layout(Tree *tree, const Body *body, const Move *move, Error *error)
{
    Name file = body->named_files[move - body->scheme->moves];
    if (!file)
        file = main_file(body, move, false);
    if (!file_set_has(body->art.files, file)) {
        bool travels = strcmp(move->action, "walk") == 0 || strcmp(move->action, "run") == 0;
        return layout_for_cycle_count(travels ? SIDES_ON_THE_MOVE : SIDES_AT_REST);
    }
    SCOPED Sprite *sprite = tree_sprite_if_sound(tree, (SpriteName){.file = file}, error);
    if (!sprite && is_unreadable(error))
        return NULL;
    return layout_for_cycle_count(sprite ? sprite->cycle_count : SIDES_AT_REST);
}

/* An action with no E file mirrors, and so does a new action of a body that has none at all. */
static bool does_without_e_file(const Body *body, const Move *move)
{
    const FileSet *files = body->art.files;
    if (body->scheme->mirror_rule != MIRROR_IF_FILE_IS_MISSING || !files->count)
        return false;
    if (file_set_has(files, main_file(body, move, false)))
        return !file_set_has(files, main_file(body, move, true));
    for (size_t i = 0; i < body->scheme->move_count; i++)
        if (file_set_has(files, main_file(body, &body->scheme->moves[i], true)))
            return false;
    return true;
}

static const Layout *layout_of(Tree *tree, const Body *body, const Move *move, Error *error)
{
    if (move->layout)
        return move->layout;
    if (!body->layout)
        return planescape_layout(tree, body, move, error);
    return does_without_e_file(body, move) ? body->scheme->mirrored_layout : body->layout;
}

static void add_spots(Spots *spots, const Move *move, const Layout *layout)
{
    unsigned variants = move->flags & MOVE_EACH_CYCLE ? BAM_MOST_CYCLES : 1;
    for (unsigned variant = 0; variant < variants; variant++) {
        Name action =
            variant ? name_format("%s-%u", move->action, variant + 1) : name_of(move->action);
        for (unsigned side = 0; side < SIDE_COUNT; side++) {
            Spot spot = {
                {move, variant, side}, action, name_of(side_name(layout, side)), .layout = layout};
            if (layout_place(layout, move->block + variant, side, &spot.place))
                APPEND(spots, spots->items, spots->count) = spot;
        }
    }
}

Spots *body_spots(Tree *tree, const Body *body, Error *error)
{
    SCOPED Spots *spots = NEW(Spots);
    uint8_t barred = body->slots[0]->caster > 0 ? MOVE_UNLESS_CASTER : MOVE_IF_CASTER;
    for (size_t i = 0; i < body->scheme->move_count; i++) {
        const Move *move = &body->scheme->moves[i];
        if (!move_pattern(move, &body->art) || move->flags & barred)
            continue;
        const Layout *layout = layout_of(tree, body, move, error);
        if (!layout)
            return NULL;
        add_spots(spots, move, layout);
    }
    return hold(spots);
}

const Spot *spots_find(const Spots *spots, const char *action, unsigned side)
{
    for (size_t i = 0; i < spots->count; i++)
        if (spots->items[i].view.side == side && strcmp(spots->items[i].action, action) == 0)
            return &spots->items[i];
    return NULL;
}

Name spot_file(const Body *body, const Spot *spot, const char *pattern, unsigned part)
{
    Name named = body->named_files[spot->view.move - body->scheme->moves];
    if (named)
        return named;
    Spelling spelling = {body->art.prefix, NULL, scheme_part_name(body->scheme, part),
                         spot->place.drawn_side, spot->place.in_e_file};
    return spell_new_file(pattern, spelling);
}

size_t spot_block_end(const Spot *spot)
{
    return (spot->view.move->block + spot->view.variant + (size_t)1) * spot->layout->block_size;
}

/* A split file has all the blocks of the whole file that it was cut from. */
size_t spot_file_cycles(const Body *body, const Spot *spot)
{
    size_t count = spot_block_end(spot);
    for (size_t i = 0; i < body->scheme->move_count; i++) {
        const Move *move = &body->scheme->moves[i];
        if (move_pattern(move, &body->art) && strcmp(move->whole, spot->view.move->whole) == 0)
            count = MAX(count, (move->block + (size_t)1) * spot->layout->block_size);
    }
    return count;
}
