#include "resource_types.h"

#include "infinity/creature/slot.h"
#include "infinity/format/cre.h"
#include "infinity/format/ids.h"
#include "infinity/format/itm.h"
#include "infinity/format/plt.h"
#include "infinity/format/pvrz.h"
#include "infinity/format/table.h"
#include "infinity/making/forecasts.h"
#include "infinity/source/key.h"
#include "infinity/view/sprites.h"

#include "creaturefs/image/picture_file.h"

#include "creaturefs/base/log.h"
#include "creaturefs/image/png.h"

#include <string.h>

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

static bool check_plt(Tree *tree, Name name, const Blob *content, Error *error)
{
    (void)tree;
    (void)error;
    if (bam_has_signature(bytes_of(content)))
        log_once(LOG_WARNING, "%s: it holds a BAM, so the game draws no paper doll from it", name);
    return true;
}

static bool check_cre(Tree *tree, Name name, const Blob *content, Error *error)
{
    (void)tree;
    (void)name;
    SCOPED Cre *cre = cre_read(bytes_of(content), error);
    return cre && (!cre->damage || FAIL(error, EDAMAGED, "%s", cre->damage));
}

static bool check_itm(Tree *tree, Name name, const Blob *content, Error *error)
{
    (void)tree;
    (void)name;
    SCOPED Itm *item = itm_read(bytes_of(content), error);
    return item;
}

static bool check_table(Tree *tree, Name name, const Blob *content, Error *error)
{
    (void)tree;
    (void)name;
    SCOPED Table *table = table_read(bytes_of(content), error);
    return table;
}

static bool check_png(Tree *tree, Name name, const Blob *content, Error *error)
{
    (void)tree;
    (void)name;
    SCOPED Picture *picture = png_read(bytes_of(content), error);
    return picture;
}

const ResourceType infinity_types[] = {
    {"BAM", .is_sprite = true, .blank = infinity_blank_bam, .forecast = infinity_forecast_bam},
    {"PLT", .is_sprite = true, .check = check_plt, .blank_of_size = plt_blank},
    {"BMP", .check = check_bmp},
    {"IDS", .check = check_ids},
    {"INI", .check = check_ini},
    {"PVRZ", .check = check_page},
    {"CRE", .check = check_cre},
    {"ITM", .check = check_itm},
    {"2DA", .check = check_table, .only_name = RANDOM_COLOURS_TABLE},
    {"2DA", .check = check_table, .only_name = AVATARS_TABLE},
    {"PNG", .check = check_png, .only_name = GEMRB_RANGES_PICTURE},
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
