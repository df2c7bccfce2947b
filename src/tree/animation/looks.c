#include "looks.h"

#include "creaturefs/base/hash.h"
#include "creaturefs/image/match.h"
#include "creaturefs/image/sprite_patch.h"
#include "creaturefs/store/working.h"
#include "creaturefs/tree/tree.h"

/* Shadows are served in colours that differ only in these bits, and all of them count as one. */
#define NUDGED_BITS 0x0F0F0FU
#define RGB_BITS 0xFFFFFFU

/* A look is the sum of these, so the order of the pixels does not matter. */
static inline uint64_t pixel_look(int x, int y, Colour colour)
{
    if (colour.a < FAINTEST_VISIBLE)
        return 0;
    uint64_t rgb = pixel_of(colour) & RGB_BITS;
    uint64_t all = (rgb & ~NUDGED_BITS ? rgb : 0) << 32 | (uint32_t)(uint16_t)x << 16 | (uint16_t)y;
    all = (all + 1) * HASH_FIRST_FACTOR;
    return (all ^ all >> 32) * HASH_SECOND_FACTOR;
}

uint64_t picture_look(const Picture *picture, bool mirrored)
{
    Rect box = mirrored ? rect_mirrored(picture->box) : picture->box;
    int first = mirrored ? box.x + box.width - 1 : box.x, direction = mirrored ? -1 : 1;
    const Colour *colour = picture->colours;
    uint64_t look = 0;
    for (int y = box.y; y < box.y + box.height; y++)
        for (int column = 0; column < box.width; column++)
            look += pixel_look(first + direction * column, y, *colour++);
    return look;
}

uint64_t bitmap_look(const Bitmap *bitmap)
{
    Rect box = bitmap->box;
    const Pixel *pixel = bitmap->pixels;
    uint64_t look = 0;
    for (int y = box.y; y < box.y + box.height; y++)
        for (int x = box.x; x < box.x + box.width; x++, pixel++)
            if (*pixel != bitmap->blank)
                look += pixel_look(x, y, colour_of(bitmap->palette, *pixel));
    return look;
}

static bool swatches_look_alike(const Swatch *a, const Swatch *b)
{
    bool is_colour = a->role != ROLE_SHADOW && a->role != ROLE_INVISIBLE;
    return !is_colour && a->role == b->role && a->colour.a == b->colour.a;
}

bool bitmaps_look_alike(const Bitmap *a, const Bitmap *b)
{
    const Swatch *swatches = a->palette->swatches;
    Rect box = rect_union(a->box, b->box);
    for (int y = box.y; y < box.y + box.height; y++) {
        for (int x = box.x; x < box.x + box.width; x++) {
            Pixel one = bitmap_at(a, x, y), other = bitmap_at(b, x, y);
            if (one != other && !swatches_look_alike(&swatches[one], &swatches[other]))
                return false;
        }
    }
    return true;
}

/* These loops have no early exit, so that the compiler can vectorise them. */

static bool is_invisible(const Colour *colours, size_t count)
{
    Pixel any = 0;
    for (size_t i = 0; i < count; i++)
        any |= pixel_of(colours[i]);
    return !colour_of(NULL, any).a;
}

static bool has_indices(const uint8_t *indices, const Pixel *pixels, size_t count)
{
    Pixel apart = 0;
    for (size_t i = 0; i < count; i++)
        apart |= indices[i] ^ pixels[i];
    return !apart;
}

static bool has_colours(const Colour *colours, const Pixel *pixels, const Palette *palette,
                        size_t count)
{
    bool differs = false;
    for (size_t i = 0; i < count; i++) {
        Colour wanted = colour_of(palette, pixels[i]);
        differs |= wanted.a ? pixel_of(colours[i]) != pixel_of(wanted) : colours[i].a != 0;
    }
    return !differs;
}

static bool has_table(const Picture *picture, const Palette *palette)
{
    bool same = palette && picture->table_count == palette->count;
    for (size_t i = 0; same && i < palette->count; i++)
        same = pixel_of(picture->table[i]) == pixel_of(palette->swatches[i].colour);
    return same;
}

