#include "sequences.h"

#include "creaturefs/image/sprite_patch.h"

#include <string.h>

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
    return twin->name.file != main->name.file && twin->has_art &&
           twin->cycle->count == main->cycle->count && first && second &&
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
    if (outfit.layer_count && !layer_alone)
        sequence->why_read_only = WHY_LAYERS_ARE_READ_ONLY;
    else if (list->lacks_a_part)
        sequence->why_read_only = "a file with one of its parts is damaged: see _log.txt";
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

/* The line frames= */

/* Sets `cycles` cycles from the track's on. */
static bool save_cycles(const IeTrack *track, size_t cycles, const uint32_t *frames, size_t count,
                        Save *save, Error *error)
{
    if (!sprite_bam(track->sprite))
        return FAIL(error, EROFS, "%s is no BAM V1", track->name.file);
    SCOPED Blob *patch = blob_new();
    for (size_t i = 0; i < cycles && track->number + i < track->sprite->cycle_count; i++)
        patch_set_cycle(patch, track->number + i, frames, count);
    return save_patch(save->working, save, track->name, patch, error);
}

/* The twin numbers its frames differently, so only those of the cycle can be told there. */
static bool save_twin(const IeTrack *track, const IeTrack *twin, const uint32_t *frames,
                      size_t count, Save *save, Error *error)
{
    SCOPED uint32_t *own = object_new(count * sizeof *own);
    for (size_t i = 0; i < count; i++) {
        size_t step = 0;
        while (step < track->cycle->count && track->cycle->frames[step] != frames[i])
            step++;
        if (step == track->cycle->count)
            return FAIL(
                error, EINVAL,
                "frames: %u is not in the cycle, so %s, which repeats it, has no such frame",
                frames[i], twin->name.file);
        own[i] = twin->cycle->frames[step];
    }
    return save_cycles(twin, 1, own, count, save, error);
}

static bool check_frames(const IeTrack *track, const uint32_t *frames, size_t count, Error *error)
{
    bool has_art = false;
    for (size_t i = 0; i < count; i++) {
        if (frames[i] >= track->sprite->frame_count)
            return FAIL(error, EINVAL, "frames: %u is past the last of the %zu frames of %s",
                        frames[i], track->sprite->frame_count, track->name.file);
        has_art |= !sprite_frame_is_filler(track->sprite, frames[i]);
    }
    return has_art || FAIL(error, EINVAL, "frames: all are empty, so the animation would vanish");
}

/* The game plays all parts in step, so those that hold only filler must be as long. */
static bool save_filler_parts(const IeTrackList *list, size_t cycles, size_t count, Save *save,
                              Error *error)
{
    SCOPED uint32_t *frames = object_new(count * sizeof *frames);
    for (const IeTrack *part = list->tracks; part < list->tracks + list->count; part++) {
        if (part->has_art || part->cycle->count == count)
            continue;
        for (size_t i = 0; i < count; i++)
            frames[i] = part->cycle->frames[0];
        if (!save_cycles(part, cycles, frames, count, save, error))
            return false;
    }
    return true;
}

static bool set_frames(Tree *tree, const Key *key, const uint32_t *frames, size_t count, Save *save,
                       Error *error)
{
    Outfit outfit;
    MoveView view;
    if (!resolve(tree, key, &outfit, &view, error))
        return false;
    SCOPED IeTrackList *list =
        gather_tracks(&outfit, view, key->flags & KEY_LAYER_ALONE, FOR_FRAMES, error);
    if (!list)
        return false;
    const IeTrack *track = &list->tracks[list->main];
    if (!check_frames(track, frames, count, error))
        return false;
    Answer paired = find_paired_sides(&outfit, view.move, error);
    if (paired == UNREADABLE)
        return false;

    if (count != track->cycle->count && outfit.body->layer_count)
        save_warn(save, "the body and its layers are played in step, but only %s has changed",
                  track->name.file);
    size_t cycles = paired == FOUND ? 2 : 1;
    return save_cycles(track, cycles, frames, count, save, error) &&
           save_filler_parts(list, cycles, count, save, error) &&
           (!list->twin.sprite || save_twin(track, &list->twin, frames, count, save, error));
}

const SequenceKind move_sequence = {build, list_layer, set_frames};
