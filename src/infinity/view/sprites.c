#include "sprites.h"

#include "infinity/format/bam2.h"
#include "infinity/format/frame_limits.h"
#include "infinity/format/plt.h"

#include "creaturefs/base/map.h"

#include <string.h>

/* A sprite's `detail`. Of the three formats, one is set. */
typedef struct {
    const Bam *bam;
    const Bam2 *bam2;
    Plt plt;
    Map *pages; /* of a BAM V2, by number */
    Cycle *cycles;
    size_t cycle_count;
    bool *is_filler, *pads_cycles; /* for each frame */
} IeSprite;

static const IeSprite *detail_of(const Sprite *sprite)
{
    return sprite->detail;
}

static IeSprite *add_detail(Sprite *sprite, const SpriteKind *kind, size_t frames, size_t cycles)
{
    IeSprite *detail = object_alloc(sprite, 1, sizeof *detail);
    detail->cycles = object_alloc(sprite, cycles, sizeof *detail->cycles);
    detail->cycle_count = cycles;
    detail->is_filler = object_alloc(sprite, frames, sizeof *detail->is_filler);
    detail->pads_cycles = object_alloc(sprite, frames, sizeof *detail->pads_cycles);
    sprite->kind = kind;
    sprite->frames = object_alloc(sprite, frames, sizeof *sprite->frames);
    sprite->frame_count = frames;
    sprite->detail = detail;
    return detail;
}

static void set_frame(Sprite *sprite, IeSprite *detail, size_t number, Rect box, bool is_blank)
{
    Error too_far;
    detail->is_filler[number] = is_filler_box(box);
    bool shows = !is_blank && !rect_is_empty(box) && rect_check(box, &too_far);
    sprite->frames[number] = (Frame){shows ? box : (Rect){0}, sprite->palette};
}

static void set_cycle(IeSprite *detail, size_t number, const uint16_t *frames, size_t count)
{
    size_t first_art = 0;
    while (first_art < count && detail->is_filler[frames[first_art]])
        first_art++;
    detail->cycles[number] = (Cycle){frames, count, first_art < count};
    for (size_t i = 0; first_art == count && i < count; i++)
        detail->pads_cycles[frames[i]] = true;
}

static Bmp *load_table(const SpriteInputs *inputs, int table)
{
    return inputs->load_bmp(inputs->context, name_of(colour_tables[table]));
}

/* BAM V1 */

static bool decode_bam(const Sprite *sprite, size_t frame, Bitmap *bitmap, Error *error)
{
    (void)error;
    bam_decode(detail_of(sprite)->bam, frame, bitmap->pixels);
    return true;
}

/* As in a new file: a frame that is added to such a BAM is meant to be played. */
static bool plays_all_in_order(const Sprite *sprite)
{
    const Cycle *cycle = sprite_cycle(sprite, 0);
    bool plays = sprite_cycle_count(sprite) == 1 && cycle->count == sprite->frame_count;
    for (size_t i = 0; plays && i < cycle->count; i++)
        plays = cycle->frames[i] == i;
    return plays;
}

static bool play_all_in_order(Bam *bam, Error *error)
{
    SCOPED uint32_t *frames = object_new(bam->frame_count * sizeof *frames);
    for (uint32_t i = 0; i < bam->frame_count; i++)
        frames[i] = i;
    return bam_set_cycle(bam, 0, frames, bam->frame_count, error);
}

static Blob *rebuild_bam(const Sprite *sprite, const FrameEdit *edits, size_t count, Error *error)
{
    SCOPED Bam *bam = bam_copy(detail_of(sprite)->bam);
    for (size_t i = 0; i < count; i++)
        if (!bam_set_frame(bam, edits[i].frame, edits[i].now, error))
            return NULL;
    bool grew = bam->frame_count > sprite->frame_count;
    if (grew && plays_all_in_order(sprite) && !play_all_in_order(bam, error))
        return NULL;
    return bam_write(bam, error);
}

static Blob *recolour_bam(const Sprite *sprite, const ColourEdit *edits, size_t count, Error *error)
{
    SCOPED Bam *bam = bam_copy(detail_of(sprite)->bam);
    for (size_t i = 0; i < count; i++) {
        Colour *stored = &bam->palette[edits[i].index], colour = edits[i].colour;
        /* A new file keeps its mark on the shadow's index if its first picture has a shadow there.
         */
        if (sprite->palette_is_stock && edits[i].index == BAM_SHADOW && colour.a < 255)
            continue;
        *stored = (Colour){colour.r, colour.g, colour.b, stored->a};
    }
    return bam_write(bam, error);
}

