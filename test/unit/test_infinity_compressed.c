/* BAMCs: what is learnt without inflating all of one, and how small one is written. */
#include "support.h"

#include "creaturefs/base/deflate.h"
#include "creaturefs/image/sprite_patch.h"
#include "infinity/view/sprites.h"

#define FRAMES 40
#define SIDE 64

/* Noise in all frames but one, which is a single pixel. Only the last frame uses index 255. */
static Bam *noisy_bam(size_t dot_frame, Pixel dot)
{
    Error error;
    Random random = {1};
    Bam *bam = NEW(Bam);
    bam->compressed = true;
    for (size_t frame = 0; frame < FRAMES; frame++) {
        int side = frame == dot_frame ? 1 : SIDE;
        SCOPED Bitmap *bitmap = bitmap_new((Rect){0, 0, side, side}, NULL);
        for (size_t i = 0; i < rect_area(bitmap->box); i++)
            bitmap->pixels[i] = side == 1 ? dot : (Pixel)random_between(&random, 2, 254);
        if (frame == FRAMES - 1 && side > 1)
            bitmap->pixels[0] = 255;
        assert_succeeds(bam_set_frame(bam, frame, bitmap, &error), error);
    }
    return bam;
}

static Sprite *open_cut(const Bam *bam, size_t lost, Error *error)
{
    SCOPED Blob *content = bam_write(bam, error);
    assert_succeeds(content, *error);
    blob_resize(content, content->size - lost);
    return infinity_sprite(content, &(SpriteInputs){0}, error);
}

static void filler_is_told_from_a_dot_wherever_it_lies(void **state)
{
    (void)state;
    Error error;
    for (size_t frame = 0; frame < FRAMES; frame += 3) {
        for (Pixel dot = 0; dot < 10; dot += 9) {
            SCOPED Bam *bam = noisy_bam(frame, dot);
            SCOPED Sprite *sprite = open_cut(bam, 0, &error);
            assert_succeeds(sprite && sprite_check(sprite, &error), error);
            assert_int_equal(rect_is_empty(sprite->frames[frame].box), dot == 0);
        }
    }
}

static void a_green_that_only_the_last_frame_uses_is_transparent(void **state)
{
    (void)state;
    Error error;
    SCOPED Bam *bam = noisy_bam(0, 0);
    bam->palette[255] = (Colour){0, 255, 0, 0};
    bam->transparent = 255;
    SCOPED Sprite *sprite = open_cut(bam, 0, &error);
    assert_succeeds(sprite, error);
    assert_int_equal(sprite->palette->transparent, 255);
}

static void damage_past_the_tables_stops_every_read_and_save(void **state)
{
    (void)state;
    Error error;
    SCOPED Bam *bam = noisy_bam(0, 0);
    SCOPED Sprite *sprite = open_cut(bam, 100, &error);
    assert_succeeds(sprite, error);
    assert_int_equal(sprite->frames[1].box.width, SIDE);
    assert_null(sprite_decode(sprite, 1, &error));
    assert_contains(error.text, "cut short");
    assert_false(sprite_check(sprite, &error));

    SCOPED Blob *patch = blob_new();
    patch_set_cycle(patch, 0, (uint32_t[]){1}, 1);
    SCOPED SpriteEdits *edits = sprite_edits_read(sprite, patch, patch->size, &error);
    assert_succeeds(edits, error);
    assert_false(sprite->kind->check(sprite, edits, &error));
    assert_null(sprite_rebuild(sprite, bytes_of(patch), &error));
    assert_int_equal(error.code, EDAMAGED);
}

static void quick_deflating_stays_within_a_twentieth_of_zlibs_size(void **state)
{
    (void)state;
    Error error;
    Random random = {2};
    for (size_t size = 100; size < 400000; size *= 4) {
        for (int longest_run = 1; longest_run < 1000; longest_run *= 5) {
            SCOPED Blob *plain = blob_new(), *quick = blob_new(), *usual = blob_new();
            while (plain->size < size) {
                size_t run = (size_t)random_between(&random, 1, longest_run);
                memset(blob_extend(plain, run), random_between(&random, 0, 40), run);
            }
            deflate_append_quickly(quick, bytes_of(plain));
            deflate_append(usual, bytes_of(plain), 6);
            assert_in_range(quick->size, 1, usual->size + usual->size / 20);
            SCOPED Blob *again = inflate_exactly(bytes_of(quick), plain->size, &error);
            assert_succeeds(again, error);
            assert_bytes_equal(bytes_of(again), bytes_of(plain));
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(filler_is_told_from_a_dot_wherever_it_lies),
        cmocka_unit_test(a_green_that_only_the_last_frame_uses_is_transparent),
        cmocka_unit_test(damage_past_the_tables_stops_every_read_and_save),
        cmocka_unit_test(quick_deflating_stays_within_a_twentieth_of_zlibs_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
