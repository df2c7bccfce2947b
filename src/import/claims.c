#include "claims.h"

#include "creaturefs/base/hash.h"
#include "creaturefs/image/sprite_patch.h"

typedef enum { CLAIM_RESOURCE, CLAIM_FRAME, CLAIM_COLOUR } ClaimKind;

typedef struct {
    ClaimKind kind;
    Name resource;
    size_t number;
    uint64_t value; /* 0 for an emptied frame, which anyone may use again */
    const Unit *unit;
    const char *path;
} Stake;

struct Claims {
    Watcher watcher;
    Stake *heard;
    size_t heard_count;
    Map *stakes;
    uint64_t round; /* whole resources are claimed for one round */
};

static void hear_put(void *context, Name resource, size_t part)
{
    Claims *claims = context;
    APPEND(claims, claims->heard, claims->heard_count) =
        (Stake){CLAIM_RESOURCE, resource, part, .value = claims->round};
}

static uint64_t hash_frame(const SpriteEdits *edits, const FrameEdit *edit)
{
    if (rect_is_empty(edit->box))
        return 0;
    uint64_t place = hash_bytes(0, (Bytes){(const uint8_t *)&edit->box, sizeof edit->box});
    return hash_bytes(place, (Bytes){edits->patch->data + edit->offset, edit->size}) | 1;
}

/* A frame that is new or was empty has no other pictures yet. */
static void hear_patch(void *context, Name resource, const SpriteEdits *edits, size_t since)
{
    Claims *claims = context;
    const Sprite *sprite = edits->sprite;
    for (size_t i = 0; i < MIN(edits->frame_count, sprite->frame_count); i++) {
        const FrameEdit *edit = &edits->frames[i];
        if (edit->has_pixels && edit->offset > since && rect_area(sprite->frames[i].box) > 1)
            APPEND(claims, claims->heard, claims->heard_count) =
                (Stake){CLAIM_FRAME, resource, i, .value = hash_frame(edits, edit)};
    }
    for (size_t i = 0; i < edits->colour_count; i++) {
        Colour colour = edits->colours[i].colour;
        colour.a = UINT8_MAX;
        APPEND(claims, claims->heard, claims->heard_count) =
            (Stake){CLAIM_COLOUR, resource, edits->colours[i].index, .value = pixel_of(colour)};
    }
}

Claims *claims_new(void)
{
    Claims *claims = NEW(Claims);
    claims->watcher = (Watcher){hear_put, hear_patch, claims};
    claims->stakes = object_adopt(claims, map_new());
    claims->round = 1;
    return claims;
}

const Watcher *claims_watcher(const Claims *claims)
{
    return &claims->watcher;
}

void claims_release_resources(Claims *claims)
{
    claims->round++;
}

static const char *picture_behind(const Unit *unit, const Stake *stake)
{
    const Strip *strip = unit->strip;
    if (stake->kind != CLAIM_FRAME || !strip || !strip->files)
        return NULL;
    if (!unit->outcomes)
        return stake->number < strip->count ? strip->files[stake->number]->path : NULL;
    for (size_t step = 0; step < strip->count; step++) {
        const StepOutcome *outcome = &unit->outcomes[step];
        if (outcome->fate == STEP_REPAINTED && outcome->file == stake->resource &&
            outcome->frame == stake->number)
            return strip->files[step]->path;
    }
    return NULL;
}

/* Outcomes tell only of a picture's main part, so the others go to the first unit that changed. */
static void find_writer(Stake *stake, const Units *units)
{
    for (size_t i = 0; i < units->count; i++) {
        const Unit *unit = units->units[i];
        const char *picture = picture_behind(unit, stake);
        if (picture || (!stake->unit && unit->changed)) {
            stake->unit = unit;
            stake->path = picture ? picture : unit->item->path;
        }
        if (picture)
            return;
    }
}

static bool disagree(const Stake *earlier, const Stake *later)
{
    if (!earlier || earlier->unit == later->unit || !earlier->value || !later->value)
        return false;
    return (earlier->value == later->value) == (later->kind == CLAIM_RESOURCE);
}

static void refuse(const Stake *earlier, const Stake *later, Report *report)
{
    Name what = later->resource;
    if (later->kind == CLAIM_FRAME)
        what = name_format("frame %zu of %s", later->number, later->resource);
    else if (later->kind == CLAIM_COLOUR)
        what = name_format("the palette of %s", later->resource);
    report_add(report, LOG_REFUSED,
               "%s: %s changes %s in another way; make the two agree, or put one back as it was",
               later->path, earlier->path, what);
}

void claims_settle(Claims *claims, const Units *units, bool is_whole, Report *report)
{
    for (size_t i = 0; units && i < claims->heard_count; i++) {
        Stake stake = claims->heard[i];
        find_writer(&stake, units);
        /* Pictures take unused colours, which is no edit of the palette. */
        if (!stake.unit || (stake.kind == CLAIM_RESOURCE && !is_whole) ||
            (stake.kind == CLAIM_COLOUR && stake.unit->strip))
            continue;
        uint64_t key = hash_pointer(hash_mix(stake.kind, stake.number), stake.resource);
        Stake *earlier = map_get(claims->stakes, key);
        if (disagree(earlier, &stake))
            refuse(earlier, &stake, report);
        if (!earlier)
            earlier = object_alloc(claims, 1, sizeof *earlier);
        *earlier = stake;
        map_put(claims->stakes, key, earlier);
    }
    claims->heard_count = 0;
}
