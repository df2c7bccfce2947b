/* Real files against Near Infinity's checksums of them. */
#include "support.h"

#include "creaturefs/base/path.h"
#include "creaturefs/base/text.h"
#include "infinity/source/bif.h"
#include "infinity/view/sprites.h"

#include <stdlib.h>
#include <zlib.h>

enum { KIND, PATH, NUMBER, COUNT, WIDTH, HEIGHT, CENTRE_X, CENTRE_Y, CRC, COMBINED, COLUMNS };

#define RECORD_SIZE 12

/* An object: a BAM, and for each frame its size, centre and checksum as the table combines them. */
typedef struct {
    Name path;
    const Sprite *sprite;
    Blob *records;
} Digested;

static uint32_t checksum(Bytes bytes)
{
    return (uint32_t)crc32(0, bytes.data, (uInt)bytes.size);
}

static uint32_t checksum_of_pixels(const Bitmap *bitmap)
{
    return checksum((Bytes){(const uint8_t *)bitmap->pixels, rect_area(bitmap->box) * 4});
}

static Pvrz *page_beside(void *folder, Name name, Error *error)
{
    SCOPED char *path = folder_find(folder, name, error);
    SCOPED Blob *content = must_load(path);
    return pvrz_read(bytes_of(content), error);
}

/* The table makes the first pure green transparent even where no pixel uses it. We take index 0
 * then, or such a sprite would be drawn in an opaque box. The indices are the same. */
static Bitmap *colour_as_the_table_does(const Bam *bam, size_t frame)
{
    Pixel transparent = 0;
    for (Pixel i = BAM_COLOURS; i--;)
        if (same_rgb(bam->palette[i], (Colour){0, 255, 0, 0}))
            transparent = i;
    assert_true(bam->transparent == transparent || bam->transparent == 0);
    Bitmap *bitmap = bitmap_new(bam_frame_box(&bam->frames[frame]), NULL);
    bam_decode(bam, frame, bitmap->pixels);
    for (size_t i = 0; i < rect_area(bitmap->box); i++) {
        Colour colour = bam->palette[bitmap->pixels[i]];
        colour.a = colour.a ? colour.a : 255;
        bitmap->pixels[i] = bitmap->pixels[i] == transparent ? 0 : pixel_of(colour);
    }
    return bitmap;
}

static Blob *digest_frames(const Sprite *sprite)
{
    Error error;
    const Bam *bam = sprite_bam(sprite);
    Blob *records = blob_new();
    for (size_t i = 0; i < sprite->frame_count; i++) {
        SCOPED Bitmap *bitmap =
            bam ? colour_as_the_table_does(bam, i) : sprite_decode(sprite, i, &error);
        Rect box = bam ? bam_frame_box(&bam->frames[i]) : bitmap->box;
        const int sizes[] = {box.width, box.height, -box.x, -box.y};
        for (size_t j = 0; j < COUNT_OF(sizes); j++)
            blob_i16(records, sizes[j]);
        blob_u32(records, checksum_of_pixels(bitmap));
    }
    return records;
}

static Sprite *open_beside(const char *path, const Blob *content, Error *error)
{
    SCOPED char *folder = path_parent(path);
    SpriteInputs inputs = {.load_page = page_beside, .context = folder};
    return infinity_sprite(content, &inputs, error);
}

static Digested *digest(Name path)
{
    Error error;
    SCOPED Blob *content = must_load(path);
    Digested *file = NEW(Digested);
    file->path = path;
    if (!(file->sprite = object_adopt(file, open_beside(path, content, &error)))) {
        fail_msg("%s: %s", path, error.text);
        abort();
    }
    file->records = object_adopt(file, digest_frames(file->sprite));
    if (sprite_bam(file->sprite)) {
        SCOPED Bam *plain = bam_copy(sprite_bam(file->sprite));
        plain->compressed = false;
        SCOPED Blob *rewritten = bam_write(plain, &error);
        SCOPED Sprite *again = open_beside(path, rewritten, &error);
        SCOPED Blob *records = again ? digest_frames(again) : blob_new();
        assert_bytes_equal(bytes_of(records), bytes_of(file->records));
    }
    return file;
}

