/* The kinds of resource, and how each is checked. */
#include "internal.h"

#include "heroes2/making/forecasts.h"

#include "creaturefs/base/reader.h"
#include "creaturefs/heroes2/icn.h"

bool heroes2_is_creatures_file(Name name)
{
    return strcasecmp(name, CREATURES_FILE) == 0;
}

static bool check_palette(Tree *tree, Name name, const Blob *content, Error *error)
{
    (void)tree;
    return strcmp(name, PALETTE_FILE) != 0 || kb_pal_check(bytes_of(content), error);
}

static bool check_xml(Tree *tree, Name name, const Blob *content, Error *error)
{
    (void)tree;
    if (!heroes2_is_creatures_file(name))
        return true;
    SCOPED SpeciesTable *table = creatures_xml_parse(bytes_of(content), error);
    return table != NULL;
}

/* The game's own kind: a type, a width, a height, then indices. */
static bool check_bitmap(Tree *tree, Name name, const Blob *content, Error *error)
{
    (void)tree;
    if (strcmp(name, PALETTE_PICTURE) == 0) {
        SCOPED Palette *palette = icn_palette_from_bmp(bytes_of(content), error);
        return palette != NULL;
    }
    if (bytes_begin_with(bytes_of(content), "BM"))
        return FAIL(error, EDAMAGED,
                    "offset 0: a Windows bitmap, where the game needs its own kind");
    Reader reader = reader_at(bytes_of(content), 2);
    size_t width = reader_u16(&reader);
    reader_holds(&reader, reader_u16(&reader), width);
    return reader_check(&reader, "the picture", error);
}

const ResourceType heroes2_types[] = {
    {"ICN", .is_sprite = true, .blank = icn_blank},
    {"BIN", .check = heroes2_check_bin},
    {"PAL", .check = check_palette},
    {"XML", .check = check_xml, .forecast = forecast_table},
    {"BMP", .check = check_bitmap},
    {"82M", .forecast = forecast_sound},
    {.extension = "TIL"},
    {.extension = "FNT"},
    {.extension = "XMI"},
    {0},
};
