#include "sequences.h"

#include "creaturefs/tree/tracks.h"

#define MOST_TRACKS (MOST_PARTS + MOST_LAYERS)

/* The tracks of one picture, from back to front. An object, which holds their sprites. */
typedef struct {
    IeTrack tracks[MOST_TRACKS];
    size_t count;
    IeTrack twin;
    size_t main; /* the first of the longest tracks that have art, among the body's if it shows */
    bool layer_alone; /* the body is left out */
    bool lacks_a_part;
} IeTrackList;

static bool resolve(Tree *tree, const Key *key, Outfit *outfit, MoveView *view, Error *error)
{
    if (!outfit_of(tree, key, outfit, error))
        return false;
    const Scheme *scheme = outfit->body->scheme;
    if (key->action >= scheme->move_count)
        return FAIL(error, ENOENT, "%s no longer has this action", key->subject);
    *view = (MoveView){&scheme->moves[key->action], key->flags & KEY_VARIANT_MASK, key->side};
    return true;
}

static size_t length_of_art(const IeTrack *track)
{
    return track->has_art ? track->cycle->count : 0;
}

/* Adds a track for each part. `layer` is NULL for the body, whose palette may be replaced. */
static bool add_tracks(IeTrackList *list, const Outfit *outfit, const IeLayer *layer, MoveView view,
                       Name palette, Error *error)
{
    const Artwork *art = layer ? &layer->art : &outfit->body->art;
    bool may_be_main = !layer || list->layer_alone;
    for (unsigned part = 0; part < outfit->body->parts && list->count < MOST_TRACKS; part++) {
        IeTrack track = find_track(outfit, art, view, part, layer ? NULL : palette, error);
        if (track.answer == UNREADABLE)
            return false;
        list->lacks_a_part |= track.answer == DAMAGED;
        if (track.answer != FOUND)
            continue;
        object_adopt(list, track.sprite);
        if (may_be_main && (list->main == MOST_TRACKS ||
                            length_of_art(&track) > length_of_art(&list->tracks[list->main])))
            list->main = list->count;
        list->tracks[list->count++] = track;
    }
    return true;
}

/* A mod may have redrawn one of the two, and then an edit of the other does not fit it. */
static bool is_copy_of(const IeTrack *twin, const IeTrack *main)
{
    const Palette *first = main->sprite->palette, *second = twin->sprite->palette;
    bool is_as_long = twin->has_art == main->has_art &&
                      (!main->has_art || twin->cycle->count == main->cycle->count);
    return twin->name.file != main->name.file && is_as_long && first && second &&
           first->digest == second->digest;
}

static bool add_twin(IeTrackList *list, const Outfit *outfit, MoveView view, Error *error)
{
    IeTrack twin = find_twin(outfit, view, error);
    object_adopt(list, twin.sprite);
    if (twin.answer == FOUND && is_copy_of(&twin, &list->tracks[list->main]))
        list->twin = twin;
    return twin.answer != UNREADABLE;
}

static IeTrackList *gather_tracks(const Outfit *outfit, MoveView view, bool layer_alone,
                                  Purpose purpose, Error *error)
{
    const Body *body = outfit->body;
    SCOPED IeTrackList *list = NEW(IeTrackList);
    list->main = MOST_TRACKS;
    list->layer_alone = layer_alone;
    Name palette =
        purpose == FOR_PREVIEW ? body_palette(outfit->tree->store, body, view.move) : NULL;
    for (const char *depth = scheme_depths(body->scheme, view.side); *depth; depth++) {
        const IeLayer *layer = outfit_layer_at(outfit, (Depth)*depth);
        bool is_drawn = layer || (*depth == DEPTH_BODY && !layer_alone);
        if (is_drawn && !add_tracks(list, outfit, layer, view, palette, error))
            return NULL;
    }
    if (list->main == MOST_TRACKS)
        return FAIL_NULL(error, ENOENT, "%s no longer has this animation", body->art.prefix);
    if (purpose == FOR_FRAMES && !outfit->layer_count && !add_twin(list, outfit, view, error))
        return NULL;
    return hold(list);
}

static void add_cel(Sequence *sequence, const IeTrack *track, size_t step, CelRole role)
{
    Cel cel = {track->name, track->cycle->frames[step], .mirrored = track->mirrored, .role = role};
    sequence_add_cel(sequence, track->sprite, cel);
}

static bool is_art(const IeTrack *track, size_t step)
{
    return step < track->cycle->count &&
           !sprite_frame_is_filler(track->sprite, track->cycle->frames[step]);
}

/* Painting on filler that other cycles list would make art appear in all of them. */
static bool is_shared_filler(const IeTrack *track, size_t step)
{
    return sprite_frame_pads_cycles(track->sprite, track->cycle->frames[step]);
}

