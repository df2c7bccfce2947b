#include "frames.h"

#include "creaturefs/base/path.h"
#include "creaturefs/base/text.h"
#include "creaturefs/image/png.h"
#include "creaturefs/tree/paint.h"

#include <stdlib.h>
#include <string.h>

Sequence *frames_sequence(const Unit *unit, Tree *tree, Node *folder, Error *error)
{
    Node node;
    Answer answer = unit_find(unit, tree, &node, error);
    if (answer == UNREADABLE)
        return NULL;
    if (answer != FOUND || node.kind->type != NODE_FOLDER || !node.sequence)
        return FAIL_NULL(error, ENOENT, "the game has no such animation");
    if (folder)
        *folder = node;
    return sequence_of(tree, &node, FOR_FRAMES, error);
}

bool frames_stamp(const Unit *unit, Tree *tree, uint64_t *stamp, Error *error)
{
    SCOPED Sequence *sequence = frames_sequence(unit, tree, NULL, error);
    *stamp = sequence ? sequence->stamp | 1 : 0;
    return sequence || !is_unreadable(error);
}

/* Comparing */

static Blob *serve_step(Tree *tree, const Sequence *sequence, size_t step, Error *error)
{
    SCOPED Bitmap *bitmap = step_draw(tree, sequence, &sequence->steps[step], FOR_FRAMES, error);
    return bitmap ? png_write(sequence->canvas, bitmap) : NULL;
}

/* FOUND if the file has the bytes that the mount would give. */
static Answer compare_step(const Unit *unit, Tree *tree, const Sequence *sequence, size_t step,
                           Error *error)
{
    const Strip *strip = unit->strip;
    Rect canvas = sequence->canvas;
    if (!strip->files || step >= sequence->step_count ||
        (strip->ground.is_given && (strip->ground.x != -canvas.x || strip->ground.y != -canvas.y)))
        return ABSENT;
    SCOPED Blob *given = item_read(strip->files[step], error);
    const Step *shown = &sequence->steps[step];
    if (!given || given->size != png_size(canvas, shown->box, shown->palette))
        return ABSENT;
    SCOPED Blob *served = serve_step(tree, sequence, step, error);
    if (!served)
        return error_answer(error);
    return bytes_equal(bytes_of(given), bytes_of(served)) ? FOUND : ABSENT;
}

Answer frames_compare(const Unit *unit, Tree *tree, bool *served, Error *error)
{
    SCOPED Sequence *sequence = frames_sequence(unit, tree, NULL, error);
    if (!sequence)
        return error_answer(error);
    bool is_same = sequence->step_count == unit->strip->count;
    for (size_t step = 0; step < unit->strip->count && (is_same || served); step++) {
        Answer answer = compare_step(unit, tree, sequence, step, error);
        if (answer == UNREADABLE)
            return UNREADABLE;
        if (served)
            served[step] = answer == FOUND;
        is_same &= answer == FOUND;
    }
    return is_same ? FOUND : ABSENT;
}

static bool has_colours_of(const Picture *picture, const Bitmap *bitmap)
{
    Rect box = rect_union(picture_bounds(picture), bitmap->box);
    for (int y = box.y; y < box.y + box.height; y++) {
        for (int x = box.x; x < box.x + box.width; x++) {
            Colour shown = colour_of(bitmap->palette, bitmap_at(bitmap, x, y)), given = {0};
            if (rect_contains(picture->box, x, y))
                given = picture->colours[rect_index(picture->box, x, y)];
            if ((shown.a || given.a) && pixel_of(shown) != pixel_of(given))
                return false;
        }
    }
    return true;
}

/* FOUND if saving the picture over its step would change nothing. */
static Answer compare_look(const Unit *unit, Tree *tree, const Sequence *sequence, size_t step,
                           Error *error)
{
    SCOPED Picture *picture = strip_picture(unit->strip, step, error);
    if (!picture)
        return DAMAGED;
    if (!sequence->why_read_only) {
        SCOPED Painting *painting =
            match_step(tree, sequence, &sequence->steps[step], picture, sequence->canvas, error);
        if (!painting)
            return error_answer(error);
        return painting->difference ? ABSENT : FOUND;
    }
    SCOPED Bitmap *bitmap = step_draw(tree, sequence, &sequence->steps[step], FOR_FRAMES, error);
    if (!bitmap)
        return error_answer(error);
    return has_colours_of(picture, bitmap) ? FOUND : ABSENT;
}

Answer frames_look_served(const Unit *unit, Tree *tree, Error *error)
{
    SCOPED Sequence *sequence = frames_sequence(unit, tree, NULL, error);
    if (!sequence)
        return error_answer(error);
    Answer answer = sequence->step_count == unit->strip->count ? FOUND : ABSENT;
    for (size_t step = 0; answer == FOUND && step < sequence->step_count; step++)
        answer = compare_look(unit, tree, sequence, step, error);
    return answer;
}

/* Names */

static int digits_for(size_t count)
{
    int digits = 3;
    for (size_t first_too_long = 1000; first_too_long < count; first_too_long *= 10)
        digits++;
    return digits;
}

static bool is_numbered(const char *name, int digits)
{
    return strspn(name, "0123456789") == (size_t)digits &&
           name_extension(name) == name + digits + 1;
}

bool frames_check_numbers(const Unit *unit, size_t count, Error *error)
{
    const Strip *strip = unit->strip;
    int digits = digits_for(count);
    for (size_t i = 0, next = 0; strip->files && i < strip->count; i++) {
        const char *name = strip->files[i]->name;
        if (!is_numbered(name, digits))
            continue;
        size_t number = strtoul(name, NULL, 10);
        if (number < next)
            return FAIL(error, EINVAL, "%s: two pictures have the number of %s", unit->item->path,
                        name);
        if (number > next++)
            return FAIL(error, EINVAL,
                        "%s: %0*zu.png is missing before %s. A folder holds all of its frames: put "
                        "the picture back, or number the rest without a gap",
                        unit->item->path, digits, next - 1, name);
    }
    return true;
}

