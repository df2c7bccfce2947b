/* Storing a new list of steps in an FRM, which other creatures may share. */
#include "view.h"

#include "creaturefs/tree/tracks.h"

#include <math.h>

static ListPlace place_of(Name frm, const FrmField *list)
{
    return (ListPlace){frm, (uint32_t)(list - frm_fields)};
}

uint32_t frame_at(const Frm *frm, const FrmField *list, size_t step)
{
    int frame = (int)frm_get(frm, list, step);
    return frame == -1 ? NO_FRAME : (uint8_t)frame;
}

static Numbers numbers_of(Tracks *owner, const Frm *frm, const FrmField *list)
{
    size_t count = frm_used(frm, list);
    uint32_t *frames = object_alloc(owner, count, sizeof *frames);
    for (size_t step = 0; step < count; step++)
        frames[step] = frame_at(frm, list, step);
    return (Numbers){frames, count};
}

/* An FRM that is missing or damaged plays nothing. */
static bool add_lists(Tree *tree, Name name, Tracks *tracks, Error *error)
{
    Frm frm;
    if (!read_frm(tree->latest, name, &frm, error))
        return !is_unreadable(error);
    for (const FrmField *list = frm_fields; list < frm_fields + FRM_FIELD_COUNT; list++) {
        if (list->role != FRM_FRAMES)
            continue;
        OuterList outer = {place_of(name, list), numbers_of(tracks, &frm, list)};
        APPEND(tracks, tracks->lists, tracks->list_count) = outer;
    }
    return true;
}

static bool add_sharers(Tree *tree, const Species *species, Tracks *tracks, Error *error)
{
    const Catalogue *catalogue = tree_catalogue(tree, error);
    if (!catalogue)
        return false;
    SCOPED Map *seen = map_new();
    map_put(seen, key_of(species->icn), species);
    for (size_t i = 0; i < catalogue->count; i++) {
        const Species *other = catalogue->creatures[i]->detail;
        if (other->frm != species->frm || map_get(seen, key_of(other->icn)))
            continue;
        SCOPED Sprite *sprite = tree_sprite_if_sound(tree, (SpriteName){.file = other->icn}, error);
        if (!sprite && is_unreadable(error))
            return false;
        if (!sprite)
            continue;
        map_put(seen, key_of(other->icn), other);
        APPEND(tracks, tracks->followers, tracks->follower_count) =
            (Follower){other->icn, catalogue->creatures[i]->folder};
    }
    /* Any of these ICNs may be played by a second FRM too. */
    for (size_t i = 0; i < catalogue->count; i++) {
        const Species *other = catalogue->creatures[i]->detail;
        if (!map_get(seen, key_of(other->icn)) || map_get(seen, key_of(other->frm)))
            continue;
        map_put(seen, key_of(other->frm), other);
        if (!add_lists(tree, other->frm, tracks, error))
            return false;
    }
    return true;
}

bool find_list_tracks(Tree *tree, const Key *key, const FrmField *list, Tracks *tracks,
                      Error *error)
{
    Frm shown, latest;
    const Species *species = species_of(tree, key, &shown, error);
    if (!species || !read_frm(tree->latest, species->frm, &latest, error))
        return false;
    Track track = {species->icn, place_of(species->frm, list),
                   .shown = numbers_of(tracks, &shown, list),
                   .latest = numbers_of(tracks, &latest, list)};
    APPEND(tracks, tracks->tracks, tracks->count) = track;
    tracks->resting_frame = frame_at(&latest, frm_field("standing-animation"), 0);
    tracks->most_steps = FRM_LIST_SIZE;
    tracks->most_frames = PLAYABLE_FRAMES;
    return add_sharers(tree, species, tracks, error);
}

/* How far along a step is drawn. A new one lies between its nearest old neighbours or, if there are
 * none, where the old list was at that fraction. */
static double advance_at(const Frm *old, const FrmField *advances, const NewList *list, size_t step)
{
    const size_t *origins = list->origins;
    size_t count = list->numbers.count, before = step, after = step;
    while (before && origins[before] == NO_STEP)
        before--;
    while (after + 1 < count && origins[after] == NO_STEP)
        after++;
    if (origins[before] == NO_STEP && origins[after] == NO_STEP)
        return frm_get(old, advances, step * frm_used(old, advances - 1) / count);
    if (origins[before] == NO_STEP)
        before = after;
    if (origins[after] == NO_STEP || after == before)
        return frm_get(old, advances, origins[before]);
    double from = frm_get(old, advances, origins[before]),
           to = frm_get(old, advances, origins[after]);
    return round(from + (to - from) * (double)(step - before) / (double)(after - before));
}

bool store_frm_list(const NewList *list, Save *save, Error *error)
{
    Frm old;
    if (!read_frm(save->working->store, list->place.holder, &old, error))
        return false;
    Frm frm = old;
    const FrmField *frames = &frm_fields[list->place.number], *advances = frm_advances(frames);
    frm_set(&frm, frames - 1, 0, (double)list->numbers.count);
    for (size_t step = 0; step < list->numbers.count; step++) {
        uint32_t frame = list->numbers.frames[step];
        frm_set(&frm, frames, step, frame == NO_FRAME ? -1.0 : frame);
        if (advances)
            frm_set(&frm, advances, step, advance_at(&old, advances, list, step));
    }
    return put_frm(save, list->place.holder, &frm, error);
}
