/* GIMP's palette format: a title line, then "red green blue name" for each colour. */
#include "creaturefs/base/limits.h"
#include "creaturefs/base/text.h"
#include "creaturefs/image/palette.h"

#include <stdlib.h>
#include <string.h>

#define FIRST_LINE "GIMP Palette"

Blob *gpl_write(const Palette *palette, const char *title)
{
    static const char *const role_notes[] = {
        [ROLE_PAINT] = "",
        [ROLE_RESERVED] = " (special: not for new artwork)",
        [ROLE_SHADOW] = " (shadow)",
        [ROLE_INVISIBLE] = " (invisible)",
    };
    Blob *text = blob_new();
    blob_printf(text, FIRST_LINE "\nName: %s\nColumns: 16\n#\n", title);
    for (size_t i = 0; i < palette->count; i++) {
        const Swatch *swatch = &palette->swatches[i];
        blob_printf(text, "%3u %3u %3u\tIndex %zu%s\n", swatch->colour.r, swatch->colour.g,
                    swatch->colour.b, i, role_notes[swatch->role]);
    }
    return text;
}

static bool read_colour(const char *line, Colour *colour)
{
    uint8_t *channels[] = {&colour->r, &colour->g, &colour->b};
    for (size_t i = 0; i < COUNT_OF(channels); i++) {
        char *end;
        long value = strtol(line, &end, 10);
        if (end == line || value < 0 || value > 255 || (*end && *end != ' ' && *end != '\t'))
            return false;
        *channels[i] = (uint8_t)value;
        line = end;
    }
    colour->a = 255;
    return true;
}

static bool holds_no_colour(const char *line)
{
    return !*line || *line == '#' || strncasecmp(line, "Name:", 5) == 0 ||
           strncasecmp(line, "Columns:", 8) == 0;
}

bool gpl_read(Bytes bytes, Colour *colours, size_t count, Error *error)
{
    if (bytes.size > LIMIT_INI)
        return FAIL(error, EFBIG, "%zu bytes are too many for a palette", bytes.size);
    SCOPED char *text = text_decode(bytes, error);
    if (!text)
        return false;
    char *rest = text;
    if (strcasecmp(text_trim(text_split(&rest, '\n')), FIRST_LINE) != 0)
        return FAIL_LINE(error, 1, "the first line must be \"" FIRST_LINE "\"");
    size_t found = 0;
    unsigned number = 1;
    while (rest) {
        const char *line = text_trim(text_split(&rest, '\n'));
        number++;
        if (holds_no_colour(line))
            continue;
        if (found == count)
            return FAIL_LINE(error, number, "more than the palette's %zu colours", count);
        if (!read_colour(line, &colours[found++]))
            return FAIL_LINE(error, number,
                             "\"%.40s\" does not begin with three numbers from 0 to 255", line);
    }
    return found == count ||
           FAIL_LINE(error, number, "it ends after %zu colours, and the palette has %zu", found,
                     count);
}
