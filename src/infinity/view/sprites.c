#include "sprites.h"
#include "bam_edits.h"

#include "infinity/format/bam2.h"
#include "infinity/format/frame_limits.h"
#include "infinity/format/plt.h"

#include "creaturefs/base/map.h"
#include "creaturefs/image/sprite_patch.h"

#include <string.h>

/* A sprite's `detail`. Of the three formats, one is set. */
typedef struct {
    const Bam *bam;
    const Bam2 *bam2;
    Plt plt;
    Colouring colouring;
    Map *pages;                    /* of a BAM V2, by number */
    bool *has_art;                 /* for each cycle */
    bool *is_filler, *pads_cycles; /* for each frame */
} IeSprite;

static const IeSprite *detail_of(const Sprite *sprite)
{
    return sprite->detail;
}

static IeSprite *add_detail(Sprite *sprite, const SpriteKind *kind, size_t frames, size_t cycles)
{
    IeSprite *detail = object_alloc(sprite, 1, sizeof *detail);
    detail->has_art = object_alloc(sprite, cycles, sizeof *detail->has_art);
    detail->is_filler = object_alloc(sprite, frames, sizeof *detail->is_filler);
    detail->pads_cycles = object_alloc(sprite, frames, sizeof *detail->pads_cycles);
    sprite->kind = kind;
    sprite->frames = object_alloc(sprite, frames, sizeof *sprite->frames);
    sprite->frame_count = frames;
    sprite->cycles = object_alloc(sprite, cycles, sizeof *sprite->cycles);
    sprite->cycle_count = cycles;
    sprite->detail = detail;
    return detail;
}

static void set_frame(Sprite *sprite, IeSprite *detail, size_t number, Rect box, bool is_blank)
{
    Error too_far;
    detail->is_filler[number] = is_filler_box(box);
    bool shows = !is_blank && !rect_is_empty(box) && rect_check(box, &too_far);
    sprite->frames[number] = (Frame){.box = shows ? box : (Rect){0}, .palette = sprite->palette};
}

static void set_cycle(Sprite *sprite, IeSprite *detail, size_t number, const uint16_t *frames,
                      size_t count)
{
    size_t first_art = 0;
    while (first_art < count && detail->is_filler[frames[first_art]])
        first_art++;
    sprite->cycles[number] = (FrameList){frames, count};
    detail->has_art[number] = first_art < count;
    for (size_t i = 0; first_art == count && i < count; i++)
        detail->pads_cycles[frames[i]] = true;
}

static Picture *load_colours(const SpriteInputs *inputs, Name name, Error *error)
{
    if (!inputs->load_bmp)
        return FAIL_NULL(error, ENOENT, "%s is not at hand", name);
    return inputs->load_bmp(inputs->context, name, error);
}

static Picture *load_table(const SpriteInputs *inputs, int table, Error *error)
{
    return load_colours(inputs, name_of(colour_tables[table]), error);
}

/* BAM V1 */

static bool decode_bam(const Sprite *sprite, size_t frame, Bitmap *bitmap, Error *error)
{
    const Bam *bam = detail_of(sprite)->bam;
    if (!bam_load_pixels(bam, error))
        return false;
    bam_decode(bam, frame, bitmap->pixels);
    return true;
}

static Blob *rebuild_bam(const Sprite *sprite, const SpriteEdits *edits, Error *error)
{
    return bam_edits_apply(detail_of(sprite)->bam, edits, error);
}

static bool check_bam(const Sprite *sprite, const SpriteEdits *edits, Error *error)
{
    const Bam *bam = detail_of(sprite)->bam;
    return bam_load_pixels(bam, error) && bam_edits_check(bam, edits, error);
}

static const SpriteKind bam_kind = {
    .decode = decode_bam,
    .rebuild = rebuild_bam,
    .check = check_bam,
    .most_frames = BAM_MOST_FRAMES,
    .most_cycles = BAM_MOST_CYCLES,
    .owns_palette = true,
};

static Picture *load_ramps(const SpriteInputs *inputs, Colouring colouring, Error *error)
{
    if (colouring.wide_ranges)
        return load_table(inputs, TABLE_WIDE_RANGES, error);
    for (int table = TABLE_RANGES; table <= TABLE_GEMRB_RANGES; table++) {
        Picture *ramps = load_table(inputs, table, error);
        if (ramps || is_unreadable(error))
            return ramps;
    }
    return NULL;
}

/* A BAM's palette as the game draws it, which may be the stored one. */
static Palette *drawn_palette(const Palette *stored, Colouring colouring,
                              const SpriteInputs *inputs, const Dye *dye, Error *error)
{
    SCOPED Picture *replacement = NULL;
    if (inputs->replacement_palette) {
        replacement = load_colours(inputs, inputs->replacement_palette, error);
        if (!replacement && is_unreadable(error))
            return NULL;
    }
    if (!replacement && !colouring.false_colour && !colouring.wide_ranges)
        return hold(stored);
    SCOPED Picture *ramps = load_ramps(inputs, colouring, error);
    if (!ramps && is_unreadable(error))
        return NULL;
    return bam_natural_palette(stored, colouring, ramps, replacement, dye);
}

