/* GIMP's palette format: a title line, then "red green blue name" for each colour. */
#include "creaturefs/base/limits.h"
#include "creaturefs/base/text.h"
#include "creaturefs/image/palette.h"

#include <stdlib.h>
#include <string.h>

#define FIRST_LINE "GIMP Palette"
#define STORED_NOTE "stored as #"

static void write_entry(Blob *text, const Swatch *swatch, size_t index)
{
    Colour shown = swatch->colour, stored = swatch->stored;
    blob_decimal(text, shown.r, 3);
    blob_decimal(text, shown.g, 4);
    blob_decimal(text, shown.b, 4);
    blob_append_text(text, "\tIndex ");
    blob_decimal(text, (long long)index, 0);
    if (*swatch_purpose(swatch))
        blob_printf(text, " (%s)", swatch_purpose(swatch));
    if (!same_rgb(shown, stored))
        blob_printf(text, ", " STORED_NOTE "%02X%02X%02X", stored.r, stored.g, stored.b);
    blob_u8(text, '\n');
}

Blob *gpl_write(const Palette *palette, const char *title)
{
    Blob *text = blob_new();
    blob_printf(text, FIRST_LINE "\nName: %s\nColumns: 16\n#\n", title);
    for (size_t i = 0; i < palette->count; i++)
        write_entry(text, &palette->swatches[i], i);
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

static bool read_entry(const char *line, GplEntry *entry)
{
    const char *note = strstr(line, STORED_NOTE), *digits = note ? note + strlen(STORED_NOTE) : "";
    unsigned long value = strtoul(digits, NULL, 16);
    entry->has_stored = strspn(digits, "0123456789ABCDEFabcdef") == 6;
    entry->stored = (Colour){(uint8_t)(value >> 16), (uint8_t)(value >> 8), (uint8_t)value, 255};
    return read_colour(line, &entry->colour);
}

static bool holds_no_colour(const char *line)
{
    return !*line || *line == '#' || strncasecmp(line, "Name:", 5) == 0 ||
           strncasecmp(line, "Columns:", 8) == 0;
}

bool gpl_read(Bytes bytes, GplEntry *entries, size_t count, Error *error)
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
        if (!read_entry(line, &entries[found++]))
            return FAIL_LINE(error, number,
                             "\"%.40s\" does not begin with three numbers from 0 to 255", line);
    }
    return found == count ||
           FAIL_LINE(error, number, "it ends after %zu colours, and the palette has %zu", found,
                     count);
}
