#include "outfit.h"

#include <string.h>

const IeLayer *outfit_layer_at(const Outfit *outfit, Depth depth)
{
    for (size_t i = 0; i < outfit->layer_count; i++)
        if (outfit->layers[i]->depth == depth)
            return outfit->layers[i];
    return NULL;
}

/* The layer whose folder's name begins the text and is followed by + or nothing. */
static const IeLayer *layer_named(const Body *body, const char *text)
{
    for (size_t i = 0; i < body->layer_count; i++) {
        Name folder = body->layers[i].folder;
        if (begins_with(text, folder) && strchr("+", text[strlen(folder)]))
            return &body->layers[i];
    }
    return NULL;
}

bool outfit_parse(Tree *tree, const Body *body, const char *name, Outfit *outfit)
{
    *outfit = (Outfit){.tree = tree, .body = body};
    if (strcmp(name, BARE_OUTFIT) == 0)
        return true;
    do {
        const IeLayer *layer = layer_named(body, name);
        if (!layer || outfit_layer_at(outfit, layer->depth))
            return false;
        outfit->layers[outfit->layer_count++] = layer;
        name += strlen(layer->folder);
    } while (*name++);
    return true;
}

bool outfit_of(Tree *tree, const Key *key, Outfit *outfit, Error *error)
{
    const Body *body = tree_body(tree, key, error);
    return body && (outfit_parse(tree, body, key->weapon, outfit) ||
                    FAIL(error, ENOENT, "%s no longer has %s", key->subject, key->weapon));
}

static Name file_at(const Body *body, const Artwork *art, const char *pattern, unsigned part,
                    CyclePlace place)
{
    Spelling spelling = {art->prefix, art->code, scheme_part_name(body->scheme, part),
                         place.drawn_side, place.in_e_file};
    Name file = pattern ? spell_file(pattern, spelling) : NULL;
    return file_set_has(art->files, file) ? file : NULL;
}

static IeTrack open_track(const Outfit *outfit, SpriteName name)
{
    Sprite *sprite = name.file ? tree_sprite_if_sound(outfit->tree, name) : NULL;
    return (IeTrack){.sprite = sprite, .name = name, .is_damaged = name.file && !sprite};
}

/* Lets go of the sprite unless there is a place, with a cycle that has frames. */
static IeTrack choose_cycle(IeTrack track, const CyclePlace *place)
{
    if (track.sprite && place) {
        track.cycle = sprite_cycle(track.sprite, place->cycle);
        track.number = place->cycle;
        track.mirrored = place->mirrored;
        if (track.cycle->count)
            return track;
    }
    drop(track.sprite);
    return (IeTrack){.is_damaged = track.is_damaged};
}

static IeTrack track_by_cycle_count(const Outfit *outfit, const Artwork *art, MoveView view,
                                    Name palette)
{
    const Body *body = outfit->body;
    Name named = art == &body->art ? body->named_files[view.move - body->scheme->moves] : NULL;
    CyclePlace place = {0};
    Name file = named ? named : file_at(body, art, view.move->whole, 0, place);
    IeTrack track = open_track(outfit, (SpriteName){file, .with = palette});
    bool placed =
        track.sprite && layout_place(layout_for_cycle_count(sprite_cycle_count(track.sprite)), 0,
                                     view.side, &place);
    return choose_cycle(track, placed ? &place : NULL);
}

static IeTrack track_in(const Outfit *outfit, const Artwork *art, const char *pattern,
                        MoveView view, unsigned part, Name palette)
{
    const Body *body = outfit->body;
    const Layout *layout = view.move->layout ? view.move->layout : body->layout;
    unsigned block = view.move->block + view.variant;
    CyclePlace place;
    if (!layout_place(layout, block, view.side, &place))
        return (IeTrack){0};
    Name file = file_at(body, art, pattern, part, place);
    if (!file && place.in_e_file && body->scheme->mirror_rule == MIRROR_IF_FILE_IS_MISSING &&
        layout_place(body->scheme->mirrored_layout, block, view.side, &place))
        file = file_at(body, art, pattern, part, place);
    return choose_cycle(open_track(outfit, (SpriteName){file, .with = palette}), &place);
}

IeTrack find_track(const Outfit *outfit, const Artwork *art, MoveView view, unsigned part,
                   Name palette)
{
    if (!outfit->body->layout)
        return track_by_cycle_count(outfit, art, view, palette);
    IeTrack track = track_in(outfit, art, move_pattern(view.move, art), view, part, palette);
    if (!track.sprite && !track.is_damaged && art->split && view.move->twin)
        return track_in(outfit, art, view.move->twin, view, part, palette);
    return track;
}

IeTrack find_twin(const Outfit *outfit, MoveView view)
{
    const Artwork *art = &outfit->body->art;
    if (!art->split || !view.move->twin)
        return (IeTrack){0};
    return track_in(outfit, art, view.move->twin, view, 0, NULL);
}

bool has_art(const Outfit *outfit, const Artwork *art, MoveView view)
{
    for (unsigned part = 0; part < outfit->body->parts; part++) {
        IeTrack track = find_track(outfit, art, view, part, NULL);
        SCOPED Sprite *held = track.sprite;
        if (held && track.cycle->has_art)
            return true;
    }
    return false;
}

static bool same_frames(const Cycle *a, const Cycle *b)
{
    return a->count == b->count &&
           (!a->count || memcmp(a->frames, b->frames, a->count * sizeof *a->frames) == 0);
}

bool comes_in_pairs(const Outfit *outfit, const Move *move)
{
    const Body *body = outfit->body;
    for (unsigned part = 0; body->scheme->may_pair && part < body->parts; part++) {
        for (unsigned side = 0; side < SIDE_COUNT; side += 2) {
            IeTrack track = find_track(outfit, &body->art, (MoveView){move, 0, side}, part, NULL);
            SCOPED Sprite *held = track.sprite;
            const Cycle *odd = held ? sprite_cycle(held, track.number + 1) : NULL;
            if (odd && odd->has_art && !same_frames(track.cycle, odd))
                return false;
        }
    }
    return body->scheme->may_pair;
}

static bool has_art_on_any_side(const Outfit *outfit, const Artwork *art, const Move *move,
                                unsigned variant)
{
    for (unsigned side = 0; side < SIDE_COUNT; side++)
        if (has_art(outfit, art, (MoveView){move, variant, side}))
            return true;
    return false;
}

bool outfit_offers(const Outfit *outfit, const Move *move, unsigned variant)
{
    bool is_caster = outfit->body->slots[0]->caster > 0;
    if (move->flags & (is_caster ? MOVE_UNLESS_CASTER : MOVE_IF_CASTER))
        return false;
    bool shows_a_layer = !outfit->layer_count;
    for (size_t i = 0; i < outfit->layer_count; i++) {
        const IeLayer *layer = outfit->layers[i];
        bool shows = has_art_on_any_side(outfit, &layer->art, move, variant);
        bool is_held = layer->depth == DEPTH_WEAPON || layer->depth == DEPTH_OFF_HAND;
        if (!shows && is_held && move->flags & MOVE_ATTACK)
            return false;
        shows_a_layer |= shows;
    }
    return shows_a_layer && has_art_on_any_side(outfit, &outfit->body->art, move, variant);
}