static const SpriteKind bam_kind = {decode_bam, rebuild_bam, recolour_bam, NULL};

static Palette *natural_palette(const Palette *stored, Colouring colouring,
                                const SpriteInputs *inputs)
{
    Name replacing = inputs->replacement_palette;
    SCOPED Bmp *replacement = replacing ? inputs->load_bmp(inputs->context, replacing) : NULL;
    if (!replacement && !colouring.false_colour && !colouring.wide_ranges)
        return NULL;
    SCOPED Bmp *ramps =
        load_table(inputs, colouring.wide_ranges ? TABLE_WIDE_RANGES : TABLE_RANGES);
    if (!ramps && !colouring.wide_ranges)
        ramps = load_table(inputs, TABLE_OLD_RANGES);
    return bam_natural_palette(stored, colouring, ramps, replacement);
}

static bool is_blank_filler(const Bam *bam, size_t frame)
{
    Pixel pixel = bam->transparent;
    if (!is_filler_box(bam_frame_box(&bam->frames[frame])))
        return false;
    bam_decode(bam, frame, &pixel);
    return pixel == bam->transparent;
}

static void set_bam_cycle(Sprite *sprite, IeSprite *detail, size_t number)
{
    const Bam *bam = detail->bam;
    size_t length = bam->cycles[number].length, valid = 0;
    const uint16_t *listed = length ? bam->lookup + bam->cycles[number].first : NULL;
    while (valid < length && listed[valid] < bam->frame_count)
        valid++;
    if (valid < length) {
        uint16_t *kept = object_alloc(sprite, length, sizeof *kept);
        valid = 0;
        for (size_t i = 0; i < length; i++)
            if (listed[i] < bam->frame_count)
                kept[valid++] = listed[i];
        listed = kept;
    }
    set_cycle(detail, number, listed, valid);
}

static bool open_bam(Sprite *sprite, const Blob *content, const SpriteInputs *inputs, Error *error)
{
    const Bam *bam = object_adopt(sprite, bam_read(content, error));
    if (!bam)
        return false;
    IeSprite *detail = add_detail(sprite, &bam_kind, bam->frame_count, bam->cycle_count);
    detail->bam = bam;
    Colouring colouring = colouring_of(bam, inputs->colouring);
    sprite->palette = object_adopt(sprite, bam_palette(bam, colouring));
    sprite->natural = object_adopt(sprite, natural_palette(sprite->palette, colouring, inputs));
    if (!bam->frame_count) {
        Colour stock[BAM_COLOURS];
        paint_stock_colours(stock);
        sprite->palette_is_stock = memcmp(stock, bam->palette, sizeof stock) == 0;
    }
    for (size_t i = 0; i < bam->frame_count; i++)
        set_frame(sprite, detail, i, bam_frame_box(&bam->frames[i]), is_blank_filler(bam, i));
    for (size_t i = 0; i < bam->cycle_count; i++)
        set_bam_cycle(sprite, detail, i);
    return true;
}

Blob *infinity_blank_bam(void)
{
    Error impossible;
    SCOPED Bam *bam = NEW(Bam);
    paint_stock_colours(bam->palette);
    play_all_in_order(bam, &impossible);
    return bam_write(bam, &impossible);
}

/* BAM V2 */

static bool decode_bam2(const Sprite *sprite, size_t number, Bitmap *bitmap, Error *error)
{
    (void)error;
    const IeSprite *detail = detail_of(sprite);
    const Bam2Frame *frame = &detail->bam2->frames[number];
    for (size_t i = 0; i < frame->block_count; i++) {
        const Bam2Block *block = &detail->bam2->blocks[frame->first_block + i];
        pvrz_draw(map_get(detail->pages, block->page), block->source, bitmap,
                  frame->box.x + block->x, frame->box.y + block->y);
    }
    return true;
}

static const SpriteKind bam2_kind = {
    .decode = decode_bam2,
    .why_read_only = "it is a BAM V2, whose pixels lie in lossy PVRZ pages that other BAMs share",
};

