#include "support.h"

#include "creaturefs/image/sprite_patch.h"
#include "creaturefs/infinity/false_colour.h"
#include "infinity/format/plt.h"
#include "infinity/view/sprites.h"

static const Colour green = {0, 255, 0, 0};

static Sprite *try_open(const Blob *content, Error *error)
{
    return infinity_sprite(content, &(SpriteInputs){0}, error);
}

static Sprite *must_open(const Blob *content)
{
    Error error;
    assert_non_null(content);
    Sprite *sprite = try_open(content, &error);
    if (!sprite)
        fail_msg("%s", error.text);
    return sprite;
}

static Blob *with_frame(const Sprite *sprite, size_t frame, const Bitmap *bitmap, Error *error)
{
    SCOPED Blob *patch = blob_new();
    patch_set_frame(patch, frame, bitmap);
    return sprite_rebuild(sprite, bytes_of(patch), error);
}

static Blob *with_colour(const Sprite *sprite, ColourEdit edit, Error *error)
{
    SCOPED Blob *patch = blob_new();
    patch_set_colour(patch, edit);
    return sprite_rebuild(sprite, bytes_of(patch), error);
}

/* What a save is told, long before the file is rebuilt. */
static bool is_accepted(const Sprite *sprite, const Blob *patch, Error *error)
{
    SCOPED SpriteEdits *edits = sprite_edits_read(sprite, patch, patch->size, error);
    return edits && sprite->kind->check(sprite, edits, error);
}

static Bitmap *random_bitmap(Random *random, Pixel blank)
{
    Rect box = {random_between(random, -300, 300), random_between(random, -300, 300),
                random_between(random, 2, 40), random_between(random, 1, 30)};
    SCOPED Palette *palette = palette_new(BAM_COLOURS);
    palette->transparent = blank;
    Bitmap *bitmap = bitmap_new(box, palette);
    for (size_t i = 0; i < rect_area(box);) {
        bool is_gap = random_between(random, 0, 9) == 0;
        for (int run = is_gap ? random_between(random, 1, 600) : 1; run-- && i < rect_area(box);)
            bitmap->pixels[i++] = is_gap ? blank : (Pixel)random_between(random, 0, 255);
    }
    return bitmap;
}

static void assert_shows(const Sprite *sprite, size_t frame, const Bitmap *wanted)
{
    Error error;
    SCOPED Bitmap *shown = sprite_decode(sprite, frame, &error);
    assert_non_null(shown);
    Rect box = rect_union(shown->box, wanted->box);
    for (int y = box.y; y < box.y + box.height; y++)
        for (int x = box.x; x < box.x + box.width; x++)
            assert_int_equal(bitmap_at(shown, x, y), bitmap_at(wanted, x, y));
}

static Bam *random_bam(Random *random, const Bitmap **pictures, size_t count)
{
    Error error;
    Bam *bam = NEW(Bam);
    bam->compressed = random_between(random, 0, 1);
    bam->transparent = random_between(random, 0, 2) ? 0 : (uint8_t)random_between(random, 1, 255);
    bam->coded = random_between(random, 0, 3) ? bam->transparent : 7;
    SCOPED Blob *colours = random_bytes(random, sizeof bam->palette);
    memcpy(bam->palette, colours->data, colours->size);
    bam->palette[bam->transparent] = green;
    for (size_t i = 0; i < count; i++) {
        pictures[i] = object_adopt(bam, random_bitmap(random, bam->transparent));
        APPEND(bam, bam->frames, bam->frame_count) =
            (BamFrame){.raw = random_between(random, 0, 1)};
        assert_true(bam_set_frame(bam, i, pictures[i], &error));
    }
    for (size_t i = 0, cycles = (size_t)random_between(random, 0, 6); i < cycles; i++) {
        uint32_t frames[4];
        for (size_t j = 0; j < COUNT_OF(frames); j++)
            frames[j] = j == i ? BAM_NO_FRAME : (uint32_t)random_between(random, 0, (int)count - 1);
        assert_true(bam_set_cycle(bam, i, frames, (size_t)random_between(random, 0, 4), &error));
    }
    return bam;
}

static void assert_same_tables(const Bam *a, const Bam *b)
{
    assert_int_equal(a->compressed, b->compressed);
    assert_int_equal(a->coded, b->coded);
    assert_int_equal(a->transparent, b->transparent);
    assert_memory_equal(a->palette, b->palette, sizeof a->palette);
    assert_int_equal(a->cycle_count, b->cycle_count);
    for (size_t i = 0; i < a->cycle_count; i++) {
        assert_int_equal(a->cycles[i].length, b->cycles[i].length);
        for (size_t j = 0; j < a->cycles[i].length; j++)
            assert_int_equal(a->lookup[a->cycles[i].first + j], b->lookup[b->cycles[i].first + j]);
    }
}

