#include "ironfist_sources.h"

#include "heroes2/creature/creatures.h"
#include "heroes2/format/xml.h"

#include "creaturefs/base/limits.h"
#include "creaturefs/base/text.h"
#include "creaturefs/heroes2/icn.h"
#include "creaturefs/image/sprite_patch.h"
#include "creaturefs/tree/paint.h"

#include <stdlib.h>
#include <string.h>

#define SETUP_FILE "setup.ini"
#define SPEC_FILE "spec.xml"
#define GAME_BITMAP_TYPE 33

static Name resource_of(const Item *item)
{
    return name_of_resource(bytes_of_text(item->name));
}

/* Sprites */

static Sprite *open_as(Tree *tree, Name name, const Blob *content, Error *error)
{
    return tree->game->open_sprite(tree, &(SpriteName){.file = name}, content, error);
}

static bool have_same_frames(const Sprite *one, const Sprite *other)
{
    if (one->frame_count != other->frame_count)
        return false;
    for (size_t i = 0; i < one->frame_count; i++) {
        Error damage;
        SCOPED Bitmap *a = sprite_decode(one, i, &damage), *b = sprite_decode(other, i, &damage);
        if (!a || !b || !bitmap_equal(a, b) || one->frames[i].flags != other->frames[i].flags)
            return false;
    }
    return true;
}

/* An ICN that another packer wrote from the same pictures keeps its bytes. */
static bool put_sprite(Tree *tree, Name name, const Blob *patch, Save *save, Error *error)
{
    if (!patch->size)
        return FAIL(error, EINVAL, "it has no frames");
    SCOPED Blob *blank = icn_blank(), *content = icn_apply_patch(blank, bytes_of(patch), error);
    if (!content || !check_resource_name(tree, name, error) ||
        !tree_check(tree, name, content, error))
        return false;
    SCOPED Sprite *sprite = open_as(tree, name, content, error);
    if (!sprite)
        return false;
    SCOPED Sprite *old = tree_sprite_if_sound(tree, (SpriteName){.file = name}, error);
    if (!old && is_unreadable(error))
        return false;
    if (old && have_same_frames(old, sprite))
        return true;
    if (old && old->frame_count > sprite->frame_count)
        save_warn(save, "%s is shortened from %zu frames to %zu", name, old->frame_count,
                  sprite->frame_count);
    return save_put(save, name, hold(content), error);
}

/* NAME.ICN.cadres */

/* An object. */
typedef struct {
    const Item *folder;
    int x, y;       /* of every picture's top left corner */
    uint8_t *flags; /* one for each item of the folder */
    const Palette *any_palette;
} Setup;

static bool read_whole_number(const IniEntry *entry, int least, int most, int *value, Error *error)
{
    long long number;
    if (!text_to_integer(entry->value, &number) || number < least || number > most)
        return FAIL(error, EINVAL, "%.40s: \"%.40s\" is not a whole number from %d to %d",
                    entry->key, entry->value, least, most);
    *value = (int)number;
    return true;
}

static bool read_setup_entry(void *context, const IniEntry *entry, Error *error)
{
    Setup *setup = context;
    if (!entry->key)
        return true;
    bool is_x = strcasecmp(entry->key, "X") == 0, is_y = strcasecmp(entry->key, "Y") == 0;
    if (strcasecmp(entry->section, "Position") == 0 && (is_x || is_y))
        return read_whole_number(entry, -LIMIT_FRAME_DISTANCE, LIMIT_FRAME_DISTANCE,
                                 is_x ? &setup->x : &setup->y, error);
    const Item *picture = item_find(setup->folder, entry->key);
    if (strcasecmp(entry->section, "Bits") != 0 || !picture)
        return true;
    int flags;
    if (!read_whole_number(entry, 0, UINT8_MAX, &flags, error))
        return false;
    setup->flags[picture - setup->folder->items] = (uint8_t)flags;
    return true;
}

static Setup *read_setup(const Item *folder, Error *error)
{
    SCOPED Setup *setup = NEW(Setup);
    *setup = (Setup){folder, .flags = object_alloc(setup, folder->count, 1),
                     .any_palette = object_adopt(setup, icn_palette(NULL))};
    const Item *file = item_find(folder, SETUP_FILE);
    if (!file)
        return hold(setup);
    SCOPED Blob *text = item_read(file, error);
    if (!text)
        return NULL;
    if (!ini_read(bytes_of(text), INI_LENIENT, read_setup_entry, setup, error))
        return FAIL_IN_NULL(error, "%s", file->path);
    return hold(setup);
}

