/* A new creature's number, and names that nothing else has. */
#include "workshop.h"

#include "heroes2/creature/belongings.h"

#include <string.h>

#define LONGEST_ID 10 /* an archive's 14 characters, less ".ICN" */
#define FIRST_RANDOM_NUMBER 66
#define MOST_TRIES 1000

bool check_new_id(const char *id, Error *error)
{
    size_t length = strlen(id);
    if (!length || length > LONGEST_ID || *id == '_' ||
        strspn(id, "abcdefghijklmnopqrstuvwxyz0123456789_") != length)
        return FAIL(error, EINVAL,
                    "the id \"%.40s\" will not do: it has 1 to %d letters, digits or underscores, "
                    "and begins with no underscore",
                    id, LONGEST_ID);
    return true;
}

static bool exists(const H2Workshop *shop, Name name)
{
    return store_version(shop->tree->store, name);
}

/* The retail game's archives need not be among the sources, so its names are taken in any case. */
static bool any_row(const H2Workshop *shop, bool (*test)(const Species *row, Name name), Name name)
{
    const SpeciesTable *tables[] = {shop->table, &built_in_species};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        for (size_t row = 0; row < tables[i]->count; row++)
            if (test(&tables[i]->rows[row], name))
                return true;
    return false;
}

static bool has_file(const Species *row, Name name)
{
    return strcmp(row->frm, name) == 0 || (row->missile && strcmp(row->missile, name) == 0);
}

static bool has_short_name(const Species *row, Name name)
{
    return row->sounds && strcmp(row->sounds, name) == 0;
}

static bool is_free(const H2Workshop *shop, Name file)
{
    return !exists(shop, file) && !any_row(shop, has_file, file);
}

/* The start of the ICN's name, which from the second try on ends in the try's number. */
static Name variant(const H2Workshop *shop, int length, unsigned attempt)
{
    Name number = attempt > 1 ? name_format("%u", attempt) : "";
    return name_format("%.*s%s", length - (int)strlen(number), name_stem(shop->species.icn),
                       number);
}

Name name_missile(const H2Workshop *shop, Error *error)
{
    /* With no table to name it in, only the usual name is found again. */
    for (unsigned attempt = 1; attempt < (shop->table->xml ? MOST_TRIES : 2); attempt++) {
        Name name = usual_missile(variant(shop, 6, attempt));
        if (is_free(shop, name))
            return name;
    }
    return FAIL_NULL(error, EEXIST, "its missile would be %s, which is taken; choose another id",
                     usual_missile(name_stem(shop->species.icn)));
}

static bool name_sounds(H2Workshop *shop, Error *error)
{
    for (unsigned attempt = 1; attempt < MOST_TRIES; attempt++) {
        shop->species.sounds = variant(shop, 4, attempt);
        bool is_taken = any_row(shop, has_short_name, shop->species.sounds);
        for (Sound sound = 0; sound < SOUND_COUNT; sound++)
            is_taken |= exists(shop, sound_file(&shop->species, sound));
        if (!is_taken)
            return true;
    }
    return FAIL(error, EEXIST, "no short name is free for its sounds; choose another id");
}

static bool take_number(H2Workshop *shop, Error *error)
{
    const XmlElement *root = shop->table->xml->root;
    long long highest = -1, number;
    for (size_t i = 0; i < root->child_count; i++)
        if (xml_number(root->children[i], "id", &number))
            highest = MAX(highest, number);
    if (highest >= LAST_NUMBER)
        return FAIL(error, ENOSPC, "creatures.xml has the id %lld, and Ironfist has none past %d",
                    highest, LAST_NUMBER);
    /* The numbers after the retail creatures stand for random ones on the map. */
    number = highest + 1;
    shop->species.number =
        (int)(number < FIRST_RANDOM_NUMBER ? number : MAX(number, FIRST_MOD_NUMBER));
    return true;
}

bool name_species(H2Workshop *shop, bool *is_known, Error *error)
{
    Name stem = name_of_resource(bytes_of_text(shop->recipe->id));
    Species *species = &shop->species;
    *species = (Species){NO_NUMBER, shop->recipe->name, name_format("%s.ICN", stem),
                         .frm = name_format("%s.BIN", stem)};
    *is_known = false;
    for (size_t i = 0; i < shop->table->count && !*is_known; i++) {
        *is_known = strcmp(shop->table->rows[i].icn, species->icn) == 0;
        if (*is_known)
            *species = species_interned(&shop->table->rows[i]);
    }
    if (*is_known ? exists(shop, species->frm) : !is_free(shop, species->frm))
        return FAIL(error, EEXIST, "its FRM would be %s, which is taken; choose another id",
                    species->frm);
    if (*is_known || !shop->table->xml)
        return true;
    return take_number(shop, error) && name_sounds(shop, error);
}