static bool load_pages(Sprite *sprite, IeSprite *detail, const SpriteInputs *inputs, Error *error)
{
    detail->pages = object_adopt(sprite, map_new());
    for (size_t i = 0; i < detail->bam2->block_count; i++) {
        uint32_t number = detail->bam2->blocks[i].page;
        if (map_get(detail->pages, number))
            continue;
        const Pvrz *page =
            object_adopt(sprite, inputs->load_page(inputs->context, bam2_page_name(number), error));
        if (!page)
            return FAIL_IN(error, "block %zu", i);
        if (object_weight(sprite) > LIMIT_RESOURCE)
            return FAIL(error, EFBIG, "block %zu: its pages pass the limit of 256 MiB", i);
        map_put(detail->pages, number, page);
    }
    return true;
}

static bool open_bam2(Sprite *sprite, const Blob *content, const SpriteInputs *inputs, Error *error)
{
    const Bam2 *bam = object_adopt(sprite, bam2_read(bytes_of(content), error));
    if (!bam)
        return false;
    IeSprite *detail = add_detail(sprite, &bam2_kind, bam->frame_count, bam->cycle_count);
    detail->bam2 = bam;
    uint16_t *numbers = object_alloc(sprite, bam->frame_count, sizeof *numbers);
    for (size_t i = 0; i < bam->frame_count; i++) {
        set_frame(sprite, detail, i, bam->frames[i].box, !bam->frames[i].block_count);
        numbers[i] = (uint16_t)i;
    }
    for (size_t i = 0; i < bam->cycle_count; i++)
        set_cycle(detail, i, numbers + bam->cycles[i].first, bam->cycles[i].length);
    return load_pages(sprite, detail, inputs, error);
}

/* PLT */

static bool decode_plt(const Sprite *sprite, size_t frame, Bitmap *bitmap, Error *error)
{
    (void)frame;
    (void)error;
    plt_decode(&detail_of(sprite)->plt, bitmap->pixels);
    return true;
}

static Blob *rebuild_plt(const Sprite *sprite, const FrameEdit *edits, size_t count, Error *error)
{
    if (count != 1 || edits->frame)
        return FAIL_NULL(error, EINVAL, "a PLT holds one picture, so no frame can be added");
    return plt_write(&detail_of(sprite)->plt, edits->now, error);
}

static const SpriteKind plt_kind = {.decode = decode_plt, .rebuild = rebuild_plt};

static bool open_plt(Sprite *sprite, const Blob *content, const SpriteInputs *inputs, Error *error)
{
    static const uint16_t only_frame = 0;
    IeSprite *detail = add_detail(sprite, &plt_kind, 1, 1);
    if (!plt_read(bytes_of(object_adopt(sprite, hold(content))), &detail->plt, error))
        return false;
    SCOPED Bmp *ramps = load_table(inputs, TABLE_DOLLS);
    sprite->palette = object_adopt(sprite, plt_palette());
    sprite->natural = object_adopt(sprite, plt_natural_palette(ramps));
    set_frame(sprite, detail, 0, detail->plt.box, false);
    set_cycle(detail, 0, &only_frame, 1);
    return true;
}

/* All of them */

Sprite *infinity_sprite(const Blob *content, const SpriteInputs *inputs, Error *error)
{
    SCOPED Sprite *sprite = NEW(Sprite);
    Bytes bytes = bytes_of(content);
    bool opened;
    if (bam_has_signature(bytes))
        opened = open_bam(sprite, content, inputs, error);
    else if (bytes_begin_with(bytes, BAM2_SIGNATURE))
        opened = open_bam2(sprite, content, inputs, error);
    else if (bytes_begin_with(bytes, PLT_SIGNATURE))
        opened = open_plt(sprite, content, inputs, error);
    else
        opened = FAIL(error, EDAMAGED, "offset 0: the signature is not that of a BAM or a PLT");
    return opened ? hold(sprite) : NULL;
}

size_t sprite_cycle_count(const Sprite *sprite)
{
    return detail_of(sprite)->cycle_count;
}

const Cycle *sprite_cycle(const Sprite *sprite, size_t number)
{
    static const Cycle none;
    return number < sprite_cycle_count(sprite) ? &detail_of(sprite)->cycles[number] : &none;
}

bool sprite_frame_is_filler(const Sprite *sprite, size_t frame)
{
    return detail_of(sprite)->is_filler[frame];
}

bool sprite_frame_pads_cycles(const Sprite *sprite, size_t frame)
{
    return detail_of(sprite)->pads_cycles[frame];
}

const Bam *sprite_bam(const Sprite *sprite)
{
    return detail_of(sprite)->bam;
}

bool sprite_is_plt(const Sprite *sprite)
{
    return sprite->kind == &plt_kind;
}