static void add_step(Sequence *sequence, const IeTrackList *list, size_t step)
{
    sequence_add_step(sequence, FRAME_MILLISECONDS);
    size_t before = sequence->cel_count;
    for (size_t i = 0; i < list->count; i++)
        if (is_art(&list->tracks[i], step))
            add_cel(sequence, &list->tracks[i], step, CEL_ART);
    bool is_fixed = false;
    if (sequence->cel_count == before) {
        const IeTrack *main = &list->tracks[list->main];
        is_fixed = list->count > 1 || is_shared_filler(main, step);
        add_cel(sequence, main, step, is_fixed ? CEL_FIXED : CEL_ART);
    }
    const IeTrack *twin = &list->twin;
    if (twin->sprite && !is_fixed && !is_shared_filler(twin, step))
        add_cel(sequence, twin, step, CEL_TWIN);
}

static size_t count_with_art(const IeTrackList *list)
{
    size_t count = 0;
    for (size_t i = 0; i < list->count; i++)
        count += list->tracks[i].has_art;
    return count;
}

static const char *why_read_only(const Outfit *outfit, const IeTrackList *list)
{
    if (outfit->layer_count && !list->layer_alone)
        return WHY_LAYERS_ARE_READ_ONLY;
    return list->lacks_a_part ? "a file with one of its parts is damaged: see _log.txt" : NULL;
}

static bool build(Tree *tree, const Key *key, Purpose purpose, Sequence *sequence, Error *error)
{
    Outfit outfit;
    MoveView view;
    if (!resolve(tree, key, &outfit, &view, error))
        return false;
    bool layer_alone = key->flags & KEY_LAYER_ALONE;
    SCOPED IeTrackList *list = gather_tracks(&outfit, view, layer_alone, purpose, error);
    if (!list)
        return false;
    const IeTrack *main = &list->tracks[list->main];
    for (size_t step = 0; step < main->cycle->count; step++)
        add_step(sequence, list, step);
    sequence->cycle = name_format("%zu", main->number);
    const char *why = why_read_only(&outfit, list);
    if (why)
        sequence->why_read_only = why;
    sequence->frames_are_editable =
        !sequence->why_read_only && count_with_art(list) == 1 && sprite_bam(main->sprite);
    return true;
}

static bool list_layer(Tree *tree, const Key *key, Listing *listing, Error *error)
{
    if (key->flags & KEY_LAYER_ALONE)
        return true;
    Outfit outfit;
    MoveView view;
    if (!resolve(tree, key, &outfit, &view, error))
        return false;
    if (outfit.layer_count != 1)
        return true;
    Answer art = find_art(&outfit, &outfit.layers[0]->art, view, error);
    if (art != FOUND)
        return art == ABSENT;
    Key alone = *key;
    alone.flags |= KEY_LAYER_ALONE;
    listing_add(listing, LAYER_FOLDER, sequence_folder(&move_sequence, alone));
    return true;
}

/* Where a new list goes */

/* An odd cycle that repeats the one before it follows that, but not the other way round. */
static void add_stored_track(Tracks *tracks, const IeTrack *track, bool is_twin, bool is_paired)
{
    bool has_next = track->number + 1 < track->sprite->cycle_count || !track->has_art;
    APPEND(tracks, tracks->tracks, tracks->count) =
        (Track){track->name.file,
                {track->name.file, (uint32_t)track->number},
                track->mirrored,
                is_twin,
                .is_paired = is_paired && track->number % 2 == 0 && has_next};
}

static bool find_tracks(Tree *tree, const Key *key, Tracks *tracks, Error *error)
{
    Outfit outfit;
    MoveView view;
    if (!resolve(tree, key, &outfit, &view, error))
        return false;
    Answer art = find_art(&outfit, &outfit.body->art, view, error);
    Answer paired = art == UNREADABLE ? art : find_paired_sides(&outfit, view.move, error);
    if (paired == UNREADABLE)
        return false;
    outfit.finds_empty_cycles = art == ABSENT;
    SCOPED IeTrackList *list =
        gather_tracks(&outfit, view, key->flags & KEY_LAYER_ALONE, FOR_FRAMES, error);
    if (!list)
        return false;
    const char *why = why_read_only(&outfit, list);
    if (why)
        return FAIL(error, EACCES, "%s", why);
    for (size_t i = 0; i < list->count; i++)
        add_stored_track(tracks, &list->tracks[i], false, paired == FOUND);
    if (list->twin.sprite)
        add_stored_track(tracks, &list->twin, true, false);
    tracks->main = list->main;
    return true;
}

const SequenceKind move_sequence = {build, list_layer, .find_tracks = find_tracks};
