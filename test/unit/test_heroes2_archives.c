/* AGG and ICN. */
#include "support.h"

#include "creaturefs/base/path.h"
#include "creaturefs/base/text.h"
#include "creaturefs/heroes2/agg.h"
#include "creaturefs/heroes2/icn.h"
#include "creaturefs/image/sprite_patch.h"

#include <stdlib.h>
#include <zlib.h>

static Agg *must_parse(const Blob *file)
{
    Error error;
    size_t names = AGG_NAME_SIZE * (file->data[0] | (size_t)file->data[1] << 8);
    Agg *agg = agg_parse(bytes_of(file), (Bytes){file->data + file->size - names, names},
                         file->size, &error);
    assert_non_null(agg);
    return agg;
}

static Bytes entry_bytes(const Blob *file, const Agg *agg, Name name)
{
    const AggEntry *entry = map_get(agg->by_name, key_of(name));
    assert_non_null(entry);
    return (Bytes){file->data + entry->offset, entry->size};
}

static Blob *rewritten(const Blob *file, AggChange *changes, size_t count)
{
    Error error;
    SCOPED Agg *agg = must_parse(file);
    SCOPED AggLayout *layout = agg_rewrite(agg, changes, count, &error);
    assert_non_null(layout);
    Blob *out = blob_new();
    for (const AggPiece *piece = layout->pieces; piece < layout->pieces + layout->count; piece++)
        blob_append(out, piece->content ? piece->content->data : file->data + piece->offset,
                    piece->content ? piece->content->size : piece->size);
    return out;
}

static void names_hash_as_in_the_game(void **state)
{
    (void)state;
    assert_int_equal(agg_hash(bytes_of_text("Kobold.icn")), 0xBFC781B0);
    assert_int_equal(agg_hash(bytes_of_text("PLASMBLAST.ICN")), 0x4F87F4C8);
}

static void changes_to_an_agg_can_be_reversed_exactly(void **state)
{
    (void)state;
    enum { NAMES = 12 };
    Random random = {4};
    for (int round = 0; round < PROPERTY_ROUNDS; round++) {
        Error error;
        SCOPED void *blobs = object_new(0);
        AggChange old[NAMES] = {0}, forth[NAMES], back[NAMES];
        size_t stored = (size_t)random_between(&random, 0, NAMES), changed = 0;
        for (size_t i = 0; i < NAMES; i++) {
            old[i].name = name_format("E%zu.82M", i);
            if (i < stored)
                old[i].content = object_adopt(
                    blobs, random_bytes(&random, (size_t)random_between(&random, 0, 3) * 7));
            if (random_between(&random, 0, 2))
                continue;
            back[changed] = old[i];
            forth[changed++] = (AggChange){
                old[i].name,
                object_adopt(blobs,
                             random_bytes(&random, (size_t)random_between(&random, 0, 3) * 5)),
                .twin = NULL};
        }
        SCOPED Blob *first = agg_build(old, stored, &error),
                    *second = rewritten(first, forth, changed);
        SCOPED Agg *agg = must_parse(second);
        for (size_t i = 0, next = 0; i < NAMES; i++) {
            const Blob *wanted = next < changed && forth[next].name == old[i].name
                                     ? forth[next++].content
                                     : old[i].content;
            if (wanted)
                assert_bytes_equal(entry_bytes(second, agg, old[i].name), bytes_of(wanted));
        }
        SCOPED Blob *third = rewritten(second, back, changed);
        assert_bytes_equal(bytes_of(third), bytes_of(first));
    }
}

static void a_name_whose_hash_is_taken_is_refused(void **state)
{
    (void)state;
    Error error;
    SCOPED Blob *content = blob_new();
    SCOPED Map *seen = map_new();
    AggChange pair[2] = {{.content = content}, {.content = content}};
    for (unsigned number = 0; !pair[0].name; number++) {
        pair[1].name = name_format("%X.82M", number * 2654435761U);
        pair[0].name = map_get(seen, agg_hash(bytes_of_text(pair[1].name)));
        map_put(seen, agg_hash(bytes_of_text(pair[1].name)), pair[1].name);
    }
    assert_null(agg_build(pair, 2, &error));
    assert_contains(error.text, "has the same hash as");
}

static Blob *with_frame(const Sprite *sprite, size_t frame, const Bitmap *bitmap, Error *error)
{
    SCOPED Blob *patch = blob_new();
    patch_set_frame(patch, frame, bitmap);
    return sprite_rebuild(sprite, bytes_of(patch), error);
}

