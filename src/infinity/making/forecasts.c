#include "forecasts.h"

#include "infinity/format/bam2.h"
#include "infinity/source/resources.h"
#include "infinity/view/outfit.h"

#include "creaturefs/base/hash.h"
#include "creaturefs/base/text.h"

#include <string.h>

/* What the game cannot do without, and when it would show. */
static const struct {
    const char *action, *when;
} vital_actions[] = {{"walk", "walks"}, {"stand", "stands"}, {"die", "dies"}};

/* An object. */
typedef struct {
    Outfit outfit;
    Forecast *forecast;
    bool slot_is_concerned; /* which may give every file another meaning */
} Review;

static bool concerns(const Review *review, Name file)
{
    return review->slot_is_concerned || forecast_concerns(review->forecast, file);
}

/* The same artwork with only the files that are asked about, so that no other is opened. */
static Artwork concerned_part(Review *review, const Artwork *art)
{
    Artwork part = *art;
    part.files = object_adopt(review, file_set_new());
    for (size_t i = 0; i < art->files->count; i++)
        if (concerns(review, art->files->names[i]))
            file_set_add(part.files, review->outfit.tree->store, art->files->names[i]);
    return part;
}

static void add_to_list(Blob *list, const char *word)
{
    blob_printf(list, "%s%s", list->size ? ", " : "", word);
}

/* Missing actions and orientations */

/* As find_art, but DAMAGED if a part's file cannot be opened, since that one may have the art. */
static Answer find_body_art(const Outfit *outfit, MoveView view, Error *error)
{
    Answer answer = ABSENT;
    for (unsigned part = 0; part < outfit->body->parts; part++) {
        IeTrack track = find_track(outfit, &outfit->body->art, view, part, NULL, error);
        drop(track.sprite);
        if (track.has_art || track.answer == UNREADABLE)
            return track.answer;
        if (track.answer == DAMAGED)
            answer = DAMAGED;
    }
    return answer;
}

/* Adds a bit to `needed` for each side of a move, and to `missing` if it shows nothing. */
static bool find_missing_sides(const Outfit *outfit, const Move *move, unsigned *needed,
                               unsigned *missing, Error *error)
{
    const Layout *layout = move->layout ? move->layout : outfit->body->layout;
    Answer paired = find_paired_sides(outfit, move, error);
    if (paired == UNREADABLE)
        return false;
    for (unsigned side = 0; side < SIDE_COUNT; side += paired == FOUND ? 2 : 1) {
        CyclePlace place;
        if (!layout_place(layout, move->block, side, &place))
            continue;
        Answer art = find_body_art(outfit, (MoveView){move, 0, side}, error);
        if (art == UNREADABLE)
            return false;
        *needed |= 1U << side;
        *missing |= (unsigned)(art == ABSENT) << side;
    }
    return true;
}

static bool review_action(const Review *review, const char *action, const char *when, Error *error)
{
    const Scheme *scheme = review->outfit.body->scheme;
    unsigned needed = 0, missing = 0;
    for (const Move *move = scheme->moves; move < scheme->moves + scheme->move_count; move++)
        if (strcmp(move->action, action) == 0 &&
            !find_missing_sides(&review->outfit, move, &needed, &missing, error))
            return false;
    SCOPED Blob *sides = blob_new();
    for (unsigned side = 0; side < SIDE_COUNT; side++) {
        if (!(missing >> side & 1))
            continue;
        add_to_list(sides, side_name(NULL, side));
        forecast_cause(review->forecast, hash_text(side, action));
    }
    if (missing && missing == needed)
        forecast_warn(review->forecast,
                      "it has no %s, so the game shows nothing when it %s; import pictures as "
                      "default/%s/ or, if this is a mod of a game that has them, name both",
                      action, when, action);
    else if (missing)
        forecast_warn(review->forecast,
                      "its %s lacks %s, so the game shows nothing when it %s facing there; import "
                      "pictures as default/%s/<orientation>/",
                      action, blob_text(sides), when, action);
    return true;
}

/* Planescape's creatures have whichever actions their part in the story needs. */
static bool review_actions(const Review *review, Error *error)
{
    for (size_t i = 0; review->outfit.body->layout && i < COUNT_OF(vital_actions); i++)
        if (!review_action(review, vital_actions[i].action, vital_actions[i].when, error))
            return false;
    return true;
}