static void a_bam_reads_back_and_an_edit_changes_one_frame(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < PROPERTY_ROUNDS; seed++) {
        Error error;
        Random random = {seed};
        const Bitmap *pictures[5];
        size_t count = (size_t)random_between(&random, 1, COUNT_OF(pictures));
        SCOPED Bam *made = random_bam(&random, pictures, count);
        SCOPED Blob *written = bam_write(made, &error);
        SCOPED Sprite *sprite = must_open(written);
        assert_same_tables(made, sprite_bam(sprite));
        assert_int_equal(bam_count_cycles(bytes_of(written)), made->cycle_count);
        SCOPED Blob *again = bam_write(sprite_bam(sprite), &error);
        assert_bytes_equal(bytes_of(again), bytes_of(written));

        size_t frame = (size_t)random_between(&random, 0, (int)count - 1);
        pictures[frame] = object_adopt(made, random_bitmap(&random, made->transparent));
        SCOPED Blob *rebuilt = with_frame(sprite, frame, pictures[frame], &error);
        SCOPED Sprite *edited = must_open(rebuilt);
        assert_same_tables(made, sprite_bam(edited));
        for (size_t i = 0; i < count; i++)
            assert_shows(edited, i, pictures[i]);
    }
}

/* Three 3 x 1 frames, of which two share their pixels, after a palette of two colours. The first
 * has a run that is too long, and the end of the file cuts the last short. */
static Blob *odd_bam(void)
{
    static const uint8_t rest[] = {
        3, 0, 1, 0, 24, 0, 0, 0, 68, 0, 0,  0, 64, 0, 0, 0, /* header */
        3, 0, 1, 0, 0,  0, 0, 0, 76, 0, 0,  0,              /* frames */
        3, 0, 1, 0, 5,  0, 0, 0, 76, 0, 0,  0,              /* */
        3, 0, 1, 0, 0,  0, 0, 0, 79, 0, 0,  0,              /* */
        2, 0, 0, 0, 3,  0, 0, 0,                            /* a cycle: frames 3 and 0 */
        9, 9, 9, 0, 1,  2, 3, 0, 1,  0, 99, 1,              /* palette, pixels */
    };
    Blob *content = blob_copy(bytes_of_text("BAM V1  "));
    blob_append(content, rest, sizeof rest);
    return content;
}

static void oddities_survive_a_rewrite(void **state)
{
    (void)state;
    Error error;
    SCOPED Blob *content = odd_bam();
    SCOPED Sprite *sprite = must_open(content);
    assert_int_equal(sprite_bam(sprite)->palette[1].r, 3);
    assert_int_equal(sprite_bam(sprite)->palette[2].b, 0);
    SCOPED Bitmap *dot = bitmap_new((Rect){0, 0, 1, 1}, sprite->palette);
    dot->pixels[0] = 1;
    assert_shows(sprite, 0, dot);
    assert_shows(sprite, 2, dot);

    SCOPED Blob *grown = with_frame(sprite, 3, dot, &error);
    SCOPED Sprite *after = must_open(grown);
    const BamFrame *frames = sprite_bam(after)->frames;
    assert_ptr_equal(frames[0].data.data, frames[1].data.data);
    assert_memory_equal(frames[0].data.data, "\1\0\143", 3);
    assert_shows(after, 2, dot);
    assert_shows(after, 3, dot);
    /* The number 3 meant no frame, and still does. */
    assert_int_equal(sprite_cycle(after, 0)->count, 1);
}

static Sprite *with_one_frame(int green_at, Pixel first, Pixel second)
{
    Error error;
    SCOPED Bam *bam = NEW(Bam);
    bam->palette[green_at] = green;
    bam->transparent = first == (Pixel)green_at ? (uint8_t)green_at : 0;
    SCOPED Bitmap *picture = bitmap_new((Rect){0, 0, 2, 1}, NULL);
    picture->pixels[0] = first;
    picture->pixels[1] = second;
    assert_true(bam_set_frame(bam, 0, picture, &error));
    SCOPED Blob *content = bam_write(bam, &error);
    return must_open(content);
}

