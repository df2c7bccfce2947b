/* A new creature's portrait, its icon, and its figure on the adventure map. */
#include "workshop.h"

#include "heroes2/creature/belongings.h"

#include "creaturefs/heroes2/icn.h"
#include "creaturefs/image/nearest.h"
#include "creaturefs/image/sprite_patch.h"

#include <math.h>

/* Where each picture goes. It stands in the middle of its box's lower edge. */
static const Rect portrait_box = {2, 2, 78, 88}, icon_box = {0, 0, 32, 32},
                  map_box = {-20, -34, 40, 35};

/* Of a map figure's frames, the first is always drawn, the next six go over it in turn, and the
 * last two replace them all while a hero attacks. */
enum { MAP_IDLE_FRAMES = 6, MAP_FACING_RIGHT = 7, MAP_FACING_LEFT = 8 };

/* Shrinking */

/* The mean of the colours in an area; transparent if they cover less than a third of it, which
 * keeps legs and spears. Where the palette is unknown, one of the colours stands for all. */
static Pixel blend(const Bitmap *pose, Rect area, Nearest *nearest)
{
    size_t red = 0, green = 0, blue = 0, count = 0;
    Pixel last = 0;
    for (int y = area.y; y < area.y + area.height; y++) {
        for (int x = area.x; x < area.x + area.width; x++) {
            if (!icn_is_colour(bitmap_at(pose, x, y)))
                continue;
            last = bitmap_at(pose, x, y);
            Colour colour = colour_of(pose->palette, last);
            red += colour.r;
            green += colour.g;
            blue += colour.b;
            count++;
        }
    }
    if (!count || 3 * count < rect_area(area))
        return 0;
    if (count == 1 || pose->palette->why_no_colours)
        return last;
    return nearest_paint(nearest, (Colour){(uint8_t)(red / count), (uint8_t)(green / count),
                                           (uint8_t)(blue / count), 255});
}

/* The body alone, with no shadow or outline. It is never enlarged. */
static Bitmap *fitted(const Bitmap *pose, Rect box)
{
    Rect body = icn_body_within(pose, pose->box);
    if (rect_is_empty(body))
        return bitmap_new(body, pose->palette);
    double scale = fmin(fmin((double)box.width / body.width, (double)box.height / body.height), 1);
    int width = (int)fmax(round(body.width * scale), 1);
    int height = (int)fmax(round(body.height * scale), 1);
    Rect place = {box.x + (box.width - width) / 2, box.y + box.height - height, width, height};
    SCOPED Bitmap *small = bitmap_new(place, pose->palette);
    SCOPED Nearest *nearest = nearest_new(pose->palette);
    Pixel *out = small->pixels;
    for (int row = 0; row < height; row++) {
        int top = row * body.height / height, bottom = (row + 1) * body.height / height;
        for (int column = 0; column < width; column++) {
            int left = column * body.width / width, right = (column + 1) * body.width / width;
            *out++ = blend(pose, (Rect){body.x + left, body.y + top, right - left, bottom - top},
                           nearest);
        }
    }
    return bitmap_crop(small);
}

/* The portrait */

static bool make_portrait(H2Workshop *shop, const Bitmap *pose, Error *error)
{
    Store *store = shop->tree->store;
    Name name = portrait_of(&shop->species), model = shop->like ? portrait_of(shop->like) : NULL;
    if (store_version(store, name)) {
        recipe_note(shop->recipe, "its portrait is %s, which was there already", name);
        return true;
    }
    if (model && store_version(store, model))
        return copy_resource(shop->save, model, name, error);
    SCOPED Bitmap *portrait = fitted(pose, portrait_box);
    SCOPED Blob *patch = blob_new();
    patch_set_frame(patch, 0, portrait);
    recipe_note(shop->recipe, "made its portrait, %s, from standing", name);
    return save_put(shop->save, name, icn_blank(), error) &&
           save_patch(shop->tree, shop->save, (SpriteName){.file = name}, patch, error);
}

/* The sheets */

typedef struct {
    const char *file, *what;
    size_t frames_each;
    void (*draw)(Blob *patch, size_t first, const Bitmap *pose);
} IconSheet;

/* The game places an icon by its size. */
static void draw_icon(Blob *patch, size_t first, const Bitmap *pose)
{
    SCOPED Bitmap *icon = fitted(pose, icon_box);
    icon->box.x = icon->box.y = 0;
    patch_set_frame(patch, first, icon);
}

static void draw_map_figure(Blob *patch, size_t first, const Bitmap *pose)
{
    SCOPED Bitmap *figure = fitted(pose, map_box), *nothing = bitmap_new((Rect){0}, NULL);
    for (size_t frame = 0; frame < MAP_FRAMES; frame++) {
        bool is_idle = frame < MAP_FACING_RIGHT;
        if (frame == MAP_FACING_LEFT)
            bitmap_mirror(figure);
        patch_set_frame(patch, first + frame, frame && is_idle ? nothing : figure);
        patch_set_flags(patch, first + frame, is_idle ? MAP_IDLE_FRAMES : 0);
    }
}

static const IconSheet sheets[] = {
    {ICON_SHEET, "icon", 1, draw_icon},
    {MAP_SHEET, "map figure", MAP_FRAMES, draw_map_figure},
};

static bool copy_frames(const Sprite *sprite, size_t from, size_t to, size_t count, Blob *patch,
                        Error *error)
{
    for (size_t i = 0; i < count; i++) {
        SCOPED Bitmap *frame = sprite_decode(sprite, from + i, error);
        if (!frame)
            return false;
        patch_set_frame(patch, to + i, frame);
        patch_set_flags(patch, to + i, sprite->frames[from + i].flags);
    }
    return true;
}

static bool add_to_sheet(H2Workshop *shop, const IconSheet *sheet, const Bitmap *pose, Error *error)
{
    SpriteName name = {.file = name_of(sheet->file)};
    if (!store_version(shop->tree->store, name.file)) {
        save_warn(
            shop->save,
            "it gets no %s, since no source has %s and a new one would hide the game's; undo, "
            "and import into the whole game's folder",
            sheet->what, name.file);
        return true;
    }
    SCOPED Sprite *sprite = tree_sprite_latest(shop->tree, name, error);
    if (!sprite)
        return false;
    size_t each = sheet->frames_each, first = (size_t)shop->species.number * each;
    if (sheet_shows(sprite, &shop->species, each)) {
        recipe_note(shop->recipe, "its %s is frame %zu of %s, which was there already", sheet->what,
                    first, name.file);
        return true;
    }
    SCOPED Bitmap *nothing = bitmap_new((Rect){0}, NULL);
    SCOPED Blob *patch = blob_new();
    for (size_t frame = sprite->frame_count; frame < first; frame++)
        patch_set_frame(patch, frame, nothing);
    if (!shop->like || !sheet_shows(sprite, shop->like, each)) {
        sheet->draw(patch, first, pose);
        recipe_note(shop->recipe, "made its %s, frame %zu of %s, from standing", sheet->what, first,
                    name.file);
    } else if (!copy_frames(sprite, (size_t)shop->like->number * each, first, each, patch, error)) {
        return FAIL_IN(error, "%s", name.file);
    }
    return save_patch(shop->tree, shop->save, name, patch, error);
}

bool make_portrait_and_icons(H2Workshop *shop, Error *error)
{
    SCOPED Bitmap *pose = standing_pose(shop, error);
    if (!pose || !make_portrait(shop, pose, error))
        return false;
    for (size_t i = 0; i < COUNT_OF(sheets); i++)
        if (!add_to_sheet(shop, &sheets[i], pose, error))
            return false;
    return true;
}
