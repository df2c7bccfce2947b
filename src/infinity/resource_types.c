#include "resource_types.h"

#include "infinity/creature/slot.h"
#include "infinity/format/ids.h"
#include "infinity/format/pvrz.h"
#include "infinity/making/forecasts.h"
#include "infinity/view/sprites.h"

#include "creaturefs/image/picture_file.h"

#include <string.h>

#define LONGEST_RESREF 8

static bool check_bmp(Tree *tree, Name name, const Blob *content, Error *error)
{
    (void)tree;
    (void)name;
    SCOPED Picture *bmp = bmp_read(bytes_of(content), error);
    return bmp;
}

static bool check_ids(Tree *tree, Name name, const Blob *content, Error *error)
{
    (void)tree;
    (void)name;
    SCOPED Ids *ids = ids_read(bytes_of(content), error);
    return ids;
}

static bool check_ini(Tree *tree, Name name, const Blob *content, Error *error)
{
    (void)tree;
    if (!is_slot_ini(name))
        return true;
    SCOPED IeSlots *slots = slots_read(name, bytes_of(content), error);
    return slots;
}

static bool check_page(Tree *tree, Name name, const Blob *content, Error *error)
{
    (void)tree;
    (void)name;
    SCOPED Pvrz *page = pvrz_read(bytes_of(content), error);
    return page;
}

const ResourceType infinity_types[] = {
    {"BAM", .is_sprite = true, .blank = infinity_blank_bam, .forecast = infinity_forecast_bam},
    {"PLT", .is_sprite = true},
    {"BMP", .check = check_bmp},
    {"IDS", .check = check_ids},
    {"INI", .check = check_ini},
    {"PVRZ", .check = check_page},
    {0},
};

bool infinity_is_resource(Name name)
{
    return resource_type(infinity_types, name);
}

bool infinity_check_name(Name name, Error *error)
{
    size_t letters = 0;
    Name stem = name_stem(name);
    /* A letter outside ASCII is one byte to the game. */
    for (const char *at = stem; *at; at++)
        letters += (*at & 0xC0) != 0x80;
    if (strchr(stem, '.'))
        return FAIL(error, EINVAL, "the game cannot load a name with two dots");
    return (letters && letters <= LONGEST_RESREF) ||
           FAIL(error, letters ? ENAMETOOLONG : EINVAL,
                "the game's names have 1 to %d letters before the dot", LONGEST_RESREF);
}
