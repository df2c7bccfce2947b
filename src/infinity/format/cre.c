#include "cre.h"

#include "creaturefs/base/reader.h"

#include <stdio.h>

#define NAME_AT 0x08
#define SLOT_AT 0x28
#define WIDE_RANGE_COUNT_AT 0x2DF
#define WIDE_ROWS_AT 0x2E4
#define ITEM_RECORD 20
#define RESREF_SIZE 8

#define HELMET_PLACE 0
#define ARMOUR_PLACE 1
#define SHIELD_PLACE 2
#define FIRST_WEAPON_PLACE 9
#define FIST 1000
#define FIRST_QUIVER (-24)
#define LAST_QUIVER (-21)

typedef struct {
    const char *signature;
    size_t tables_at;
    size_t place_count; /* 0 where no equipment is drawn */
    size_t cloak;
    bool has_weapon_sets; /* each weapon is followed by an off hand of its own */
    bool has_wide_ranges;
} CreVersion;

static const CreVersion versions[] = {
    {"CRE V1.0", 0x2B8, 38, .cloak = 17},
    {"CRE V9.0", 0x320, 38, .cloak = 17},
    {"CRE V2.2", 0x612, 50, .cloak = 21, .has_weapon_sets = true},
    {"CRE V1.2", .has_wide_ranges = true},
};

typedef struct {
    Bytes places, items;
} Inventory;

/* A number past the last item is an empty place to the game. */
static Name item_in(const Inventory *inventory, size_t place)
{
    Reader places = reader_at(inventory->places, 2 * place);
    Reader item = reader_at(inventory->items, (size_t)reader_u16(&places) * ITEM_RECORD);
    const char *resref = (const char *)reader_take(&item, RESREF_SIZE);
    if (!resref || !*resref)
        return NULL;
    char name[RESREF_SIZE + sizeof ".ITM"];
    snprintf(name, sizeof name, "%.*s.ITM", RESREF_SIZE, resref);
    return name_of_resource(bytes_of_text(name));
}

static int read_choice(int stored, int spacing)
{
    if (stored == FIST)
        return CRE_CHOICE_FIST;
    if (stored >= FIRST_QUIVER && stored <= LAST_QUIVER)
        return CRE_CHOICE_AMMUNITION;
    bool is_weapon = stored >= 0 && stored < CRE_WEAPONS * spacing && stored % spacing == 0;
    return is_weapon ? stored / spacing : CRE_CHOICE_NONE;
}

static void read_places(Cre *cre, const Inventory *inventory, const CreVersion *version)
{
    for (size_t place = 0; place < FIRST_WEAPON_PLACE; place++)
        cre->worn[place] = item_in(inventory, place == SHIELD_PLACE ? version->cloak : place);
    cre->helmet = cre->worn[HELMET_PLACE];
    cre->armour = cre->worn[ARMOUR_PLACE];
    for (size_t i = 0; i < CRE_WEAPONS; i++) {
        size_t place = FIRST_WEAPON_PLACE + (version->has_weapon_sets ? 2 * i : i);
        cre->weapons[i] = item_in(inventory, place);
        cre->off_hands[i] = item_in(inventory, version->has_weapon_sets ? place + 1 : SHIELD_PLACE);
    }
}

static void read_equipment(Cre *cre, Bytes bytes, const CreVersion *version)
{
    Reader tables = reader_at(bytes, version->tables_at);
    Reader places = reader_at(bytes, reader_u32(&tables));
    Reader items = reader_at(bytes, reader_u32(&tables));
    uint32_t count = reader_u32(&tables);
    if (tables.failed || (count && !reader_holds(&items, count, ITEM_RECORD))) {
        cre->damage = "its items lie past its end";
        return;
    }
    Inventory inventory = {reader_bytes(&places, 2 * version->place_count),
                           reader_bytes(&items, (size_t)count * ITEM_RECORD)};
    if (count && places.failed)
        cre->damage = "the places of its items lie past its end";
    read_places(cre, &inventory, version);
    cre->choice = read_choice(reader_i16(&places), version->has_weapon_sets ? 2 : 1);
}

static bool read_wide_rows(Cre *cre, Bytes bytes, Error *error)
{
    Reader count = reader_at(bytes, WIDE_RANGE_COUNT_AT), rows = reader_at(bytes, WIDE_ROWS_AT);
    unsigned stated = reader_u8(&count);
    cre->wide_ranges = MIN(stated, RANGE_COUNT);
    for (size_t i = 0; i < RANGE_COUNT; i++)
        cre->dye.rows[i] = reader_u16(&rows);
    return reader_check(&rows, "the list of colours", error);
}

Cre *cre_read(Bytes bytes, Error *error)
{
    const CreVersion *version = versions;
    while (version < versions + COUNT_OF(versions) && !bytes_begin_with(bytes, version->signature))
        version++;
    if (version == versions + COUNT_OF(versions))
        return FAIL_NULL(error, EDAMAGED,
                         "offset 0: the signature is not that of a CRE V1.0, V1.2, V2.2 or V9.0");
    SCOPED Cre *cre = NEW(Cre);
    Reader name = reader_at(bytes, NAME_AT), looks = reader_at(bytes, SLOT_AT);
    cre->name = reader_i32(&name);
    cre->slot = reader_u32(&looks);
    for (size_t i = 0; i < RANGE_COUNT; i++)
        cre->dye.rows[i] = reader_u8(&looks);
    cre->choice = CRE_CHOICE_NONE;
    if (!reader_check(&looks, "the header", error) ||
        (version->has_wide_ranges && !read_wide_rows(cre, bytes, error)))
        return NULL;
    if (version->place_count)
        read_equipment(cre, bytes, version);
    return hold(cre);
}
