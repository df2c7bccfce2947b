#include "support.h"

#include "infinity/creature/palettes.h"

#include "creaturefs/heroes2/icn.h"
#include "creaturefs/image/fit.h"
#include "creaturefs/image/gif.h"
#include "creaturefs/image/match.h"
#include "creaturefs/image/png.h"
#include "creaturefs/infinity/false_colour.h"

static Palette *random_palette(Random *random, size_t count)
{
    Palette *palette = palette_new(count);
    SCOPED Blob *noise = random_bytes(random, 3 * count);
    for (size_t i = 0; i < count; i++)
        memcpy(&palette->swatches[i].colour, noise->data + 3 * i, 3);
    palette->transparent =
        (Pixel)(random_between(random, 0, 3) ? 0 : random_between(random, 1, (int)count - 1));
    palette_finish(palette);
    return palette;
}

static Bitmap *random_bitmap(Random *random, const Palette *palette)
{
    Rect box = {random_between(random, -400, 50), random_between(random, -50, 50),
                random_between(random, 0, 300), random_between(random, 0, 5)};
    Bitmap *bitmap = bitmap_new(box, palette);
    for (size_t i = 0; i < rect_area(box); i++)
        bitmap->pixels[i] = palette ? (Pixel)random_between(random, 0, (int)palette->count - 1)
                                    : (Pixel)random_between(random, 0, 0xFFFFFF) | 0xFF000000U;
    return bitmap;
}

static void pictures_have_the_promised_size_and_pixels(void **state)
{
    (void)state;
    static const size_t counts[] = {0, 2, 256, 2000};
    Random random = {3};
    for (size_t round = 0; round < PROPERTY_ROUNDS; round++) {
        Error error;
        SCOPED Palette *palette =
            counts[round % 4] ? random_palette(&random, counts[round % 4]) : NULL;
        SCOPED Bitmap *bitmap = random_bitmap(&random, palette);
        Rect box = bitmap->box;
        int right = MAX(MAX(-box.x, box.x + box.width), 1) + random_between(&random, 0, 2);
        int below = MAX(MAX(-box.y, box.y + box.height), 1);
        Rect canvas = {-right, -below, 2 * right, 2 * below};

        SCOPED Blob *png = png_write(canvas, bitmap), *gif = gif_begin(canvas);
        assert_int_equal(png->size, png_size(canvas, box, palette));
        SCOPED Picture *picture = png_read(bytes_of(png), &error);
        assert_non_null(picture);
        assert_memory_equal(&picture->box, &canvas, sizeof canvas);
        for (int y = canvas.y; y < below; y++) {
            for (int x = canvas.x; x < right; x++) {
                Colour wanted = colour_of(palette, bitmap_at(bitmap, x, y)),
                       got = picture->colours[rect_index(canvas, x, y)];
                if (got.a != wanted.a || (wanted.a && !same_rgb(got, wanted)))
                    fail_msg("round %zu differs at %d, %d", round, x, y);
            }
        }
        assert_int_equal(
            png_prove((Bytes){png->data, (size_t)random_between(&random, 0, (int)png->size - 1)}),
            PROOF_CUT_SHORT);
        gif_add(gif, canvas, bitmap, palette, 7);
        gif_end(gif);
        assert_int_equal(gif->size, gif_base_size() + gif_frame_size(box));
    }
}

/* The 9-bit code at a place in the blocks of a frame, each of 255 bytes behind its length. */
static unsigned gif_code(const uint8_t *blocks, size_t place)
{
    unsigned code = 0;
    for (size_t i = 0; i < 9; i++) {
        size_t bit = 9 * place + i, byte = bit / 8;
        code |= (blocks[byte + byte / 255 + 1] >> bit % 8 & 1U) << i;
    }
    return code;
}