/* Refreshing */

/* The step as a PNG for this folder, whose pictures may have their ground point elsewhere. */
static Blob *draw_for(const Unit *unit, Tree *tree, const Sequence *sequence, size_t step,
                      Error *error)
{
    Ground ground = unit->strip->ground;
    if (!ground.is_given)
        return serve_step(tree, sequence, step, error);
    SCOPED Picture *sample = strip_picture(unit->strip, MIN(step, unit->strip->count - 1), error);
    SCOPED Bitmap *bitmap =
        sample ? step_draw(tree, sequence, &sequence->steps[step], FOR_FRAMES, error) : NULL;
    if (!bitmap)
        return NULL;
    SCOPED Bitmap *art = bitmap_crop(bitmap);
    Rect canvas = rect_union(sample->box, art->box);
    /* Room can be added only to the right and below. What is lost on the other sides must be blank.
     */
    canvas = (Rect){-ground.x, -ground.y, canvas.x + canvas.width + ground.x,
                    canvas.y + canvas.height + ground.y};
    SCOPED Bitmap *placed = bitmap_reframe(art, canvas);
    SCOPED Blob *content = png_write(canvas, placed);
    SCOPED Picture *written = png_read(bytes_of(content), error);
    if (!written)
        return NULL;
    written->box = canvas;
    if (!has_colours_of(written, art))
        return FAIL_NULL(error, ERANGE, "%s: with ground=%d,%d the game's picture does not fit",
                         unit->item->path, ground.x, ground.y);
    return hold(content);
}

static bool retire(const Unit *unit, Refresh *refresh, size_t step, Error *error)
{
    return unit->was_served[step] || refresh_keep(refresh, unit->strip->files[step], error);
}

/* A BMP gives way to a PNG of its stem. */
static bool replace_step(const Unit *unit, Refresh *refresh, const Sequence *sequence, size_t step,
                         Error *error)
{
    const Item *file = unit->strip->files[step];
    SCOPED Blob *content = draw_for(unit, refresh->tree, sequence, step, error);
    if (!content || !retire(unit, refresh, step, error))
        return false;
    if (has_extension(file->name, "PNG"))
        return refresh_write(refresh, unit, file->path, content, error);
    SCOPED char *name = text_format("%s.png", name_stem(file->name));
    if (item_find(unit->item, name))
        return FAIL(error, EEXIST, "%s: it would become %s, which is there already", file->path,
                    name);
    SCOPED char *path = path_join(unit->item->path, name);
    return refresh_write(refresh, unit, path, content, error) &&
           refresh_write(refresh, unit, file->path, NULL, error);
}

static char *numbered_path(const Unit *unit, const Sequence *sequence, size_t step)
{
    return text_format("%s/%0*zu.png", unit->item->path, digits_for(sequence->step_count), step);
}

static bool has_served_names(const Unit *unit, const Sequence *sequence)
{
    for (size_t step = 0; step < unit->strip->count; step++)
        if (!is_numbered(unit->strip->files[step]->name, digits_for(sequence->step_count)))
            return false;
    Error gap;
    return frames_check_numbers(unit, sequence->step_count, &gap);
}

/* Writes the steps from `first` on under their numbers, in place of the files from there on. All
 * are drawn first, since the old files give the canvas. */
static bool replace_tail(const Unit *unit, Refresh *refresh, const Sequence *sequence, size_t first,
                         Error *error)
{
    SCOPED Blob **contents = object_new(sequence->step_count * sizeof *contents);
    for (size_t step = first; step < sequence->step_count; step++) {
        contents[step] =
            object_adopt(contents, draw_for(unit, refresh->tree, sequence, step, error));
        if (!contents[step])
            return false;
    }
    for (size_t step = first; step < unit->strip->count; step++)
        if (!retire(unit, refresh, step, error) ||
            !refresh_write(refresh, unit, unit->strip->files[step]->path, NULL, error))
            return false;
    for (size_t step = first; step < sequence->step_count; step++) {
        SCOPED char *path = numbered_path(unit, sequence, step);
        if (!refresh_write(refresh, unit, path, contents[step], error))
            return false;
    }
    return true;
}

bool frames_refresh(Unit *unit, Refresh *refresh, Error *error)
{
    Tree *tree = refresh->tree;
    SCOPED Sequence *sequence = frames_sequence(unit, tree, NULL, error);
    if (!sequence)
        return !is_unreadable(error);
    const Strip *strip = unit->strip;
    bool holds = !unit->is_served && says_nothing(unit_try(unit, tree, false));
    /* The game may show pictures in another form than they were given in, such as a stride. */
    if (holds && (!strip->files || strip->count != sequence->step_count))
        return true;
    if (!strip->files)
        return FAIL(error, ENOTSUP, "%s: its %s cannot be replaced alone", unit->item->path,
                    strip->label);
    size_t kept = MIN(strip->count, sequence->step_count);
    if (sequence->step_count > strip->count && !has_served_names(unit, sequence))
        kept = 0;
    if (!replace_tail(unit, refresh, sequence, kept, error))
        return false;
    for (size_t step = 0; step < kept; step++) {
        Answer answer = FOUND;
        if (unit->was_served[step])
            answer = compare_step(unit, tree, sequence, step, error);
        else if (!holds)
            answer = compare_look(unit, tree, sequence, step, error);
        if (answer == UNREADABLE ||
            (answer != FOUND && !replace_step(unit, refresh, sequence, step, error)))
            return false;
    }
    return true;
}
