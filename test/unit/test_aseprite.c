#include "support.h"

#include "creaturefs/base/name.h"
#include "creaturefs/image/aseprite.h"
#include "creaturefs/image/png.h"

#include <stdlib.h>

#define MOST_FRAMES 6

/* An object: a random animation, and what it is written as. */
typedef struct {
    AsepriteOutline outline;
    AsepriteFrame frames[MOST_FRAMES];
    AsepriteTag tags[MOST_FRAMES];
    Bitmap *bitmaps[MOST_FRAMES];
} Sample;

static Palette *random_palette(Random *random)
{
    Palette *palette =
        palette_new(random_between(random, 0, 1) ? 256 : (size_t)random_between(random, 2, 255));
    for (size_t i = 0; i < palette->count; i++)
        palette->swatches[i].colour = colour_of(NULL, (Pixel)random_between(random, 0, 0xFFFFFF));
    for (size_t i = 0; i < palette->count; i++)
        palette->swatches[i].colour.a =
            random_between(random, 0, 3) ? 255 : (uint8_t)random_between(random, 0, 254);
    palette->transparent = (Pixel)random_between(random, 0, (int)palette->count - 1);
    palette_finish(palette);
    return palette;
}

static void add_frame(Sample *sample, Random *random)
{
    AsepriteOutline *outline = &sample->outline;
    size_t number = outline->frame_count++;
    size_t original = sample->frames[random_between(random, 0, (int)number)].original;
    if (!number || random_between(random, 0, 2)) {
        Rect box = {random_between(random, -20, 10), random_between(random, -30, 10),
                    random_between(random, 0, 9), random_between(random, 0, 9)};
        Bitmap *bitmap = object_adopt(sample, bitmap_new(box, outline->palette));
        for (size_t at = 0; at < rect_area(box); at++)
            bitmap->pixels[at] = (Pixel)random_between(random, 0, (int)outline->palette->count - 1);
        original = number;
        sample->bitmaps[number] = bitmap;
    }
    sample->bitmaps[number] = sample->bitmaps[original];
    sample->frames[number] = (AsepriteFrame){sample->bitmaps[number]->box,
                                             (unsigned)random_between(random, 1, 65535), original};
    if (!number || random_between(random, 0, 1))
        sample->tags[outline->tag_count++] =
            (AsepriteTag){name_format("tag %zu", number), number, 0, true};
    sample->tags[outline->tag_count - 1].count++;
}

static Sample *random_sample(Random *random)
{
    Sample *sample = NEW(Sample);
    sample->outline = (AsepriteOutline){{-20, -30, 40, 60},
                                        object_adopt(sample, random_palette(random)),
                                        random_between(random, 0, 1),
                                        sample->frames,
                                        .tags = sample->tags};
    for (int left = random_between(random, 1, MOST_FRAMES); left; left--)
        add_frame(sample, random);
    return sample;
}

static Bitmap *draw_sample(const void *sample, size_t frame, Error *error)
{
    (void)error;
    return hold(((const Sample *)sample)->bitmaps[frame]);
}

static void assert_shows(const Picture *picture, const Bitmap *bitmap, bool is_indexed)
{
    assert_memory_equal(&picture->box, &bitmap->box, sizeof(Rect));
    for (size_t at = 0; at < rect_area(bitmap->box); at++) {
        Colour wanted = colour_of(bitmap->palette, bitmap->pixels[at]), got = picture->colours[at];
        assert_int_equal(got.a, wanted.a);
        assert_true(!wanted.a || same_rgb(got, wanted));
        if (is_indexed)
            assert_int_equal(picture->indices[at], bitmap->pixels[at]);
    }
}