static void a_gif_frame_of_any_length_holds_its_indices(void **state)
{
    (void)state;
    enum { FRAME_HEADER = 8 + 10 + 3 * 256 + 1, CLEAR_CODE = 256, END_CODE = 257, PER_CLEAR = 254 };
    Random random = {11};
    SCOPED Palette *palette = random_palette(&random, 256);
    for (int width = 1; width <= 2 * PER_CLEAR + 20; width++) {
        Rect box = {0, 0, width, 1};
        SCOPED Bitmap *bitmap = bitmap_new(box, palette);
        for (int x = 0; x < width; x++)
            bitmap->pixels[x] = (Pixel)random_between(&random, 0, 255);
        SCOPED Blob *frame = blob_new();
        gif_add(frame, box, bitmap, palette, 7);
        const uint8_t *blocks = frame->data + FRAME_HEADER;
        size_t place = 0;
        for (int x = 0; x < width; x++) {
            if (x % PER_CLEAR == 0)
                assert_int_equal(gif_code(blocks, place++), CLEAR_CODE);
            Pixel pixel = bitmap->pixels[x];
            assert_int_equal(gif_code(blocks, place++),
                             colour_of(palette, pixel).a ? pixel : palette->transparent);
        }
        assert_int_equal(gif_code(blocks, place), END_CODE);
    }
}

enum {
    CLEAR,
    SHADOW,
    OUTLINE,
    BLACK,
    CYCLING_RED,
    RED,
    RANGE_BLUE,
    RANGE_NAVY,
    OTHER_BLUE,
    SWATCHES
};

static Palette *sample_palette(void)
{
    static const Swatch swatches[SWATCHES] = {
        {{0, 0, 0, 0}, ROLE_INVISIBLE, .range = 0},     {{0, 0, 0, 160}, ROLE_SHADOW, .range = 0},
        {{255, 255, 0, 0}, ROLE_INVISIBLE, .range = 0}, {{0, 0, 0, 255}, ROLE_PAINT, .range = 0},
        {{250, 0, 0, 255}, ROLE_RESERVED, .range = 0},  {{200, 0, 0, 255}, ROLE_PAINT, .range = 0},
        {{0, 0, 200, 255}, ROLE_PAINT, .range = 1},     {{0, 0, 150, 255}, ROLE_PAINT, .range = 1},
        {{0, 0, 175, 255}, ROLE_PAINT, .range = 2},
    };
    Palette *palette = palette_new(SWATCHES);
    memcpy(palette->swatches, swatches, sizeof swatches);
    palette->shadow = SHADOW;
    palette_finish(palette);
    return palette;
}

static void special_entries_get_an_rgb_of_their_own(void **state)
{
    (void)state;
    SCOPED Palette *palette = sample_palette();
    for (size_t i = 0; i < SWATCHES; i++)
        for (size_t j = 0; j < i; j++)
            assert_false(same_rgb(palette->swatches[i].colour, palette->swatches[j].colour));
    assert_true(same_rgb(palette->swatches[BLACK].colour, (Colour){0}));
}

/* Takes over the hold on `was`. */
static Match *matched(const Bitmap *was, const Picture *picture)
{
    Match *match = NEW(Match);
    match_add_part(match, was, nearest_new(was->palette));
    match_picture(match, picture, (Rect){0});
    return match;
}

static const Bitmap *outcome_of(const Match *match)
{
    return match->parts->now ? match->parts->now : match->parts->was;
}

static Pixel saved_over(const Picture *dot, const Palette *palette, Pixel old)
{
    Bitmap *was = bitmap_new(dot->box, palette);
    was->pixels[0] = old;
    SCOPED Match *match = matched(was, dot);
    return bitmap_at(outcome_of(match), 0, 0);
}

static void saved_colours_become_stored_values(void **state)
{
    (void)state;
    SCOPED Palette *palette = sample_palette();
    Colour solid_shadow = palette->swatches[SHADOW].colour;
    solid_shadow.a = 255;
    const struct {
        Pixel was;
        Colour saved;
        Pixel wanted;
    } cases[] = {
        {OUTLINE, {9, 9, 9, 0}, OUTLINE},
        {RED, {200, 0, 0, 63}, CLEAR},
        {CYCLING_RED, {250, 0, 0, 255}, CYCLING_RED},
        {CLEAR, {250, 0, 0, 255}, RED},
        {SHADOW, {90, 0, 200, 160}, SHADOW},
        {SHADOW, solid_shadow, SHADOW},
        {RED, solid_shadow, BLACK},
        {SHADOW, {0, 0, 0, 255}, BLACK},
        {CLEAR, {10, 10, 10, 64}, SHADOW},
        {CLEAR, {10, 10, 10, 223}, SHADOW},
        {CLEAR, {10, 10, 10, 224}, BLACK},
        {CLEAR, {210, 0, 0, 100}, RED},
        {RANGE_BLUE, {0, 0, 170, 255}, RANGE_NAVY},
        {RED, {0, 0, 170, 255}, OTHER_BLUE},
        {RANGE_BLUE, {0, 0, 175, 255}, OTHER_BLUE},
        {RANGE_BLUE, {190, 0, 0, 255}, RED},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Picture picture = {.box = {0, 0, 1, 1}, .colours = &(Colour){0}};
        picture.colours[0] = cases[i].saved;
        Pixel stored = saved_over(&picture, palette, cases[i].was);
        if (stored != cases[i].wanted)
            fail_msg("case %zu gives %u", i, stored);
    }
}