static Pixel transparent_after_painting(const Sprite *sprite, Pixel index)
{
    Error error;
    SCOPED Bitmap *solid = bitmap_new((Rect){0, 0, 2, 1}, sprite->palette);
    solid->pixels[0] = solid->pixels[1] = index;
    SCOPED Blob *content = with_frame(sprite, 0, solid, &error);
    SCOPED Sprite *after = must_open(content);
    assert_shows(after, 0, solid);
    return after->palette->transparent;
}

static void no_edit_moves_the_transparent_index(void **state)
{
    (void)state;
    Error error;
    SCOPED Sprite *unused_green = with_one_frame(9, 0, 5);
    assert_int_equal(unused_green->palette->transparent, 0);
    assert_int_equal(transparent_after_painting(unused_green, 9), 0);
    SCOPED Sprite *used_green = with_one_frame(9, 9, 5);
    assert_int_equal(used_green->palette->transparent, 9);
    assert_int_equal(transparent_after_painting(used_green, 0), 9);

    SCOPED Blob *rival = with_colour(used_green, (ColourEdit){5, green}, &error);
    SCOPED Sprite *after = must_open(rival);
    assert_int_equal(after->palette->transparent, 9);
    assert_int_equal(after->palette->swatches[5].colour.g, 254);
    assert_null(with_colour(used_green, (ColourEdit){.index = 9}, &error));
    assert_contains(error.text, "colour 9 is the transparent one");
}

static Sprite *must_apply(const Blob *content, const Blob *patch)
{
    Error error;
    SCOPED Blob *rebuilt = infinity_apply_patch(content, bytes_of(patch), &error);
    return must_open(rebuilt);
}

static void a_new_bam_plays_its_frames_unless_a_patch_lists_them(void **state)
{
    (void)state;
    SCOPED Blob *blank = infinity_blank_bam();
    SCOPED Sprite *empty = must_open(blank);
    SCOPED Bitmap *dash = bitmap_new((Rect){0, 0, 2, 1}, empty->palette);
    dash->pixels[0] = dash->pixels[1] = 7;
    SCOPED Blob *patch = blob_new();
    for (size_t i = 0; i < 3; i++)
        patch_set_frame(patch, i, dash);
    SCOPED Sprite *grown = must_apply(blank, patch);
    assert_int_equal(sprite_cycle(grown, 0)->count, 3);

    patch_set_cycle(patch, 0, (uint32_t[]){2, 0}, 2);
    patch_set_cycle(patch, 3, (uint32_t[]){1}, 1);
    patch_set_colour(patch, (ColourEdit){7, {10, 20, 30, 255}});
    SCOPED Sprite *listed = must_apply(blank, patch);
    assert_int_equal(listed->cycle_count, 4);
    assert_int_equal(sprite_cycle(listed, 0)->count, 2);
    assert_int_equal(sprite_cycle(listed, 0)->frames[0], 2);
    assert_int_equal(sprite_cycle(listed, 2)->count, 0);
    assert_int_equal(sprite_cycle(listed, 3)->frames[0], 1);
    assert_int_equal(sprite_bam(listed)->palette[7].g, 20);
    assert_shows(listed, 2, dash);
}

static void what_cannot_be_rebuilt_is_refused_at_the_save(void **state)
{
    static const uint32_t frames[40000];
    (void)state;
    Error error;
    SCOPED Sprite *sprite = with_one_frame(9, 9, 5);
    SCOPED Blob *cycles = blob_new();
    patch_set_cycle(cycles, 0, frames, COUNT_OF(frames));
    assert_true(is_accepted(sprite, cycles, &error));
    patch_set_cycle(cycles, 1, frames, COUNT_OF(frames) - 1);
    assert_false(is_accepted(sprite, cycles, &error));
    assert_contains(error.text, "65535 frames in all");

    SCOPED Blob *colours = blob_new();
    patch_set_colour(colours, (ColourEdit){5, green});
    assert_true(is_accepted(sprite, colours, &error));
    patch_set_colour(colours, (ColourEdit){.index = 9});
    assert_false(is_accepted(sprite, colours, &error));
    assert_contains(error.text, "colour 9 is the transparent one");
}

static Picture *fail_to_load(void *code, Name name, Error *error)
{
    return FAIL_NULL(error, *(int *)code, "%s", name);
}

static void a_sprite_does_without_absent_colours_but_not_unreadable_ones(void **state)
{
    (void)state;
    Error error;
    SCOPED Blob *content = odd_bam();
    int code = ENOENT;
    SpriteInputs inputs = {
        .colouring.false_colour = true, .load_bmp = fail_to_load, .context = &code};
    SCOPED Sprite *sprite = infinity_sprite(content, &inputs, &error);
    assert_non_null(sprite);
    code = EIO;
    assert_null(infinity_sprite(content, &inputs, &error));
    assert_true(is_unreadable(&error));
}

