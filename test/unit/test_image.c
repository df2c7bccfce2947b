#include "support.h"

#include "creaturefs/image/gif.h"
#include "creaturefs/image/match.h"
#include "creaturefs/image/png.h"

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
        {{0, 0, 0, 0}, ROLE_INVISIBLE, 0},     {{0, 0, 0, 160}, ROLE_SHADOW, 0},
        {{255, 255, 0, 0}, ROLE_INVISIBLE, 0}, {{0, 0, 0, 255}, ROLE_PAINT, 0},
        {{250, 0, 0, 255}, ROLE_RESERVED, 0},  {{200, 0, 0, 255}, ROLE_PAINT, 0},
        {{0, 0, 200, 255}, ROLE_PAINT, 1},     {{0, 0, 150, 255}, ROLE_PAINT, 1},
        {{0, 0, 175, 255}, ROLE_PAINT, 2},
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
        {CLEAR, {210, 0, 0, 100}, RED},
        {RANGE_BLUE, {0, 0, 170, 255}, RANGE_NAVY},
        {RED, {0, 0, 170, 255}, OTHER_BLUE},
        {RANGE_BLUE, {0, 0, 175, 255}, OTHER_BLUE},
        {RANGE_BLUE, {190, 0, 0, 255}, RED},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Picture picture = {.box = {0, 0, 1, 1}, .colours = &(Colour){0}};
        picture.colours[0] = cases[i].saved;
        SCOPED Matcher *matcher = matcher_new(&picture, palette, false);
        if (matcher_pixel(matcher, 0, 0, cases[i].was) != cases[i].wanted)
            fail_msg("case %zu gives %u", i, matcher_pixel(matcher, 0, 0, cases[i].was));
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
    SCOPED Matcher *trusting = matcher_new(&picture, palette, false);
    assert_int_equal(matcher_pixel(trusting, 0, 0, BLACK), CYCLING_RED);
    picture.table[BLACK].r++;
    SCOPED Matcher *wary = matcher_new(&picture, palette, false);
    assert_int_equal(matcher_pixel(wary, 0, 0, BLACK), RED);
}

static void a_gimp_palette_goes_out_and_back(void **state)
{
    (void)state;
    Error error;
    Colour colours[SWATCHES + 1];
    SCOPED Palette *palette = sample_palette();
    SCOPED Blob *text = gpl_write(palette, "X.BAM");
    assert_true(gpl_read(bytes_of(text), colours, SWATCHES, &error));
    for (size_t i = 0; i < SWATCHES; i++)
        assert_true(same_rgb(colours[i], palette->swatches[i].colour));
    assert_false(gpl_read(bytes_of(text), colours, SWATCHES + 1, &error));
    assert_false(gpl_read(bytes_of(text), colours, SWATCHES - 1, &error));
    assert_false(gpl_read(bytes_of_text("GIMP Palette\n\n1 2 256"), colours, 1, &error));
    assert_int_equal(error.line, 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pictures_have_the_promised_size_and_pixels),
        cmocka_unit_test(special_entries_get_an_rgb_of_their_own),
        cmocka_unit_test(saved_colours_become_stored_values),
        cmocka_unit_test(a_prefix_of_the_palette_keeps_its_indices),
        cmocka_unit_test(a_gimp_palette_goes_out_and_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