static bool add_natural_palette(Sprite *sprite, Colouring colouring, const SpriteInputs *inputs,
                                Error *error)
{
    SCOPED Palette *drawn = drawn_palette(sprite->palette, colouring, inputs, NULL, error);
    if (drawn && drawn != sprite->palette)
        sprite->natural = object_adopt(sprite, hold(drawn));
    return drawn;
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
    set_cycle(sprite, detail, number, listed, valid);
}

static bool open_bam(Sprite *sprite, const Blob *content, const SpriteInputs *inputs, Error *error)
{
    const Bam *bam = object_adopt(sprite, bam_read_tables(content, error));
    if (!bam)
        return false;
    IeSprite *detail = add_detail(sprite, &bam_kind, bam->frame_count, bam->cycle_count);
    detail->bam = bam;
    Colouring colouring = detail->colouring = colouring_of(bam, inputs->colouring);
    sprite->palette = object_adopt(sprite, bam_palette(bam, colouring));
    if (!add_natural_palette(sprite, colouring, inputs, error))
        return false;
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
    bam_set_cycle(bam, 0, NULL, 0, &impossible);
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
    if (!inputs->load_page)
        return FAIL(error, EROFS, "%s", bam2_kind.why_read_only);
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
        set_cycle(sprite, detail, i, numbers + bam->cycles[i].first, bam->cycles[i].length);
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

/* The picture that a PLT has after the edits. */
static Bitmap *edited_doll(const Sprite *sprite, const SpriteEdits *edits, Error *error)
{
    if (edits->frames[0].has_pixels)
        return sprite_edits_frame(edits, 0, error);
    return sprite_decode(sprite, 0, error);
}

static Blob *rebuild_plt(const Sprite *sprite, const SpriteEdits *edits, Error *error)
{
    SCOPED Bitmap *picture = edited_doll(sprite, edits, error);
    if (!picture)
        return NULL;
    return plt_write(&detail_of(sprite)->plt, picture, error);
}

static bool check_plt(const Sprite *sprite, const SpriteEdits *edits, Error *error)
{
    SCOPED Bitmap *picture = edited_doll(sprite, edits, error);
    return picture && plt_check_picture(&detail_of(sprite)->plt, picture, error);
}

static const SpriteKind plt_kind = {
    .decode = decode_plt,
    .rebuild = rebuild_plt,
    .check = check_plt,
    .most_frames = 1,
};

static Palette *drawn_doll_palette(const SpriteInputs *inputs, const Dye *dye, Error *error)
{
    SCOPED Picture *ramps = load_table(inputs, TABLE_DOLLS, error);
    if (!ramps && is_unreadable(error))
        return NULL;
    return plt_natural_palette(ramps, dye);
}

static bool open_plt(Sprite *sprite, const Blob *content, const SpriteInputs *inputs, Error *error)
{
    static const uint16_t only_frame = 0;
    IeSprite *detail = add_detail(sprite, &plt_kind, 1, 1);
    if (!plt_read(bytes_of(object_adopt(sprite, hold(content))), &detail->plt, error))
        return false;
    sprite->natural = object_adopt(sprite, drawn_doll_palette(inputs, NULL, error));
    if (!sprite->natural)
        return false;
    sprite->palette = object_adopt(sprite, plt_palette());
    set_frame(sprite, detail, 0, detail->plt.box, false);
    set_cycle(sprite, detail, 0, &only_frame, 1);
    return true;
}

/* All of them */

static bool open_by_signature(Sprite *sprite, const Blob *content, const SpriteInputs *inputs,
                              Error *error)
{
    Bytes bytes = bytes_of(content);
    if (bam_has_signature(bytes))
        return open_bam(sprite, content, inputs, error);
    if (bytes_begin_with(bytes, BAM2_SIGNATURE))
        return open_bam2(sprite, content, inputs, error);
    if (bytes_begin_with(bytes, PLT_SIGNATURE))
        return open_plt(sprite, content, inputs, error);
    return FAIL(error, EDAMAGED, "offset 0: the signature is not that of a BAM or a PLT");
}

Sprite *infinity_sprite(const Blob *content, const SpriteInputs *inputs, Error *error)
{
    SCOPED Sprite *sprite = NEW(Sprite);
    if (!open_by_signature(sprite, content, inputs, error))
        return NULL;
    return hold(sprite);
}

Blob *infinity_apply_patch(const Blob *content, Bytes patch, Error *error)
{
    SCOPED Sprite *sprite = infinity_sprite(content, &(SpriteInputs){0}, error);
    if (!sprite)
        return NULL;
    return sprite_rebuild(sprite, patch, error);
}

const FrameList *sprite_cycle(const Sprite *sprite, size_t number)
{
    static const FrameList none;
    return number < sprite->cycle_count ? &sprite->cycles[number] : &none;
}

bool sprite_cycle_has_art(const Sprite *sprite, size_t number)
{
    return number < sprite->cycle_count && detail_of(sprite)->has_art[number];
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

Colouring sprite_colouring(const Sprite *sprite)
{
    return detail_of(sprite)->colouring;
}

Palette *sprite_dyed_palette(const Sprite *sprite, const SpriteInputs *inputs, const Dye *dye,
                             Error *error)
{
    if (!sprite->palette)
        return FAIL_NULL(error, ENOENT, "a BAM V2 has no palette");
    if (sprite_is_plt(sprite))
        return drawn_doll_palette(inputs, dye, error);
    return drawn_palette(sprite->palette, inputs->colouring, inputs, dye, error);
}
