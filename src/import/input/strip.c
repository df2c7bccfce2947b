#include "strip.h"
#include "scan.h"

#include "creaturefs/image/aseprite.h"
#include "creaturefs/image/sheet.h"

Strip *strip_of_folder(const Item *folder, Ground ground)
{
    Strip *strip = NEW(Strip);
    *strip = (Strip){.item = folder, .ground = ground};
    for (size_t i = 0; i < folder->count; i++)
        if (item_is_frame(&folder->items[i]))
            APPEND(strip, strip->files, strip->count) = &folder->items[i];
    return strip;
}

static void add_part(Strips *strips, Strip part)
{
    Strip *strip = object_adopt(strips, NEW(Strip));
    *strip = part;
    object_adopt(strip, hold(part.whole));
    APPEND(strips, strips->strips, strips->count) = strip;
}

static Picture *cut_frame(const Strip *strip, size_t step, Error *error)
{
    return aseprite_picture(strip->whole, strip->first + step, error);
}

Strips *strips_of_aseprite(const Item *file, Error *error)
{
    SCOPED Blob *content = item_read(file, error);
    if (!content)
        return NULL;
    SCOPED Aseprite *whole = aseprite_read(bytes_of(content), error);
    if (!whole)
        return FAIL_IN_NULL(error, "%s", file->path);
    object_adopt(whole, hold(content));
    Strips *strips = NEW(Strips);
    if (!whole->tag_count)
        add_part(strips, (Strip){file, whole->frame_count, .whole = whole, .cut = cut_frame});
    for (const AsepriteTag *tag = whole->tags; tag < whole->tags + whole->tag_count; tag++)
        add_part(strips, (Strip){file, tag->count, .label = name_of(tag->name), .whole = whole,
                                 .first = tag->first, .has_direction = !tag->plays_forward,
                                 .cut = cut_frame});
    return strips;
}

static Picture *cut_cell(const Strip *strip, size_t step, Error *error)
{
    return sheet_cell(strip->whole, strip->first, step, error);
}

Strips *strips_of_sheet(const Item *file, const Name *labels, size_t rows, Error *error)
{
    SCOPED Sheet *sheet = NEW(Sheet);
    const Picture *picture = object_adopt(sheet, item_picture(file, error));
    if (!picture)
        return NULL;
    if (!sheet_split(picture, rows, sheet, error))
        return FAIL_IN_NULL(error, "%s", file->path);
    SCOPED Strips *strips = NEW(Strips);
    for (size_t row = 0; row < rows; row++) {
        size_t length = sheet_row_length(sheet, row);
        if (length)
            add_part(strips, (Strip){file, length, .label = labels[row], .whole = sheet,
                                     .first = row, .cut = cut_cell});
    }
    return strips->count ? hold(strips) : FAIL_NULL(error, EINVAL, "%s: it is blank", file->path);
}

Picture *strip_picture(const Strip *strip, size_t step, Error *error)
{
    if (strip->cut) {
        Picture *picture = strip->cut(strip, step, error);
        return picture ? picture : FAIL_IN_NULL(error, "%s", strip->item->path);
    }
    Picture *picture = item_picture(strip->files[step], error);
    if (picture && strip->ground.is_given) {
        picture->box.x = -strip->ground.x;
        picture->box.y = -strip->ground.y;
    }
    return picture;
}

void strip_list_faults(const Strip *strip, size_t first, Report *report)
{
    for (size_t step = first; step < strip->count; step++) {
        Error error;
        SCOPED Picture *picture = strip_picture(strip, step, &error);
        if (!picture)
            report_fault(report, &error);
    }
}