/* Ironfist's packers take a BMP's indices, whatever its palette. */
static Picture *read_indexed(const Item *file, Error *error)
{
    SCOPED Picture *picture = item_picture(file, error);
    if (picture && !picture->indices)
        return FAIL_NULL(error, EINVAL,
                         "%s: it has no indices; save it with 8 bits and the palette of "
                         "H2Palette.bmp",
                         file->path);
    return hold(picture);
}

static bool add_cadre(const Setup *setup, const Item *file, size_t frame, Blob *patch, Error *error)
{
    SCOPED Picture *picture = read_indexed(file, error);
    if (!picture)
        return false;
    uint8_t flags = setup->flags[file - setup->folder->items];
    Rect box = {setup->x, setup->y, picture->box.width, picture->box.height};
    SCOPED Bitmap *canvas = bitmap_new(box, setup->any_palette);
    for (size_t at = 0, area = rect_area(canvas->box); at < area; at++) {
        Pixel index = picture->indices[at];
        canvas->pixels[at] = index && flags & ICN_MONOCHROME ? ICN_OUTLINE : index;
    }
    SCOPED Bitmap *bitmap = bitmap_crop(canvas);
    if (!rect_check(bitmap->box, error))
        return FAIL_IN(error, "%s", file->path);
    patch_set_frame(patch, frame, bitmap);
    patch_set_flags(patch, frame, flags);
    return patch->size <= LIMIT_RESOURCE ||
           FAIL(error, EFBIG, "its frames are larger than the limit of 256 MiB");
}

static bool read_cadres(Tree *tree, const Creature *creature, const Item *folder, Save *save,
                        Error *error)
{
    (void)creature;
    SCOPED Setup *setup = read_setup(folder, error);
    if (!setup)
        return false;
    SCOPED Blob *patch = blob_new();
    size_t frame = 0;
    for (const Item *file = folder->items; file < folder->items + folder->count; file++)
        if (!file->is_folder && has_extension(file->name, "BMP") &&
            !add_cadre(setup, file, frame++, patch, error))
            return false;
    return put_sprite(tree, name_stem(resource_of(folder)), patch, save, error);
}

/* name.icn with a spec.xml */

typedef struct {
    long long index;
    const Item *file;
    int x, y;
    unsigned line;
} SpecRow;

/* An object. */
typedef struct {
    SpecRow *rows;
    size_t count;
} Spec;

static bool read_offset(const XmlElement *sprite, const char *name, int *offset, Error *error)
{
    long long number = 0;
    if (xml_attribute(sprite, name) &&
        (!xml_number(sprite, name, &number) || number < -LIMIT_FRAME_DISTANCE ||
         number > LIMIT_FRAME_DISTANCE))
        return FAIL_LINE(error, sprite->line, "%s is not a whole number from -%d to %d", name,
                         LIMIT_FRAME_DISTANCE, LIMIT_FRAME_DISTANCE);
    *offset = (int)number;
    return true;
}

static bool read_spec_row(const Item *folder, const XmlElement *sprite, SpecRow *row, Error *error)
{
    const char *name = xml_attribute(sprite, "name");
    *row = (SpecRow){.file = item_find(folder, name ? name : ""), .line = sprite->line};
    if (!row->file || row->file->is_folder)
        return FAIL_LINE(error, sprite->line, "there is no picture \"%.80s\" beside it",
                         name ? name : "");
    if (!xml_number(sprite, "index", &row->index))
        return FAIL_LINE(error, sprite->line, "index is not a whole number");
    return read_offset(sprite, "ox", &row->x, error) && read_offset(sprite, "oy", &row->y, error);
}

static int compare_rows(const void *one, const void *other)
{
    const SpecRow *a = one, *b = other;
    if (a->index != b->index)
        return a->index < b->index ? -1 : 1;
    return (a->line > b->line) - (a->line < b->line);
}

static Spec *parse_spec(const Item *folder, Bytes text, Error *error)
{
    SCOPED Xml *xml = xml_parse(text, "icn", error);
    if (!xml)
        return NULL;
    SCOPED Spec *spec = NEW(Spec);
    spec->rows = object_alloc(spec, xml->root->child_count, sizeof *spec->rows);
    for (size_t i = 0; i < xml->root->child_count; i++) {
        const XmlElement *sprite = xml->root->children[i];
        if (strcmp(sprite->name, "sprite") == 0 &&
            !read_spec_row(folder, sprite, &spec->rows[spec->count++], error))
            return NULL;
    }
    qsort(spec->rows, spec->count, sizeof *spec->rows, compare_rows);
    for (const SpecRow *row = spec->rows + 1; row < spec->rows + spec->count; row++) {
        if (row->index == row[-1].index || row->index - 1 != row[-1].index) {
            error_set_line(error, row->line,
                           "the index %lld follows %lld; they must run without a gap or a repeat",
                           row->index, row[-1].index);
            return NULL;
        }
    }
    return hold(spec);
}

