#include "new_names.h"

#include "infinity/creature/classic_slots.h"
#include "infinity/creature/equipment.h"

#include "creaturefs/base/text.h"

#include <string.h>

#define PREFIX_LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789!#-"
/* Without the sizes of the games' own equipment, which a mod's folder does not show. */
#define SPARE_LETTERS "ABCDEFGIJKOPQRUVWXYZ0123456789"
#define SLOT_COUNT 0x10000U

bool check_new_file(Tree *tree, Name file, Error *error)
{
    if (!tree->game->check_name(file, error))
        return FAIL(error, error->code, "it would need the file %s, but %s; choose a shorter id",
                    file, name_of(error->text));
    return !store_version(tree->store, file) ||
           FAIL(error, EEXIST, "it would need the file %s, which the game has for something else",
                file);
}

/* With one more letter, the longer one's files would be a weapon of the shorter. */
static bool is_taken_for_weapon(const Scheme *scheme, Name shorter, Name longer)
{
    return scheme->layers == LAYERS_BY_LETTER && begins_with(longer, shorter) &&
           strlen(longer) == strlen(shorter) + 1 && is_weapon_letter(longer[strlen(shorter)]);
}

bool check_new_prefix(const Roster *roster, const Scheme *scheme, Name prefix, Error *error)
{
    if (!*prefix || *prefix == '-' || strspn(prefix, PREFIX_LETTERS) != strlen(prefix) ||
        strlen(prefix) > LONGEST_RESREF)
        return FAIL(error, EINVAL,
                    "id: it is the start of the files' names, so give a few letters or digits, "
                    "as a rule four");
    for (size_t i = 0; i < roster->count; i++) {
        const Body *other = roster->bodies[i];
        if (other->art.prefix == prefix)
            return FAIL(error, EEXIST, "id: the game has files of %s already", prefix);
        if (other->scheme->moves == scheme->moves &&
            (is_taken_for_weapon(other->scheme, other->art.prefix, prefix) ||
             is_taken_for_weapon(scheme, prefix, other->art.prefix)))
            return FAIL(error, EEXIST,
                        "id: of %s and %s, the game would take one for a weapon of the other",
                        prefix, other->art.prefix);
    }
    return true;
}

/* The same on every run, so that one folder always gives one result. It spreads the choices, since
 * two mods that were made apart should not both take the first that is free. */
static unsigned scatter(Name seed)
{
    uint32_t value = 0;
    for (const char *at = seed; *at; at++)
        value = (value + (uint8_t)*at) * 2654435761U;
    return value >> 16;
}

static bool has_files(const Strings *names, const char *stem, char letter)
{
    SCOPED char *prefix = text_format("%s%c", stem, letter);
    size_t first = names_lower_bound(names, prefix);
    return first < names->count && begins_with(names->items[first], prefix);
}

Name free_prefix(Tree *tree, const char *stem, const char *other, Name seed, Error *error)
{
    const Strings *names = store_names(tree->store, error);
    if (!names)
        return NULL;
    size_t count = strlen(SPARE_LETTERS);
    for (size_t i = 0; i < count; i++) {
        char letter = SPARE_LETTERS[(scatter(seed) + i) % count];
        if (!has_files(names, stem, letter) && !(other && has_files(names, other, letter)))
            return name_format("%s%c", stem, letter);
    }
    return FAIL_NULL(error, EEXIST, "every name that begins with %s is taken", stem);
}

/* Slots */

Name slot_ini_name(unsigned number)
{
    return name_format("%04X.INI", number);
}

/* The Enhanced Editions give Planescape the slots from F000, and the classic ones Icewind Dale. */
bool slot_fits_scheme(unsigned number, const Scheme *scheme)
{
    return scheme == &schemes[SCHEME_PLANESCAPE] ? number >> 12 == scheme->family
                                                 : scheme_of_slot(number) == scheme;
}

const IeSlot *avatar_row(const Roster *roster, int number, Name prefix)
{
    for (size_t i = 0; roster->avatars && i < roster->avatars->count; i++)
        if (roster->avatars->items[i]->number == number ||
            roster->avatars->items[i]->prefix == prefix)
            return roster->avatars->items[i];
    return NULL;
}

/* In Icewind Dale a creature has all sixteen values of the last digit. */
static bool is_classic(unsigned number)
{
    for (size_t i = 0; i < classic_slot_count; i++)
        if (classic_slots[i].number == number ||
            (number >= 0xE000 && classic_slots[i].number >> 4 == number >> 4))
            return true;
    return false;
}

/* A mod's folder does not show the game's slots. None of those that the games ship ends like this.
 */
static bool is_out_of_the_way(unsigned number)
{
    return (number & 0xF0) >= 0xA0 && (number & 0x0F) >= 3;
}

static bool is_free(Tree *tree, const Roster *roster, unsigned number)
{
    return !is_classic(number) && !ids_find(roster->animations, number) &&
           !ids_find(roster->sounds, number) && !avatar_row(roster, (int)number, NULL) &&
           !store_version(tree->store, slot_ini_name(number));
}

bool free_slot(Tree *tree, const Roster *roster, const Scheme *scheme, Name seed, unsigned *number,
               Error *error)
{
    SCOPED unsigned *candidates = object_new(SLOT_COUNT * sizeof *candidates);
    size_t count = 0;
    for (unsigned slot = 0; slot < SLOT_COUNT; slot++)
        if (slot >> 12 == scheme->family && slot_fits_scheme(slot, scheme) &&
            is_out_of_the_way(slot))
            candidates[count++] = slot;
    for (size_t i = 0; i < count; i++) {
        *number = candidates[(scatter(seed) + i) % count];
        if (is_free(tree, roster, *number))
            return true;
    }
    return FAIL(error, ENOSPC, "no spare slot of %s is left; choose one with slots=", scheme->name);
}

bool has_own_ini(const IeSlot *slot)
{
    return slot->ini && slot->ini == slot_ini_name((unsigned)slot->number);
}