static void expect(char **row, int column, uint64_t value)
{
    if (strtoull(row[column], NULL, column >= CRC ? 16 : 10) != value)
        fail_msg("%s %s %s: column %d differs", row[KIND], row[PATH], row[NUMBER], column);
}

static void check_bam_row(const Digested *file, char **row)
{
    size_t number = strtoul(row[NUMBER], NULL, 10);
    if (strcmp(row[KIND], "file") == 0) {
        expect(row, NUMBER, file->sprite->cycle_count);
        expect(row, COUNT, file->sprite->frame_count);
        expect(row, COMBINED, checksum(bytes_of(file->records)));
    } else if (strcmp(row[KIND], "cycle") == 0) {
        const FrameList *cycle = sprite_cycle(file->sprite, number);
        SCOPED Blob *played = blob_new();
        for (size_t i = 0; i < cycle->count; i++)
            blob_append(played, file->records->data + cycle->frames[i] * RECORD_SIZE, RECORD_SIZE);
        expect(row, COUNT, cycle->count);
        expect(row, COMBINED, checksum(bytes_of(played)));
    } else {
        uint32_t crc;
        memcpy(&crc, file->records->data + number * RECORD_SIZE + 8, sizeof crc);
        expect(row, CRC, crc);
    }
}

static void check_page_row(const char *path, char **row)
{
    Error error;
    SCOPED Blob *content = must_load(path);
    SCOPED Pvrz *page = pvrz_read(bytes_of(content), &error);
    SCOPED Bitmap *bitmap = bitmap_new((Rect){0, 0, page->width, page->height}, NULL);
    pvrz_draw(page, bitmap->box, bitmap, 0, 0);
    expect(row, WIDTH, (uint64_t)page->width);
    expect(row, CRC, checksum_of_pixels(bitmap));
}

/* Most members are of kinds that we do not name, so each is looked for by its content. */
static void check_member_row(const char *path, char **row)
{
    Error error;
    SCOPED Bif *bif = bif_open(path, &error);
    for (const BifMember *member = bif->members; member < bif->members + bif->member_count;
         member++) {
        if (member->size != strtoull(row[COUNT], NULL, 10))
            continue;
        SCOPED Blob *content = container_read(bif->container, member->offset, member->size, &error);
        if (checksum(bytes_of(content)) == strtoul(row[CRC], NULL, 16))
            return;
    }
    fail_msg("%s lacks %s", path, row[NUMBER]);
}

/* A BAM with no frames, which Near Infinity refuses, is sound to us: that is how new ones start. */
static void check_rejected(const char *path)
{
    Error error;
    SCOPED Blob *content = must_load(path);
    SCOPED Sprite *sprite = open_beside(path, content, &error);
    assert_true(!sprite || !sprite->frame_count);
}

static void every_row_of_the_table_holds(void **state)
{
    (void)state;
    SCOPED char *folder = corpus_path("infinity");
    SCOPED Blob *table = must_load(name_format("%s/expected.tsv", folder));
    SCOPED Digested *file = NULL;
    size_t rows = 0;
    for (char *rest = blob_text(table), *line; (line = text_split(&rest, '\n'));) {
        if (!*line || *line == '#' || !rows++)
            continue;
        char *row[COLUMNS];
        for (size_t i = 0; i < COLUMNS; i++)
            row[i] = text_split(&line, '\t');
        Name path = name_format("%s/corpus/%s", folder, row[PATH]);
        if (strcmp(row[KIND], "pvrz") == 0) {
            check_page_row(path, row);
        } else if (strcmp(row[KIND], "res") == 0) {
            check_member_row(path, row);
        } else if (strcmp(row[KIND], "reject") == 0) {
            check_rejected(path);
        } else {
            if (!file || file->path != path) {
                drop(file);
                file = digest(path);
            }
            check_bam_row(file, row);
        }
    }
    assert_true(rows > 10000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_row_of_the_table_holds)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