static Painting *match_spec_row(Tree *tree, const Sprite *blank, Name name, const SpecRow *row,
                                Error *error)
{
    SCOPED Picture *picture = item_picture(row->file, error);
    if (!picture)
        return NULL;
    picture->box.x = row->x;
    picture->box.y = row->y;
    SCOPED Painting *painting = match_to_palette(tree, blank->palette, name, picture, error);
    if (!painting || !rect_check(painting->cels->now->box, error))
        return FAIL_IN_NULL(error, "%s", row->file->path);
    return hold(painting);
}

static bool read_spec_folder(Tree *tree, const Creature *creature, const Item *folder, Save *save,
                             Error *error)
{
    (void)creature;
    const Item *file = item_find(folder, SPEC_FILE);
    SCOPED Blob *text = item_read(file, error);
    if (!text)
        return false;
    SCOPED Spec *spec = parse_spec(folder, bytes_of(text), error);
    if (!spec)
        return FAIL_IN(error, "%s", file->path);
    Name name = resource_of(folder);
    SCOPED Blob *no_frames = icn_blank(), *patch = blob_new();
    SCOPED Sprite *blank = open_as(tree, name, no_frames, error);
    for (size_t frame = 0; blank && frame < spec->count; frame++) {
        SCOPED Painting *painting = match_spec_row(tree, blank, name, &spec->rows[frame], error);
        if (!painting)
            return false;
        for (size_t i = 0; i < painting->warning_count; i++)
            save_warn(save, "%s: %s", spec->rows[frame].file->name, painting->warnings[i]);
        patch_set_frame(patch, frame, painting->cels->now);
        if (patch->size > LIMIT_RESOURCE)
            return FAIL(error, EFBIG, "its frames are larger than the limit of 256 MiB");
    }
    return blank && put_sprite(tree, name, patch, save, error);
}

/* NAME.BMP */

/* A Windows bitmap becomes the game's own kind, as it does in H2AggPack. */
static bool read_bitmap(Tree *tree, const Creature *creature, const Item *file, Save *save,
                        Error *error)
{
    (void)creature;
    Name name = resource_of(file);
    SCOPED Blob *content = blob_copy(save->content);
    if (bytes_begin_with(save->content, "BM") && name != name_of(PALETTE_PICTURE)) {
        SCOPED Picture *picture = read_indexed(file, error);
        if (!picture)
            return false;
        blob_resize(content, 0);
        blob_u16(content, GAME_BITMAP_TYPE);
        blob_i16(content, picture->box.width);
        blob_i16(content, picture->box.height);
        blob_append(content, picture->indices, rect_area(picture->box));
    }
    return check_resource_name(tree, name, error) && tree_check(tree, name, content, error) &&
           save_put(save, name, hold(content), error);
}

/* NAME.BIN.ini and frm.ini */

static bool put_frm_from_ini(Tree *tree, Name name, Bytes text, Save *save, Error *error)
{
    Frm old = {0}, frm;
    bool has_old = read_frm(tree->store, name, &old, error);
    if (!has_old && is_unreadable(error))
        return false;
    /* The warnings are about edits. Frames are left to the forecast, as the ICN may come later. */
    FrmSetting setting = {&old, .warn = has_old ? warn_of_frm_line : NULL, .context = save};
    return frm_read_ini(text, &setting, &frm, error) && check_resource_name(tree, name, error) &&
           put_frm(save, name, &frm, error);
}

static bool read_bin_ini(Tree *tree, const Creature *creature, const Item *file, Save *save,
                         Error *error)
{
    (void)creature;
    return put_frm_from_ini(tree, name_stem(resource_of(file)), save->content, save, error);
}

static bool read_frm_ini(Tree *tree, const Creature *creature, const Item *file, Save *save,
                         Error *error)
{
    (void)file;
    const Species *species = creature->detail;
    return put_frm_from_ini(tree, species->frm, save->content, save, error);
}

const SourceFormat ironfist_formats[] = {
    {"?*.icn.cadres", .is_folder = true, .read = read_cadres},
    {"?*.icn", .is_folder = true, .marker = SPEC_FILE, .read = read_spec_folder},
    {"?*.bin.ini", .read = read_bin_ini},
    {"?*.bmp", .read = read_bitmap},
    {0},
};

const SourceFormat creature_formats[] = {{"frm.ini", .read = read_frm_ini}, {0}};