static void what_is_written_has_the_promised_size_and_reads_back(void **state)
{
    (void)state;
    Random random = {14};
    for (size_t round = 0; round < PROPERTY_ROUNDS; round++) {
        Error error;
        SCOPED Sample *sample = random_sample(&random);
        const AsepriteOutline *outline = &sample->outline;
        SCOPED Blob *written = aseprite_write(outline, draw_sample, sample, &error);
        assert_int_equal(written->size, aseprite_size(outline));
        SCOPED Aseprite *file = aseprite_read(bytes_of(written), &error);
        assert_succeeds(file, error);
        assert_int_equal(file->frame_count, outline->frame_count);
        assert_int_equal(file->tag_count, outline->tag_count);
        for (size_t i = 0; i < file->tag_count; i++) {
            assert_string_equal(file->tags[i].name, sample->tags[i].name);
            assert_int_equal(file->tags[i].first, sample->tags[i].first);
            assert_int_equal(file->tags[i].count, sample->tags[i].count);
        }
        for (size_t i = 0; i < file->frame_count; i++) {
            SCOPED Picture *picture = aseprite_picture(file, i, &error);
            assert_succeeds(picture, error);
            assert_int_equal(file->milliseconds[i], sample->frames[i].milliseconds);
            assert_shows(picture, sample->bitmaps[i], outline->is_indexed);
        }
    }
}

/* A cancelled save stops early, and writes the size all the same. */
static void no_part_of_a_file_is_whole(void **state)
{
    (void)state;
    Error error;
    Random random = {5};
    SCOPED Sample *sample = random_sample(&random);
    SCOPED Blob *written = aseprite_write(&sample->outline, draw_sample, sample, &error);
    for (size_t size = 0; size < written->size; size++)
        assert_int_equal(aseprite_prove((Bytes){written->data, size}), PROOF_CUT_SHORT);
    for (size_t size = 0; size <= written->size; size++) {
        put_u32(written->data, size);
        assert_int_equal(aseprite_prove((Bytes){written->data, size}),
                         size == written->size ? PROOF_WHOLE : PROOF_CUT_SHORT);
    }
    assert_int_equal(aseprite_prove(bytes_of_text(PNG_SIGNATURE)), PROOF_WHOLE);
}

static Colour colour_at(const Picture *picture, int x, int y)
{
    return rect_contains(picture->box, x, y) ? picture->colours[rect_index(picture->box, x, y)]
                                             : (Colour){0};
}

/* Blending rounds differently. */
static bool is_close(Colour a, Colour b)
{
    return abs(a.a - b.a) <= 2 &&
           (a.a < 16 || (abs(a.r - b.r) <= 3 && abs(a.g - b.g) <= 3 && abs(a.b - b.b) <= 3));
}

/* The rendering has the frames side by side. */
static void assert_drawn_like(const char *name, const Aseprite *file, const Picture *rendering)
{
    int width = rendering->box.width / (int)file->frame_count, height = rendering->box.height;
    for (size_t frame = 0; frame < file->frame_count; frame++) {
        Error error;
        SCOPED Picture *picture = aseprite_picture(file, frame, &error);
        assert_succeeds(picture, error);
        for (int y = 0; y < height; y++)
            for (int x = 0; x < width; x++)
                if (!is_close(picture_at(rendering, (int)frame * width + x, y),
                              colour_at(picture, x - width / 2, y - height / 2)))
                    fail_msg("%s, frame %zu differs at %d, %d", name, frame, x, y);
    }
}

static void real_files_are_drawn_as_aseprite_draws_them(void **state)
{
    (void)state;
    static const char *const names[] = {"256_color_old_palette_chunk",
                                        "bg-index-3",
                                        "grayscale",
                                        "groups3abc",
                                        "indexed",
                                        "layers_and_tags",
                                        "linked_cels",
                                        "made-raw",
                                        "slice_advanced",
                                        "slices-moving",
                                        "tags3",
                                        "transparency",
                                        "user_data"};
    SCOPED char *folder = corpus_path("aseprite/corpus");
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        Error error;
        SCOPED Blob *bytes = must_load(name_format("%s/%s.aseprite", folder, names[i]));
        SCOPED Blob *png = must_load(name_format("%s/rendered/%s.png", folder, names[i]));
        SCOPED Aseprite *file = aseprite_read(bytes_of(bytes), &error);
        assert_succeeds(file, error);
        SCOPED Picture *rendering = png_read(bytes_of(png), &error);
        assert_succeeds(rendering, error);
        assert_drawn_like(names[i], file, rendering);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_written_has_the_promised_size_and_reads_back),
        cmocka_unit_test(no_part_of_a_file_is_whole),
        cmocka_unit_test(real_files_are_drawn_as_aseprite_draws_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
