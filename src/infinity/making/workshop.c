#include "workshop.h"
#include "new_names.h"
#include "sketches.h"

#include "infinity/view/sprites.h"

#include "creaturefs/image/fit.h"

#include <string.h>

/* A file that has orders. */
typedef struct {
    Name file;
    const Sprite *old; /* NULL if it is new */
    bool is_remade;    /* as every new one is */
} ArtPiece;

/* An object. */
typedef struct {
    Orders *orders;
    ArtPiece *pieces;
    size_t count;
} IeWorkshop;

static ArtPiece *piece_of(const IeWorkshop *workshop, Name file)
{
    for (size_t i = 0; i < workshop->count; i++)
        if (workshop->pieces[i].file == file)
            return &workshop->pieces[i];
    return NULL;
}

/* The files */

static bool add_piece(Tree *tree, IeWorkshop *workshop, Name file, Error *error)
{
    ArtPiece piece = {file, .is_remade = true};
    if (file_set_has(workshop->orders->body->art.files, file)) {
        piece.old = object_adopt(workshop, tree_sprite(tree, (SpriteName){.file = file}, error));
        piece.is_remade = false;
        if (!piece.old)
            return false;
        if (!sprite_bam(piece.old))
            return FAIL(error, EACCES, "%s is no BAM V1, so it cannot be given a cycle", file);
    } else if (!check_new_file(tree, file, error)) {
        return false;
    }
    APPEND(workshop, workshop->pieces, workshop->count) = piece;
    return true;
}

static bool is_ordered(const Orders *orders, Name file, size_t cycle)
{
    for (size_t i = 0; i < orders->count; i++)
        if (orders->items[i].file == file && orders->items[i].cycle == cycle)
            return true;
    return false;
}

/* The kept cycles share their frames as they did, but none with the new ones. */
static void keep_other_cycles(Orders *orders, const ArtPiece *piece)
{
    size_t group = orders->count + 1;
    for (size_t i = 0; i < piece->old->cycle_count; i++) {
        const FrameList *cycle = &piece->old->cycles[i];
        if (!is_ordered(orders, piece->file, i))
            APPEND(orders, orders->items, orders->count) = (Order){piece->file,
                                                                   i,
                                                                   piece->old->cycle_count,
                                                                   cycle->count,
                                                                   .sprite = piece->old,
                                                                   .frames = cycle->frames,
                                                                   .group = group};
    }
}

static bool find_pieces(Tree *tree, IeWorkshop *workshop, Error *error)
{
    Orders *orders = workshop->orders;
    for (const Order *order = orders->items; order < orders->items + orders->count; order++) {
        if (!piece_of(workshop, order->file) && !add_piece(tree, workshop, order->file, error))
            return false;
        piece_of(workshop, order->file)->is_remade |= order->remakes_file;
    }
    for (const ArtPiece *piece = workshop->pieces; piece < workshop->pieces + workshop->count;
         piece++)
        if (piece->old && piece->is_remade)
            keep_other_cycles(orders, piece);
    return true;
}

/* The palette */

static Bam *blank_with_palette_of(const Bam *model)
{
    Bam *bam = NEW(Bam);
    *bam = (Bam){
        .compressed = model->compressed, .coded = model->coded, .transparent = model->transparent};
    memcpy(bam->palette, model->palette, sizeof bam->palette);
    return bam;
}

static bool has_replacement_palette(const Body *body)
{
    for (size_t i = 0; i < body->slot_count; i++)
        if (body->slots[i]->palette || body->slots[i]->group_palettes[0])
            return true;
    return false;
}

/* FOUND, with a file's palette, if the game colours the body by its indices. */
static Answer find_binding_palette(Tree *tree, const Body *body, Bam **blank, Error *error)
{
    for (size_t i = 0; i < body->art.files->count; i++) {
        SpriteName name = {.file = body->art.files->names[i]};
        SCOPED Sprite *sprite = tree_sprite_if_sound(tree, name, error);
        if (!sprite && is_unreadable(error))
            return UNREADABLE;
        if (!sprite || !sprite_bam(sprite))
            continue;
        Colouring colouring = colouring_of(sprite_bam(sprite), body->colouring);
        if (!colouring.false_colour && !colouring.wide_ranges && !has_replacement_palette(body))
            return ABSENT;
        *blank = blank_with_palette_of(sprite_bam(sprite));
        return FOUND;
    }
    return ABSENT;
}

static void set_colour(Bam *bam, size_t index, Colour colour)
{
    bam->palette[index] = (Colour){colour.r, colour.g, colour.b, bam->palette[index].a};
}

static bool read_palette_file(const Item *item, Bam *bam, Error *error)
{
    SCOPED Blob *text = item_read(item, error);
    if (!text)
        return false;
    GplEntry entries[BAM_COLOURS];
    if (!gpl_read(bytes_of(text), entries, BAM_COLOURS, error))
        return FAIL_IN(error, "%s", item->name);
    for (size_t i = 0; i < BAM_COLOURS; i++)
        set_colour(bam, i, entries[i].has_stored ? entries[i].stored : entries[i].colour);
    return true;
}

