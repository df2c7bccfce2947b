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
    if (!pattern)
        return NULL;
    Name file = spell_file(pattern, spelling);
    return file_set_has(art->files, file) ? file : NULL;
}

/* A track that has no cycle yet. */
static IeTrack open_track(const Outfit *outfit, Name file, Name palette, Error *error)
{
    if (!file)
        return (IeTrack){.answer = ABSENT};
    SpriteName name = {file, .with = palette};
    Sprite *sprite = tree_sprite_if_sound(outfit->tree, name, error);
    if (!sprite)
        return (IeTrack){.answer = is_unreadable(error) ? UNREADABLE : DAMAGED};
    return (IeTrack){.answer = FOUND, .sprite = sprite, .name = name};
}

static IeTrack discard(IeTrack track)
{
    drop(track.sprite);
    return (IeTrack){.answer = ABSENT};
}

static IeTrack choose_cycle(const Outfit *outfit, IeTrack track, CyclePlace place)
{
    if (track.answer != FOUND)
        return track;
    track.cycle = sprite_cycle(track.sprite, place.cycle);
    if (!track.cycle->count && !outfit->finds_empty_cycles)
        return discard(track);
    track.number = place.cycle;
    track.has_art = sprite_cycle_has_art(track.sprite, place.cycle);
    track.mirrored = place.mirrored;
    return track;
}

static IeTrack track_by_cycle_count(const Outfit *outfit, const Artwork *art, MoveView view,
                                    Name palette, Error *error)
{
    const Body *body = outfit->body;
    Name named = art == &body->art ? body->named_files[view.move - body->scheme->moves] : NULL;
    CyclePlace place = {0};
    Name file = named ? named : file_at(body, art, view.move->whole, 0, place);
    IeTrack track = open_track(outfit, file, palette, error);
    if (track.answer != FOUND)
        return track;
    if (!layout_place(layout_for_cycle_count(track.sprite->cycle_count), 0, view.side, &place))
        return discard(track);
    return choose_cycle(outfit, track, place);
}

static IeTrack track_in(const Outfit *outfit, const Artwork *art, const char *pattern,
                        MoveView view, unsigned part, Name palette, Error *error)
{
    const Body *body = outfit->body;
    const Layout *layout = view.move->layout ? view.move->layout : body->layout;
    unsigned block = view.move->block + view.variant;
    CyclePlace place;
    if (!layout_place(layout, block, view.side, &place))
        return (IeTrack){.answer = ABSENT};
    Name file = file_at(body, art, pattern, part, place);
    if (!file && place.in_e_file && body->scheme->mirror_rule == MIRROR_IF_FILE_IS_MISSING &&
        layout_place(body->scheme->mirrored_layout, block, view.side, &place))
        file = file_at(body, art, pattern, part, place);
    return choose_cycle(outfit, open_track(outfit, file, palette, error), place);
}

IeTrack find_track(const Outfit *outfit, const Artwork *art, MoveView view, unsigned part,
                   Name palette, Error *error)
{
    if (!outfit->body->layout)
        return track_by_cycle_count(outfit, art, view, palette, error);
    IeTrack track = track_in(outfit, art, move_pattern(view.move, art), view, part, palette, error);
    if (track.answer == ABSENT && art->split && view.move->twin)
        return track_in(outfit, art, view.move->twin, view, part, palette, error);
    return track;
}

IeTrack find_twin(const Outfit *outfit, MoveView view, Error *error)
{
    const Artwork *art = &outfit->body->art;
    if (!art->split || !view.move->twin)
        return (IeTrack){.answer = ABSENT};
    return track_in(outfit, art, view.move->twin, view, 0, NULL, error);
}

Answer find_art(const Outfit *outfit, const Artwork *art, MoveView view, Error *error)
{
    for (unsigned part = 0; part < outfit->body->parts; part++) {
        IeTrack track = find_track(outfit, art, view, part, NULL, error);
        drop(track.sprite);
        if (track.has_art || track.answer == UNREADABLE)
            return track.answer;
    }
    return ABSENT;
}

static bool same_frames(const FrameList *a, const FrameList *b)
{
    return a->count == b->count &&
           (!a->count || memcmp(a->frames, b->frames, a->count * sizeof *a->frames) == 0);
}

static bool next_cycle_has_other_art(const IeTrack *track)
{
    size_t next = track->number + 1;
    return sprite_cycle_has_art(track->sprite, next) &&
           !same_frames(track->cycle, sprite_cycle(track->sprite, next));
}

Answer find_paired_sides(const Outfit *outfit, const Move *move, Error *error)
{
    const Body *body = outfit->body;
    if (!body->scheme->may_pair)
        return ABSENT;
    for (unsigned part = 0; part < body->parts; part++) {
        for (unsigned side = 0; side < SIDE_COUNT; side += 2) {
            IeTrack track =
                find_track(outfit, &body->art, (MoveView){move, 0, side}, part, NULL, error);
            SCOPED Sprite *held = track.sprite;
            if (track.answer == UNREADABLE)
                return UNREADABLE;
            if (held && next_cycle_has_other_art(&track))
                return ABSENT;
        }
    }
    return FOUND;
}

static Answer find_art_on_any_side(const Outfit *outfit, const Artwork *art, const Move *move,
                                   unsigned variant, Error *error)
{
    Answer answer = ABSENT;
    for (unsigned side = 0; side < SIDE_COUNT && answer == ABSENT; side++)
        answer = find_art(outfit, art, (MoveView){move, variant, side}, error);
    return answer;
}

bool move_suits_slot(const Body *body, const Move *move)
{
    bool is_caster = body->slots[0]->caster > 0;
    return !(move->flags & (is_caster ? MOVE_UNLESS_CASTER : MOVE_IF_CASTER));
}

Answer outfit_offers(const Outfit *outfit, const Move *move, unsigned variant, Error *error)
{
    if (!move_suits_slot(outfit->body, move))
        return ABSENT;
    bool shows_a_layer = false;
    for (size_t i = 0; i < outfit->layer_count; i++) {
        const IeLayer *layer = outfit->layers[i];
        Answer art = find_art_on_any_side(outfit, &layer->art, move, variant, error);
        if (art == UNREADABLE)
            return UNREADABLE;
        bool is_held = layer->depth == DEPTH_WEAPON || layer->depth == DEPTH_OFF_HAND;
        if (art == ABSENT && is_held && move->flags & MOVE_ATTACK)
            return ABSENT;
        shows_a_layer |= art == FOUND;
    }
    if (outfit->layer_count && !shows_a_layer)
        return ABSENT;
    return find_art_on_any_side(outfit, &outfit->body->art, move, variant, error);
}