static void a_prefix_of_the_palette_keeps_its_indices(void **state)
{
    (void)state;
    SCOPED Palette *palette = sample_palette();
    Picture picture = {.box = {0, 0, 1, 1},
                       .colours = &(Colour){250, 0, 0, 255},
                       .indices = &(uint8_t){CYCLING_RED},
                       .table_count = RED};
    for (size_t i = 0; i < picture.table_count; i++)
        picture.table[i] = palette->swatches[i].colour;
    assert_int_equal(saved_over(&picture, palette, BLACK), CYCLING_RED);
    picture.table[BLACK].r++;
    assert_int_equal(saved_over(&picture, palette, BLACK), RED);
}

static void a_shadow_is_told_from_the_soft_edge_above_it(void **state)
{
    (void)state;
    /* A black leg with edges of alpha 200 and 70, which stands in a shadow. */
    static const char *const art[] = {"  .+#+.  ", "  .+#+.  ", "  .+#+.  ", "  .+#+.  ",
                                      "ssss#ssss", "sssssssss", "sssssssss"};
    static const uint8_t alphas[128] = {['.'] = 70, ['+'] = 200, ['#'] = 255, ['s'] = 128};
    Error error;
    SCOPED Palette *palette = sample_palette();
    SCOPED Picture *picture = picture_new(9, COUNT_OF(art), false, &error);
    for (size_t at = 0; at < rect_area(picture->box); at++)
        picture->colours[at].a = alphas[(size_t)art[at / 9][at % 9]];
    SCOPED Match *match = matched(bitmap_new((Rect){0}, palette), picture);
    SCOPED Bitmap *stored = bitmap_reframe(outcome_of(match), picture->box);
    for (size_t at = 0; at < rect_area(picture->box); at++) {
        char drawn = art[at / 9][at % 9];
        if (drawn == 's')
            assert_int_equal(stored->pixels[at], SHADOW);
        else if (drawn == '#' || drawn == '+')
            assert_int_equal(stored->pixels[at], BLACK);
    }
}

/* Few colours in KB.PAL and the BAMs, so that many entries look alike. */
static Palette *palette_of_some_kind(Random *random, int round)
{
    SCOPED Blob *levels = random_bytes(random, KB_PAL_SIZE);
    SCOPED Bam *bam = NEW(Bam);
    for (size_t i = 0; i < KB_PAL_SIZE; i++)
        levels->data[i] &= 0x30;
    for (size_t i = 0; i < BAM_COLOURS; i++)
        memcpy(&bam->palette[i], levels->data + 3 * i, 3);
    switch (round % 6) {
    case 0:
        return icn_palette(levels);
    case 1:
        return icn_palette(NULL);
    case 2:
        return plt_palette();
    case 3:
        paint_stand_ins(bam->palette);
        return bam_palette(bam, (Colouring){.has_shadow = true, .false_colour = true});
    default:
        return bam_palette(bam, (Colouring){.has_shadow = round % 6 == 4});
    }
}

static void a_frame_moved_as_rgba_keeps_its_values(void **state)
{
    (void)state;
    Random random = {13};
    for (int round = 0; round < PROPERTY_ROUNDS; round++) {
        Error error;
        SCOPED Palette *palette = palette_of_some_kind(&random, round);
        Rect box = {-9, -20, random_between(&random, 4, 30), random_between(&random, 4, 30)};
        Bitmap *was = bitmap_new(box, palette);
        for (size_t at = 0; at < rect_area(box); at++)
            if (random_between(&random, 0, 3))
                was->pixels[at] = (Pixel)random_between(&random, 0, (int)palette->count - 1);
        SCOPED Bitmap *wanted = bitmap_reframe(was, box);
        wanted->box.x += random_between(&random, -40, 40);
        wanted->box.y += random_between(&random, -40, 40);
        SCOPED Picture *picture =
            picture_new((uint32_t)box.width, (uint32_t)box.height, false, &error);
        picture->box = wanted->box;
        bool loses_partial_alpha = random_between(&random, 0, 1);
        for (size_t at = 0; at < rect_area(box); at++) {
            picture->colours[at] = colour_of(palette, was->pixels[at]);
            if (loses_partial_alpha && picture->colours[at].a)
                picture->colours[at].a = 255;
        }
        SCOPED Match *match = matched(was, picture);
        if (!bitmap_equal(outcome_of(match), wanted))
            fail_msg("round %d", round);
    }
}