static bool count_frame(Histogram *histogram, const Sprite *sprite, size_t frame, Error *error)
{
    Rect box = sprite->frames[frame].box;
    if (rect_is_empty(box))
        return true;
    SCOPED Bitmap *bitmap = sprite_decode(sprite, frame, error);
    if (!bitmap)
        return false;
    SCOPED Picture *picture = picture_new((uint32_t)box.width, (uint32_t)box.height, false, error);
    if (!picture)
        return false;
    for (size_t i = 0; i < rect_area(box); i++)
        picture->colours[i] = colour_of(bitmap->palette, bitmap->pixels[i]);
    histogram_add(histogram, picture);
    return true;
}

static bool count_colours(Histogram *histogram, const Order *order, Error *error)
{
    for (size_t step = 0; order->sprite && step < order->count; step++)
        if (!count_frame(histogram, order->sprite, order->frames[step], error))
            return false;
    for (size_t step = 0; order->pictures && step < order->count; step++) {
        SCOPED const Picture *picture = animation_picture(order->pictures, step, error);
        if (!picture)
            return false;
        histogram_add(histogram, picture);
    }
    return true;
}

/* Gives the spare entries of the palette to the art of one file or, for NULL, of all that are made.
 * What is given comes first, since the first picture may bring its own palette. Copies of it that
 * are filled in add nothing to a palette that they share with it. */
static bool fit_to_orders(const IeWorkshop *workshop, const ArtPiece *only, Bam *bam, Error *error)
{
    const Orders *orders = workshop->orders;
    SCOPED Palette *palette = bam_palette(bam, colouring_of(bam, orders->body->colouring));
    if (!palette->spare_count)
        return true;
    SCOPED Histogram *histogram = histogram_new();
    const Order *end = orders->items + orders->count;
    for (const Order *order = orders->items; order < end; order++)
        if (!order->group && (!only || order->file == only->file) &&
            !count_colours(histogram, order, error))
            return false;
    for (const Order *order = orders->items; !only && order < end; order++)
        if (order->sprite && piece_of(workshop, order->file)->is_remade &&
            !count_colours(histogram, order, error))
            return false;
    ColourEdit edits[PALETTE_INDEXED_MAX];
    for (size_t i = 0, count = histogram_fit(histogram, palette, edits); i < count; i++)
        set_colour(bam, edits[i].index, edits[i].colour);
    return true;
}

/* A BAM with no frames, from which every file that is made starts. */
static Bam *choose_palette(Tree *tree, const IeWorkshop *workshop, const Item *folder, Error *error)
{
    Bam *binding = NULL;
    if (find_binding_palette(tree, workshop->orders->body, &binding, error) != ABSENT)
        return binding;
    SCOPED Bam *bam = NEW(Bam);
    paint_stock_colours(bam->palette);
    const Item *given = folder ? item_find(folder, "palette.gpl") : NULL;
    if (given ? !read_palette_file(given, bam, error) : !fit_to_orders(workshop, NULL, bam, error))
        return NULL;
    set_colour(bam, 0, (Colour){0, 255, 0, 0});
    if (workshop->orders->body->colouring.has_shadow)
        set_colour(bam, BAM_SHADOW, (Colour){0});
    return hold(bam);
}

/* The work */

static Blob *make_piece(const IeWorkshop *workshop, const ArtPiece *piece, const Bam *blank,
                        Save *save, Error *error)
{
    const Orders *orders = workshop->orders;
    SCOPED Bam *start = bam_copy(piece->is_remade ? blank : sprite_bam(piece->old));
    if (!piece->is_remade && !fit_to_orders(workshop, piece, start, error))
        return NULL;
    SCOPED FileSketch *sketch = sketch_new(piece->file, start, orders->body->colouring);
    for (const Order *order = orders->items; order < orders->items + orders->count; order++)
        if (order->file == piece->file && !sketch_add(sketch, order, save, error))
            return NULL;
    return sketch_finish(sketch, error);
}

bool carry_out_orders(Tree *tree, Orders *orders, const Item *folder, Save *save, Error *error)
{
    SCOPED IeWorkshop *workshop = NEW(IeWorkshop);
    workshop->orders = orders;
    if (!orders->count)
        return true;
    if (!find_pieces(tree, workshop, error))
        return false;
    SCOPED Bam *blank = choose_palette(tree, workshop, folder, error);
    if (!blank)
        return false;
    for (const ArtPiece *piece = workshop->pieces; piece < workshop->pieces + workshop->count;
         piece++) {
        const Blob *content = make_piece(workshop, piece, blank, save, error);
        if (!content || !save_put(save, piece->file, content, error))
            return false;
    }
    return true;
}