/* Layers */

/* The steps of a cycle with art, else 0. Fails only for what cannot be read just now. */
static bool count_steps(const Outfit *outfit, const Artwork *art, MoveView view, size_t *steps,
                        Error *error)
{
    IeTrack track = find_track(outfit, art, view, 0, NULL, error);
    *steps = track.has_art && !track.mirrored ? track.cycle->count : 0;
    drop(track.sprite);
    return track.answer != UNREADABLE;
}

/* A layer beside its body: how many animations are out of step, and the first of them. */
typedef struct {
    const IeLayer *layer;
    Artwork concerned;
    size_t count;
    MoveView view;
    size_t body_steps, layer_steps;
} LayerPairing;

/* `body` is 0 where the body's file is not asked about, and then the layer's must be. */
static bool compare_steps(const Review *review, LayerPairing *pairing, MoveView view, size_t body,
                          Error *error)
{
    const Outfit *outfit = &review->outfit;
    size_t layer;
    if (!count_steps(outfit, body ? &pairing->layer->art : &pairing->concerned, view, &layer,
                     error))
        return false;
    if (layer && !body && !count_steps(outfit, &outfit->body->art, view, &body, error))
        return false;
    if (!body || !layer || body == layer)
        return true;
    uint64_t place = hash_mix(hash_pointer(key_of(pairing->layer->folder), view.move), view.side);
    forecast_cause(review->forecast, place);
    if (!pairing->count++) {
        pairing->view = view;
        pairing->body_steps = body;
        pairing->layer_steps = layer;
    }
    return true;
}

static void warn_of_layer(const Review *review, const LayerPairing *pairing)
{
    SCOPED char *others = text_format(" (and %zu more differ)", pairing->count - 1);
    forecast_warn(review->forecast,
                  "%s/%s/%s has %zu steps where the body has %zu%s, so the game draws the two out "
                  "of step; give frames= in its layer/sequence.ini as many as the body's",
                  pairing->layer->folder, pairing->view.move->action,
                  side_name(review->outfit.body->layout, pairing->view.side), pairing->layer_steps,
                  pairing->body_steps, pairing->count > 1 ? others : "");
}

/* An effect's shadow plays on its own. */
static bool review_layers(Review *review, Error *error)
{
    const Body *body = review->outfit.body;
    if (!body->layer_count || body->scheme->is_shadowless)
        return true;
    Artwork concerned = concerned_part(review, &body->art);
    size_t view_count = body->scheme->move_count * SIDE_COUNT;
    SCOPED MoveView *views = object_new(view_count * sizeof *views);
    SCOPED size_t *steps = object_new(view_count * sizeof *steps);
    for (unsigned i = 0; i < view_count; i++) {
        views[i] = (MoveView){&body->scheme->moves[i / SIDE_COUNT], 0, i % SIDE_COUNT};
        if (!count_steps(&review->outfit, &concerned, views[i], &steps[i], error))
            return false;
    }
    bool is_whole = concerned.files->count == body->art.files->count;
    for (const IeLayer *layer = body->layers; layer < body->layers + body->layer_count; layer++) {
        LayerPairing pairing = {layer, .concerned = concerned_part(review, &layer->art)};
        for (size_t i = 0; i < view_count; i++)
            if ((steps[i] || !is_whole) &&
                !compare_steps(review, &pairing, views[i], steps[i], error))
                return false;
        if (pairing.count)
            warn_of_layer(review, &pairing);
    }
    return true;
}

/* Palettes */

static bool has_palette(Store *store, Name stem)
{
    for (char suffix[] = "1.BMP"; *suffix <= '0' + SLOT_PALETTES; ++*suffix)
        if (existing_file(store, stem, suffix))
            return true;
    return existing_file(store, stem, ".BMP") != NULL;
}

static void review_palette(const Review *review, const IeSlot *slot, Name stem)
{
    if (stem && *stem && !has_palette(review->outfit.tree->store, stem))
        forecast_warn(review->forecast,
                      "%s names the palette %s.BMP, which is missing, so the game cannot give it "
                      "those colours; copy that file into _files/, or take its name out of %s",
                      slot->ini, stem, slot->ini);
}