static void the_nearest_paint_is_that_of_a_full_search(void **state)
{
    (void)state;
    Random random = {5};
    SCOPED Palette *palette = random_palette(&random, 200);
    SCOPED Nearest *nearest = nearest_new(palette);
    for (int round = 0; round < 50 * PROPERTY_ROUNDS; round++) {
        Colour colour = colour_of(NULL, (Pixel)random_between(&random, 0, 0xFFFFFF));
        int found = colour_distance(colour_of(palette, nearest_paint(nearest, colour)), colour);
        for (Pixel i = 0; i < palette->count; i++)
            assert_true(i == palette->transparent ||
                        found <= colour_distance(colour_of(palette, i), colour));
    }
}

static void a_palette_fits_more_colours_than_are_counted_exactly(void **state)
{
    (void)state;
    Error error;
    SCOPED Picture *picture = picture_new(256, 256, false, &error);
    for (size_t at = 0; at < rect_area(picture->box); at++)
        picture->colours[at] = (Colour){(uint8_t)(100 + at % 32), (uint8_t)(60 + at / 32 % 32),
                                        (uint8_t)(20 + at / 1024 % 32), 255};
    SCOPED Histogram *histogram = histogram_new();
    histogram_add(histogram, picture);
    SCOPED Bam *bam = NEW(Bam);
    paint_stock_colours(bam->palette);
    SCOPED Palette *blank = bam_palette(bam, (Colouring){.has_shadow = true});
    ColourEdit edits[PALETTE_INDEXED_MAX];
    assert_int_equal(histogram_fit(histogram, blank, edits), 254);
    for (size_t i = 0; i < 254; i++)
        bam->palette[edits[i].index] = edits[i].colour;
    SCOPED Palette *fitted = bam_palette(bam, (Colouring){.has_shadow = true});
    SCOPED Match *match = matched(bitmap_new((Rect){0}, fitted), picture);
    size_t squares = 0, area = rect_area(picture->box);
    for (size_t at = 0; at < area; at++)
        squares += (size_t)colour_distance(colour_of(fitted, outcome_of(match)->pixels[at]),
                                           picture->colours[at]);
    assert_true(squares < 3 * area * 3);
}

static void a_gimp_palette_goes_out_and_back(void **state)
{
    (void)state;
    Error error;
    GplEntry colours[SWATCHES + 1];
    SCOPED Palette *palette = sample_palette();
    SCOPED Blob *text = gpl_write(palette, "X.BAM");
    assert_true(gpl_read(bytes_of(text), colours, SWATCHES, &error));
    for (size_t i = 0; i < SWATCHES; i++)
        assert_true(same_rgb(colours[i].colour, palette->swatches[i].colour));
    assert_false(gpl_read(bytes_of(text), colours, SWATCHES + 1, &error));
    assert_false(gpl_read(bytes_of(text), colours, SWATCHES - 1, &error));
    assert_false(gpl_read(bytes_of_text("GIMP Palette\n\n1 2 256"), colours, 1, &error));
    assert_int_equal(error.line, 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pictures_have_the_promised_size_and_pixels),
        cmocka_unit_test(a_gif_frame_of_any_length_holds_its_indices),
        cmocka_unit_test(special_entries_get_an_rgb_of_their_own),
        cmocka_unit_test(saved_colours_become_stored_values),
        cmocka_unit_test(a_prefix_of_the_palette_keeps_its_indices),
        cmocka_unit_test(a_shadow_is_told_from_the_soft_edge_above_it),
        cmocka_unit_test(a_frame_moved_as_rgba_keeps_its_values),
        cmocka_unit_test(the_nearest_paint_is_that_of_a_full_search),
        cmocka_unit_test(a_palette_fits_more_colours_than_are_counted_exactly),
        cmocka_unit_test(a_gimp_palette_goes_out_and_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