static void damage_is_named_with_its_offset(void **state)
{
    static const struct {
        size_t at;
        uint8_t value;
        const char *cause;
    } cases[] = {
        {0, 'X', "offset 0: the signature"},
        {9, 1, "offset 24: the frame table runs past the end"},
        {10, 99, "the cycle table runs past the end"},
        {17, 1, "offset 324: the palette"},
        {25, 32, "offset 24: frame 0: "},
        {29, 64, "offset 24: frame 0: "},
        {45, 1, "offset 36: frame 1: its pixels at offset 332 lie past the end"},
        {61, 1, "offset 64: the lookup table runs past the end"},
    };
    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Error error;
        SCOPED Blob *content = odd_bam();
        content->data[cases[i].at] = cases[i].value;
        assert_null(try_open(content, &error));
        assert_contains(error.text, cases[i].cause);
    }
}

static void a_small_file_cannot_claim_endless_pixels(void **state)
{
    (void)state;
    Error error;
    SCOPED Blob *content = blob_copy(bytes_of_text("BAM V1  "));
    const uint32_t header[] = {1000, 24, 24, 24}, record[] = {4096 << 16 | 4096, 0, 1};
    for (size_t i = 0; i < COUNT_OF(header) + 1000 * COUNT_OF(record); i++)
        blob_u32(content, i < COUNT_OF(header) ? header[i] : record[(i - 4) % COUNT_OF(record)]);
    assert_null(try_open(content, &error));
    assert_int_equal(error.code, EFBIG);
}

static void a_plt_keeps_the_bytes_of_untouched_pixels(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < PROPERTY_ROUNDS; seed++) {
        Error error;
        Random random = {seed};
        int width = random_between(&random, 1, 9), height = random_between(&random, 1, 9);
        SCOPED Blob *content = random_bytes(&random, 24 + 2 * (size_t)width * (size_t)height + 3);
        memcpy(content->data, PLT_SIGNATURE, 8);
        put_u32(content->data + 16, (uint64_t)width);
        put_u32(content->data + 20, (uint64_t)height);
        SCOPED Sprite *sprite = must_open(content);
        SCOPED Bitmap *picture = sprite_decode(sprite, 0, &error);

        int shade = random_between(&random, 0, 254), material = random_between(&random, 0, 6);
        SCOPED Blob *wanted = blob_copy(bytes_of(content));
        Pixel paint = (Pixel)(material * PLT_SHADES + shade);
        /* The top left pixel is the first of the last stored row. */
        if (picture->pixels[0] != paint)
            put_u16(wanted->data + 24 + 2 * width * (height - 1), paint);
        picture->pixels[0] = paint;
        SCOPED Bitmap *cropped = bitmap_crop(picture);
        SCOPED Blob *written = with_frame(sprite, 0, cropped, &error);
        assert_bytes_equal(bytes_of(written), bytes_of(wanted));

        cropped->box.x--;
        assert_null(with_frame(sprite, 0, cropped, &error));
        assert_int_equal(error.code, EFBIG);
    }
}

static void stand_ins_are_told_from_ordinary_colours(void **state)
{
    (void)state;
    Colour colours[BAM_COLOURS] = {0};
    assert_false(has_stand_ins(colours));
    paint_stock_colours(colours);
    assert_false(has_stand_ins(colours));
    paint_stand_ins(colours);
    assert_true(has_stand_ins(colours));
    /* The last blend is of armour and hair, from their third shades on. */
    assert_int_equal(colours[248].g, (colours[66].g + colours[78].g) / 2);
    assert_int_equal(range_of_index(87), 7);
    assert_int_equal(range_of_index(255), 28);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bam_reads_back_and_an_edit_changes_one_frame),
        cmocka_unit_test(oddities_survive_a_rewrite),
        cmocka_unit_test(no_edit_moves_the_transparent_index),
        cmocka_unit_test(a_new_bam_plays_its_frames_unless_a_patch_lists_them),
        cmocka_unit_test(what_cannot_be_rebuilt_is_refused_at_the_save),
        cmocka_unit_test(a_sprite_does_without_absent_colours_but_not_unreadable_ones),
        cmocka_unit_test(damage_is_named_with_its_offset),
        cmocka_unit_test(a_small_file_cannot_claim_endless_pixels),
        cmocka_unit_test(a_plt_keeps_the_bytes_of_untouched_pixels),
        cmocka_unit_test(stand_ins_are_told_from_ordinary_colours),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
