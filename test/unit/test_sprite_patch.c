/* Patches, on a sprite of an invented format with two frames and one cycle. */
#include "support.h"

#include "creaturefs/base/limits.h"
#include "creaturefs/image/sprite_patch.h"

enum { STORED_PIXEL = 7, MOST_FRAMES = 4, MOST_CYCLES = 4 };

static const Rect stored_box = {-1, -2, 2, 2};

static bool decode(const Sprite *sprite, size_t frame, Bitmap *bitmap, Error *error)
{
    (void)sprite, (void)error;
    for (size_t i = 0; i < rect_area(bitmap->box); i++)
        bitmap->pixels[i] = (Pixel)(STORED_PIXEL + frame);
    return true;
}

static Blob *rebuild(const Sprite *sprite, const SpriteEdits *edits, Error *error)
{
    (void)sprite, (void)error;
    Blob *summary = blob_new();
    blob_printf(summary, "%zu frames, %zu cycles", edits->frame_count, edits->cycle_count);
    return summary;
}

static const SpriteKind editable = {decode, rebuild, .most_frames = MOST_FRAMES,
                                    .most_cycles = MOST_CYCLES, .owns_palette = true};

static Sprite *new_sprite(size_t colours)
{
    static const uint16_t backwards[] = {1, 0};
    Sprite *sprite = NEW(Sprite);
    Palette *palette = object_adopt(sprite, palette_new(colours));
    palette_finish(palette);
    *sprite = (Sprite){&editable,        .frames = object_alloc(sprite, 2, sizeof(Frame)),
                       .frame_count = 2, .cycles = object_alloc(sprite, 1, sizeof(FrameList)),
                       .cycle_count = 1, .palette = palette};
    sprite->frames[0] = sprite->frames[1] = (Frame){stored_box, palette, 0};
    sprite->cycles[0] = (FrameList){backwards, 2};
    return sprite;
}

/* It has both noise and runs, some of them longer than a patch's longest. */
static Bitmap *random_bitmap(Random *random, const Palette *palette)
{
    int x = random_between(random, -99, 99), y = random_between(random, -99, 99);
    int width = random_between(random, 1, 40), height = random_between(random, 1, 40);
    Bitmap *bitmap = bitmap_new((Rect){x, y, width, height}, palette);
    int run_length = random_between(random, 0, 1) ? 1 : random_between(random, 2, 150);
    Pixel value = 0;
    for (size_t i = 0; i < rect_area(bitmap->box); i++) {
        if (random_between(random, 1, run_length) == 1)
            value = (Pixel)random_between(random, 0, (int)palette->count - 1);
        bitmap->pixels[i] = value;
    }
    return bitmap;
}

static void set_blank_frame(Blob *patch, size_t frame)
{
    SCOPED Bitmap *bitmap = bitmap_new((Rect){0}, NULL);
    patch_set_frame(patch, frame, bitmap);
}

static SpriteEdits *must_read(const Sprite *sprite, const Blob *patch)
{
    Error error;
    SpriteEdits *edits = sprite_edits_read(sprite, patch, patch->size, &error);
    assert_succeeds(edits, error);
    return edits;
}

static void assert_frame_is(const Sprite *sprite, size_t frame, const Bitmap *wanted)
{
    Error error;
    SCOPED Bitmap *found = sprite_decode(sprite, frame, &error);
    assert_succeeds(found, error);
    assert_memory_equal(&found->box, &wanted->box, sizeof(Rect));
    assert_true(bitmap_equal(found, wanted));
}

static void the_last_bitmap_that_a_frame_was_given_comes_back(void **state)
{
    (void)state;
    Random random = {4};
    for (int round = 0; round < PROPERTY_ROUNDS; round++) {
        Error error;
        SCOPED Sprite *sprite = new_sprite(round % 2 ? 256 : 2000);
        SCOPED Blob *patch = blob_new();
        SCOPED Bitmap *untouched = sprite_decode(sprite, 0, &error);
        SCOPED Bitmap *first = random_bitmap(&random, sprite->palette);
        SCOPED Bitmap *second = random_bitmap(&random, sprite->palette);
        patch_set_frame(patch, 1, first);
        patch_set_frame(patch, 2, first);
        patch_set_frame(patch, 1, second);
        SCOPED SpriteEdits *edits = must_read(sprite, patch);
        SCOPED Sprite *patched = sprite_patched(edits);
        assert_int_equal(patched->frame_count, 3);
        assert_ptr_equal(sprite_stored(patched), sprite);
        assert_frame_is(patched, 0, untouched);
        assert_frame_is(patched, 1, second);
        assert_frame_is(patched, 2, first);
    }
}

static void a_cycle_may_list_a_frame_that_the_patch_added(void **state)
{
    (void)state;
    Error error;
    SCOPED Sprite *sprite = new_sprite(256);
    SCOPED Blob *patch = blob_new();
    set_blank_frame(patch, 2);
    patch_set_cycle(patch, 2, (const uint32_t[]){2, 0, 2}, 3);
    SCOPED SpriteEdits *edits = must_read(sprite, patch);
    SCOPED Sprite *patched = sprite_patched(edits);
    assert_false(edits->cycles[0].is_set);
    assert_ptr_equal(patched->cycles[0].frames, sprite->cycles[0].frames);
    assert_int_equal(patched->cycles[1].count, 0);
    assert_int_equal(patched->cycles[2].count, 3);
    static const uint16_t wanted[] = {2, 0, 2};
    assert_memory_equal(patched->cycles[2].frames, wanted, sizeof wanted);
    SCOPED Blob *summary = sprite_rebuild(sprite, bytes_of(patch), &error);
    assert_string_equal(blob_text(summary), "3 frames, 3 cycles");
}

