/* Rows of pictures that are saved one by one: the frames of a sprite file, and the steps of an
 * animation that takes no new list. */
#include "frames.h"
#include "kinds.h"

#include "creaturefs/base/path.h"
#include "creaturefs/image/sprite_patch.h"
#include "creaturefs/tree/paint.h"

#include <string.h>

/* An object: one pass over the pictures. */
typedef struct {
    const Unit *unit;
    SpriteName name;
    const Sequence *sequence;
    const Palette *palette;
    GplEntry *listed; /* the colours of the folder's palette.gpl, or NULL */
    size_t frame;
} Pass;

static SpriteName name_of_sprite(const Unit *unit)
{
    return (SpriteName){.file = name_of(path_base(unit->path))};
}

void sprite_start(const Unit *unit, Attempt *attempt)
{
    if (store_version(attempt->change->working->store, name_of_sprite(unit).file))
        return;
    Error error;
    SCOPED Blob *first = unit->strip->count ? item_read(unit->strip->files[0], &error) : NULL;
    SaveRequest request = {unit->path, first ? bytes_of(first) : (Bytes){0}, .type = NODE_FOLDER};
    bool is_saved = change_save(attempt->change, &request, &error);
    attempt_note(attempt, &request, unit->item->path, is_saved ? NULL : &error);
}

/* Pictures */

/* A palette.gpl that cannot be read is the fault of its own unit. */
static void read_listed_colours(Pass *pass)
{
    const Item *file = item_find(pass->unit->item, "palette.gpl");
    if (!file || !pass->palette || pass->palette->count > PALETTE_INDEXED_MAX)
        return;
    Error not_ours;
    SCOPED Blob *text = item_read(file, &not_ours);
    GplEntry *entries = object_alloc(pass, pass->palette->count, sizeof *entries);
    if (text && gpl_read(bytes_of(text), entries, pass->palette->count, &not_ours))
        pass->listed = entries;
}

static bool has_listed_palette(const Pass *pass, const Picture *picture)
{
    if (!pass->listed || !picture->indices || picture->table_count != pass->palette->count)
        return false;
    for (size_t i = 0; i < picture->table_count; i++)
        if (!same_rgb(picture->table[i], pass->listed[i].colour))
            return false;
    return true;
}

/* A picture in the palette that lies beside it gives its indices. The game may show them in other
 * colours just now, as while it lacks the files that it is being rebuilt with. */
static Picture *read_picture(const Pass *pass, size_t frame, Error *error)
{
    Picture *picture = strip_picture(pass->unit->strip, frame, error);
    if (!picture || !has_listed_palette(pass, picture))
        return picture;
    for (size_t i = 0; i < picture->table_count; i++)
        picture->table[i] = pass->palette->swatches[i].colour;
    for (size_t at = 0, area = rect_area(picture->box); at < area; at++)
        picture->colours[at] = picture->table[picture->indices[at]];
    return picture;
}

/* Saving */

static bool fit_to_pictures(Save *save, void *context, Error *error)
{
    const Pass *pass = context;
    SCOPED Histogram *histogram = histogram_new();
    for (size_t frame = 0; frame < pass->unit->strip->count; frame++) {
        SCOPED Picture *picture = read_picture(pass, frame, error);
        if (!picture)
            return false;
        histogram_add(histogram, picture);
    }
    return fit_palette(save->shown, pass->name, histogram, save, error);
}

static bool save_frame(Save *save, void *context, Error *error)
{
    const Pass *pass = context;
    const Sequence *sequence = pass->sequence;
    SCOPED Picture *picture = read_picture(pass, pass->frame, error);
    if (!picture)
        return false;
    if (pass->frame >= sequence->step_count)
        return paint_new_frame(save->shown, pass->name, pass->frame, picture, save, error);
    SCOPED Painting *painting = match_step(save->shown, sequence, &sequence->steps[pass->frame],
                                           picture, sequence->canvas, error);
    if (painting && painting->difference && sequence->why_read_only)
        return FAIL(error, EACCES, "%s", sequence->why_read_only);
    return painting && put_painting(save->shown, painting, save, error);
}

static void save_frames(Pass *pass, Attempt *attempt)
{
    const Unit *unit = pass->unit;
    for (pass->frame = 0; pass->frame < unit->strip->count; pass->frame++) {
        if (attempt->is_against_original && unit->was_served[pass->frame])
            continue;
        size_t faults = attempt->report->fault_count;
        attempt_edit(attempt, unit->strip->files[pass->frame]->path, (Bytes){0}, save_frame, pass);
        /* No frame can be added after one that is missing. */
        if (attempt->report->fault_count != faults && pass->frame >= pass->sequence->step_count) {
            strip_list_faults(unit->strip, pass->frame, attempt->report);
            return;
        }
    }
}

static void save_sprite(Unit *unit, Attempt *attempt)
{
    Error error;
    Tree *shown = attempt->change->shown;
    SCOPED Sprite *sprite = tree_sprite(shown, name_of_sprite(unit), &error);
    SCOPED Sequence *sequence = sprite ? frames_sequence(unit, shown, NULL, &error) : NULL;
    if (!sequence) {
        report_add(attempt->report, LOG_REFUSED, "%s: %s", unit->item->path, error.text);
        return;
    }
    SCOPED Pass *pass = NEW(Pass);
    *pass = (Pass){unit, name_of_sprite(unit), sequence, .palette = sprite->palette};
    read_listed_colours(pass);
    if (sprite->palette_is_stock && !sprite->frame_count)
        attempt_edit(attempt, unit->item->path, (Bytes){0}, fit_to_pictures, pass);
    save_frames(pass, attempt);
    attempt->changed |= unit->strip->count < sprite->frame_count;
    if (attempt->changed && sprite->frame_count &&
        !frames_check_numbers(unit, sprite->frame_count, &error))
        report_fault(attempt->report, &error);
}

const UnitKind sprite_unit = {frames_compare, frames_stamp, save_sprite, frames_refresh, true};

static void save_steps(Unit *unit, Attempt *attempt)
{
    Error error;
    SCOPED Sequence *sequence = frames_sequence(unit, attempt->change->shown, NULL, &error);
    if (!sequence)
        report_add(attempt->report, LOG_REFUSED, "%s: %s", unit->item->path, error.text);
    else if (sequence->step_count != unit->strip->count || !unit->strip->files)
        report_add(attempt->report, LOG_REFUSED,
                   "%s: it has %zu pictures, but this animation always has %zu", unit->item->path,
                   unit->strip->count, sequence->step_count);
    else
        save_frames(&(Pass){unit, .sequence = sequence}, attempt);
}

const UnitKind repaint_unit = {frames_compare, frames_stamp, save_steps, frames_refresh, true};

static bool drop_last_frames(Save *save, void *context, Error *error)
{
    const Unit *unit = context;
    SpriteName name = name_of_sprite(unit);
    SCOPED Sprite *sprite = tree_sprite_latest(save->working, name, error);
    if (!sprite || sprite->frame_count <= unit->strip->count)
        return sprite != NULL;
    save_warn(save, "the sprite is shortened from %zu frames to %zu", sprite->frame_count,
              unit->strip->count);
    SCOPED Blob *patch = blob_new();
    patch_drop_frames(patch, unit->strip->count);
    return save_patch(save->working, save, name, patch, error);
}

void sprite_shorten(Unit *unit, Attempt *attempt)
{
    attempt_edit(attempt, unit->item->path, (Bytes){0}, drop_last_frames, unit);
}