static Sprite *must_open(const Blob *content)
{
    Error error;
    SCOPED Palette *palette = icn_palette(NULL);
    Sprite *sprite = icn_open(content, palette, &error);
    if (!sprite)
        fail_msg("%s", error.text);
    return sprite;
}

static Bitmap *must_decode(const Sprite *sprite, size_t frame)
{
    Error error;
    Bitmap *bitmap = sprite_decode(sprite, frame, &error);
    if (!bitmap)
        fail_msg("%s", error.text);
    return bitmap;
}

static Blob *one_frame(int width, int height, Bytes stream)
{
    Blob *file = blob_new();
    blob_u16(file, 1);
    blob_u32(file, 13 + stream.size);
    blob_i16(file, -3);
    blob_i16(file, -2);
    blob_i16(file, width);
    blob_i16(file, height);
    blob_u8(file, 6);
    blob_u32(file, 13);
    blob_append(file, stream.data, stream.size);
    return file;
}

static void every_opcode_decodes_and_odd_pixels_survive_an_edit(void **state)
{
    (void)state;
    static const uint8_t stream[] = {
        0x81, 0xC2, 20,   0x02, 30,   3,    0xC0, 0x01, 0x00, /* skip, fill, literals, an effect
                                                                 that is a skip */
        0xC1, 2,    40,   0xC0, 0x4C, 4,    0x00,             /* a long fill, a long shadow */
        0xC0, 0x81, 0xC0, 0xC1, 0xC0, 0xC9, 0xC0, 0x51, 0xC0, 0x7D,
        0x80, /* outlines, tables 4 and 15 */
    };
    static const Pixel wanted[] = {0, 20, 20, 30, ICN_BLACK, 0, 40, 40, 1,
                                   1, 1,  1,  5,  6,         7, 8,  0,  0};
    Error error;
    SCOPED Blob *file = one_frame(6, 3, (Bytes){stream, sizeof stream});
    SCOPED Sprite *sprite = must_open(file);
    SCOPED Bitmap *was = must_decode(sprite, 0), *now = bitmap_crop(was);
    assert_memory_equal(was->pixels, wanted, sizeof wanted);

    now->pixels[1] = 21;
    static const uint8_t edited[] = {0x81, 0x04, 21,   20,   30,   3,    0x00, 0x02, 40,
                                     40,   0xC0, 0x4C, 4,    0x00, 0xC0, 0x81, 0xC0, 0xC1,
                                     0xC0, 0xC9, 0xC0, 0x51, 0xC0, 0x7D, 0x00, 0x80};
    SCOPED Blob *rebuilt = with_frame(sprite, 0, now, &error);
    SCOPED Blob *expected = one_frame(6, 3, (Bytes){edited, sizeof edited});
    assert_bytes_equal(bytes_of(rebuilt), bytes_of(expected));
}

static void a_run_that_leaves_its_frame_is_damage(void **state)
{
    (void)state;
    Error error;
    SCOPED Blob *file = one_frame(2, 1, bytes_of_text("\x81\xC2\x14\x80"));
    SCOPED Sprite *sprite = must_open(file);
    assert_false(sprite_check(sprite, &error));
    assert_contains(error.text,
                    "frame 0: offset 22: a run of 2 pixels at column 1, row 0 leaves the frame");
}

static Bitmap *random_frame(Random *random, const Palette *palette)
{
    SCOPED Bitmap *bitmap =
        bitmap_new((Rect){random_between(random, -300, 300), random_between(random, -300, 300),
                          random_between(random, 0, 600), random_between(random, 0, 4)},
                   palette);
    for (size_t at = 0, area = rect_area(bitmap->box); at < area;) {
        Pixel index = (Pixel)random_between(random, 0, random_between(random, 0, 1) ? 9 : 255);
        for (int run = random_between(random, 1, random_between(random, 0, 3) ? 5 : 400);
             run && at < area; run--)
            bitmap->pixels[at++] = index;
    }
    return bitmap_crop(bitmap);
}

static void frames_go_into_an_icn_and_back(void **state)
{
    (void)state;
    enum { FRAMES = 5 };
    Random random = {5};
    Blob *file = icn_blank();
    Bitmap *frames[FRAMES] = {0};
    for (int round = 0; round < PROPERTY_ROUNDS; round++) {
        Error error;
        SCOPED Sprite *sprite = must_open(file);
        size_t frame =
            round < FRAMES ? (size_t)round : (size_t)random_between(&random, 0, FRAMES - 1);
        drop(frames[frame]);
        frames[frame] = random_frame(&random, sprite->palette);
        drop(file);
        file = with_frame(sprite, frame, frames[frame], &error);
        SCOPED Sprite *again = must_open(file);
        for (size_t i = 0; i < FRAMES && frames[i]; i++) {
            SCOPED Bitmap *decoded = must_decode(again, i);
            assert_memory_equal(&decoded->box, &frames[i]->box, sizeof(Rect));
            assert_memory_equal(decoded->pixels, frames[i]->pixels,
                                rect_area(decoded->box) * sizeof(Pixel));
        }
    }
    for (size_t i = 0; i < FRAMES; i++)
        drop(frames[i]);
    drop(file);
}