bool picture_is_bitmap(const Picture *picture, const Bitmap *bitmap)
{
    Rect all = picture->box, box = bitmap->box;
    if (rect_area(rect_union(all, box)) != rect_area(all) ||
        (picture->indices && !has_table(picture, bitmap->palette)))
        return false;
    size_t width = (size_t)box.width, checked = 0;
    for (int y = box.y; y < box.y + box.height; y++) {
        size_t at = rect_index(all, box.x, y);
        const Pixel *row = &bitmap->pixels[rect_index(box, box.x, y)];
        bool is_same = picture->indices
                           ? has_indices(&picture->indices[at], row, width)
                           : has_colours(&picture->colours[at], row, bitmap->palette, width);
        if (!is_same || !is_invisible(&picture->colours[checked], at - checked))
            return false;
        checked = at + width;
    }
    return is_invisible(&picture->colours[checked], rect_area(all) - checked);
}

/* The index */

struct LookIndex {
    Map *firsts;    /* for each look, the place in `next` of its lowest number */
    uint32_t *next; /* for each number, the next with its look */
};

uint32_t look_index_first(const LookIndex *index, uint64_t look)
{
    const uint32_t *first = map_get(index->firsts, look);
    return first ? (uint32_t)(first - index->next) : NO_FRAME;
}

uint32_t look_index_next(const LookIndex *index, uint32_t number)
{
    return index->next[number];
}

LookIndex *look_index_new(const uint64_t *looks, size_t count)
{
    LookIndex *index = NEW(LookIndex);
    index->firsts = object_adopt(index, map_new());
    index->next = object_alloc(index, count, sizeof *index->next);
    while (count--) {
        index->next[count] = look_index_first(index, looks[count]);
        map_put(index->firsts, looks[count], &index->next[count]);
    }
    return index;
}

typedef struct {
    const Sprite *sprite;
    size_t first, count;
} Stretch;

/* A damaged frame gets a look that nothing has. */
static void *measure_looks(const void *context, Error *error)
{
    const Stretch *stretch = context;
    SCOPED uint64_t *looks = object_new(stretch->count * sizeof *looks);
    for (size_t i = 0; i < stretch->count; i++) {
        SCOPED Bitmap *bitmap = sprite_decode(stretch->sprite, stretch->first + i, error);
        if (!bitmap && is_unreadable(error))
            return NULL;
        looks[i] = bitmap ? bitmap_look(bitmap) : UINT64_MAX;
    }
    return hold(looks);
}

/* `pixels` stands for the stretch's content. */
static uint64_t *looks_of(Tree *tree, Stretch stretch, uint64_t pixels, Error *error)
{
    static const CacheType looks = {.build = measure_looks};
    uint64_t key = hash_mix(pixels, stretch.sprite->palette->digest);
    return cache_obtain(tree->cache, &looks, key, &stretch, error);
}

/* The file's own frames are cached apart from those of its patch, so that each save of a batch
 * decodes only what is new. */
LookIndex *look_index_of_frames(Tree *tree, Name file, const Sprite *latest, Error *error)
{
    const Sprite *stored = sprite_stored(latest);
    uint64_t version = latest->stored ? store_copy_of(tree->latest, file)->content_version
                                      : store_version(tree->latest, file);
    SCOPED uint64_t *of_file = looks_of(tree, (Stretch){stored, 0, stored->frame_count},
                                        hash_pointer(version, file), error);
    if (!of_file)
        return NULL;
    SCOPED uint64_t *looks = object_new(latest->frame_count * sizeof *looks);
    for (size_t i = 0; i < latest->frame_count; i++) {
        Bytes pixels = sprite_patched_pixels(latest, i);
        if (!pixels.data) {
            looks[i] = of_file[i];
            continue;
        }
        uint64_t box =
            hash_bytes(0, (Bytes){(const uint8_t *)&latest->frames[i].box, sizeof(Rect)});
        SCOPED uint64_t *own =
            looks_of(tree, (Stretch){latest, i, 1}, hash_bytes(box, pixels), error);
        if (!own)
            return NULL;
        looks[i] = *own;
    }
    return look_index_new(looks, latest->frame_count);
}