/* Without an INI we only guess at the slot, and its palette lies in a game that we may not see. */
static void review_palettes(const Review *review)
{
    const Body *body = review->outfit.body;
    for (size_t i = 0; i < body->slot_count; i++) {
        const IeSlot *slot = body->slots[i];
        if (!slot->ini)
            continue;
        review_palette(review, slot, slot->palette);
        for (size_t group = 0; group < SLOT_PALETTES; group++)
            review_palette(review, slot, slot->group_palettes[group]);
    }
}

/* The shadow */

static bool shows_stored_colours(const Body *body)
{
    for (size_t i = 0; i < body->slot_count; i++)
        if (!body->slots[i]->palette && !body->slots[i]->group_palettes[0])
            return true;
    return false;
}

static bool has_coloured_shadow(const Body *body, const Bam *bam)
{
    Colouring colouring = colouring_of(bam, body->colouring);
    return !colouring.false_colour && !colouring.wide_ranges && bam->transparent != BAM_SHADOW &&
           !same_rgb(bam->palette[BAM_SHADOW], (Colour){0}) && bam_uses_index(bam, BAM_SHADOW);
}

static bool review_shadow(const Review *review, Error *error)
{
    const Body *body = review->outfit.body;
    if (!body->colouring.has_shadow || !body->layout || !shows_stored_colours(body))
        return true;
    size_t count = 0;
    Name first = NULL;
    Colour colour = {0};
    for (size_t i = 0; i < body->art.files->count; i++) {
        Name file = body->art.files->names[i];
        if (!concerns(review, file))
            continue;
        SCOPED Sprite *sprite =
            tree_sprite_if_sound(review->outfit.tree, (SpriteName){.file = file}, error);
        if (!sprite && is_unreadable(error))
            return false;
        if (!sprite || !sprite_bam(sprite) || !has_coloured_shadow(body, sprite_bam(sprite)))
            continue;
        forecast_cause(review->forecast, key_of(file));
        if (!count++) {
            first = file;
            colour = sprite_bam(sprite)->palette[BAM_SHADOW];
        }
    }
    SCOPED char *others = text_format(" (and of %zu more files)", count - 1);
    if (count)
        forecast_warn(review->forecast,
                      "the shadow entry of %s%s is %u %u %u, so the game draws the shadow in that "
                      "colour; set entry 1, the second in its palette.gpl, to 0 0 0",
                      first, count > 1 ? others : "", colour.r, colour.g, colour.b);
    return true;
}

bool infinity_forecast(Tree *tree, const Creature *creature, Forecast *forecast, Error *error)
{
    const Body *body = creature->detail;
    SCOPED Review *review = NEW(Review);
    *review = (Review){{.tree = tree, .body = body}, .forecast = forecast};
    for (size_t i = 0; i < body->slot_count; i++)
        review->slot_is_concerned |= forecast_concerns(forecast, body->slots[i]->ini);
    review_palettes(review);
    return review_actions(review, error) && review_layers(review, error) &&
           review_shadow(review, error);
}

/* BAM V2 */

static bool review_blocks(Store *store, const Bam2 *bam, Forecast *forecast, Error *error)
{
    for (size_t i = 0; i < bam->block_count; i++) {
        Name name = bam2_page_name(bam->blocks[i].page);
        SCOPED Pvrz *page = load_page(store, name, error);
        if (!page)
            return !is_unreadable(error);
        Rect block = bam->blocks[i].source;
        if (rect_is_empty(block) ||
            (block.x + block.width <= page->width && block.y + block.height <= page->height))
            continue;
        forecast_warn(forecast,
                      "block %zu, of %d x %d pixels at %d, %d, lies outside %s, which is %d x %d, "
                      "so the game draws wrong pixels or none; copy in the page that was made with "
                      "this BAM, since another mod may have taken its number",
                      i, block.width, block.height, block.x, block.y, name, page->width,
                      page->height);
        break;
    }
    return true;
}

bool infinity_forecast_bam(Tree *tree, Name name, Forecast *forecast, Error *error)
{
    SCOPED Blob *content = store_read(tree->store, name, error);
    if (!content)
        return !is_unreadable(error);
    SCOPED Bam2 *bam = bam2_read(bytes_of(content), error);
    return !bam || review_blocks(tree->store, bam, forecast, error);
}