/* "file" or "archive:NAME" below the corpus. */
static Blob *load_real_icn(const char *corpus, const char *where)
{
    SCOPED char *path = path_join(corpus, where);
    char *entry = strstr(path, ".agg:");
    if (!entry)
        return must_load(path);
    entry[4] = 0;
    SCOPED Blob *archive = must_load(path);
    SCOPED Agg *agg = must_parse(archive);
    return blob_copy(entry_bytes(archive, agg, name_of_resource(bytes_of_text(entry + 5))));
}

/* In the table's terms: CRCs of the colours, of each pixel's class, and of the outline. */
static Name describe(const Sprite *sprite, size_t frame, bool monochrome)
{
    static const uint8_t classes[ICN_FIRST_COLOUR] = {1, 5, 4, 3, 2, 1, 2, 3, 6, 7};
    SCOPED Bitmap *bitmap = must_decode(sprite, frame);
    uLong colours = 0, kinds = 0, outline = 0;
    for (size_t i = 0; i < rect_area(bitmap->box); i++) {
        uint8_t index = (uint8_t)bitmap->pixels[i];
        bool lightens = index > ICN_LAST_COLOUR && index < 254;
        bool opaque = monochrome ? index : index >= ICN_FIRST_COLOUR && !lightens;
        if (opaque)
            colours = crc32(colours, &(uint8_t){monochrome ? 0 : index}, 1);
        kinds = crc32(kinds,
                      &(uint8_t){opaque     ? 0
                                 : lightens ? (uint8_t)(index - 238)
                                            : classes[index]},
                      1);
        outline = crc32(outline, &(uint8_t){!opaque && index >= 5 && index <= 7}, 1);
    }
    return name_format("%08lx %08lx %08lx", colours, kinds, outline);
}

static void real_frames_match_fheroes2(void **state)
{
    (void)state;
    enum { FILE_NAME, FRAME, FLAGS = 6, CRC_INDEX = 9, CRC_CLASS, CRC_OUTLINE = 12, COLUMNS };
    SCOPED char *corpus = corpus_path("heroes2/corpus"),
                *path = path_join(corpus, "expected/expected.tsv");
    SCOPED Blob *table = must_load(path);
    SCOPED Map *sprites = map_new();
    size_t compared = 0;
    for (char *rest = strstr(blob_text(table), "crc_outline\n") + 12, *line;
         (line = text_split(&rest, '\n')) && *line; compared++) {
        const char *row[COLUMNS];
        for (size_t i = 0; i < COLUMNS; i++)
            row[i] = text_split(&line, '\t');
        Name file = name_of(row[FILE_NAME]);
        if (!map_get(sprites, key_of(file))) {
            Error error;
            SCOPED Blob *content = load_real_icn(corpus, file);
            Sprite *sprite = object_adopt(sprites, must_open(content));
            map_put(sprites, key_of(file), sprite);
            SCOPED Blob *untouched = sprite_rebuild(sprite, bytes_of_text(""), &error);
            if (!bytes_equal(bytes_of(untouched), bytes_of(content)))
                fail_msg("%s is not copied byte for byte", file);
        }
        assert_string_equal(
            describe(map_get(sprites, key_of(file)), strtoul(row[FRAME], NULL, 10),
                     strtoul(row[FLAGS], NULL, 10) & 0x20),
            name_format("%s %s %s", row[CRC_INDEX], row[CRC_CLASS], row[CRC_OUTLINE]));
    }
    assert_true(compared > 2000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_hash_as_in_the_game),
        cmocka_unit_test(changes_to_an_agg_can_be_reversed_exactly),
        cmocka_unit_test(a_name_whose_hash_is_taken_is_refused),
        cmocka_unit_test(every_opcode_decodes_and_odd_pixels_survive_an_edit),
        cmocka_unit_test(a_run_that_leaves_its_frame_is_damage),
        cmocka_unit_test(frames_go_into_an_icn_and_back),
        cmocka_unit_test(real_frames_match_fheroes2),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