static void flags_and_colours_reach_the_format(void **state)
{
    (void)state;
    SCOPED Sprite *sprite = new_sprite(256);
    SCOPED Blob *patch = blob_new();
    Colour colour = {1, 2, 3, 255};
    patch_set_flags(patch, 1, 32);
    patch_set_colour(patch, (ColourEdit){200, colour});
    SCOPED SpriteEdits *edits = must_read(sprite, patch);
    assert_true(edits->has_flags && edits->frames[1].has_flags);
    assert_false(edits->frames[0].has_flags || edits->frames[1].has_pixels);
    assert_int_equal(edits->frames[1].flags, 32);
    assert_int_equal(edits->colour_count, 1);
    assert_int_equal(edits->colours[0].index, 200);
    assert_int_equal(pixel_of(edits->colours[0].colour), pixel_of(colour));
}

static void edits_outlast_the_growth_of_their_patch(void **state)
{
    (void)state;
    Random random = {5};
    SCOPED Sprite *sprite = new_sprite(256);
    SCOPED Blob *patch = blob_new();
    SCOPED Bitmap *first = random_bitmap(&random, sprite->palette);
    patch_set_frame(patch, 0, first);
    SCOPED SpriteEdits *edits = must_read(sprite, patch);
    SCOPED Sprite *patched = sprite_patched(edits);
    set_blank_frame(patch, 0);
    blob_reserve(patch, MEBIBYTE);
    assert_frame_is(patched, 0, first);
}

/* Empties the patch. */
static void assert_refused(const Sprite *sprite, Blob *patch, const char *cause)
{
    Error error;
    assert_null(sprite_rebuild(sprite, bytes_of(patch), &error));
    assert_int_equal(error_answer(&error), DAMAGED);
    assert_contains(error.text, cause);
    blob_resize(patch, 0);
}

static void what_the_sprite_cannot_take_is_refused(void **state)
{
    (void)state;
    SCOPED Sprite *sprite = new_sprite(256);
    SCOPED Blob *patch = blob_new();
    set_blank_frame(patch, 3);
    assert_refused(sprite, patch, "the next frame is number 2");
    for (size_t frame = 2; frame <= MOST_FRAMES; frame++)
        set_blank_frame(patch, frame);
    assert_refused(sprite, patch, "at most 4");
    patch_set_cycle(patch, MOST_CYCLES, NULL, 0);
    assert_refused(sprite, patch, "at most 4 cycles");
    patch_set_cycle(patch, 0, (const uint32_t[]){2}, 1);
    assert_refused(sprite, patch, "past the last");
    patch_set_flags(patch, 2, 32);
    assert_refused(sprite, patch, "no frame 2");
    patch_set_colour(patch, (ColourEdit){.index = 256});
    assert_refused(sprite, patch, "colour 256");

    static const SpriteKind read_only = {decode, .why_read_only = "it is drawn from a model"};
    sprite->kind = &read_only;
    set_blank_frame(patch, 0);
    assert_refused(sprite, patch, "drawn from a model");
}

static void a_record_that_is_cut_short_is_refused(void **state)
{
    (void)state;
    Random random = {6};
    SCOPED Sprite *sprite = new_sprite(256);
    SCOPED Bitmap *bitmap = random_bitmap(&random, sprite->palette);
    SCOPED Blob *frame = blob_new(), *cycle = blob_new(), *flags = blob_new(), *colour = blob_new();
    patch_set_frame(frame, 0, bitmap);
    patch_set_cycle(cycle, 0, (const uint32_t[]){0, 1}, 2);
    patch_set_flags(flags, 0, 1);
    patch_set_colour(colour, (ColourEdit){.index = 1});
    const Blob *records[] = {frame, cycle, flags, colour};
    for (size_t i = 0; i < COUNT_OF(records); i++)
        for (size_t size = 1; size < records[i]->size; size++) {
            Error error;
            assert_null(sprite_edits_read(sprite, records[i], size, &error));
            assert_int_equal(error_answer(&error), DAMAGED);
        }
}

static void a_pixel_outside_the_palette_is_refused(void **state)
{
    (void)state;
    Error error;
    SCOPED Sprite *sprite = new_sprite(16);
    SCOPED Bitmap *bitmap = bitmap_new(stored_box, sprite->palette);
    SCOPED Blob *patch = blob_new();
    bitmap->pixels[3] = 16;
    patch_set_frame(patch, 0, bitmap);
    SCOPED SpriteEdits *edits = must_read(sprite, patch);
    assert_null(sprite_edits_frame(edits, 0, &error));
    assert_contains(error.text, "colour 16");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_last_bitmap_that_a_frame_was_given_comes_back),
        cmocka_unit_test(a_cycle_may_list_a_frame_that_the_patch_added),
        cmocka_unit_test(flags_and_colours_reach_the_format),
        cmocka_unit_test(edits_outlast_the_growth_of_their_patch),
        cmocka_unit_test(what_the_sprite_cannot_take_is_refused),
        cmocka_unit_test(a_record_that_is_cut_short_is_refused),
        cmocka_unit_test(a_pixel_outside_the_palette_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
