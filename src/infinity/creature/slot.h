/* An animation slot: the game's description of one creature, from its INI or the classic table. */
#pragma once

#include "scheme.h"

#define LONGEST_RESREF 8 /* letters of a resource's name, before the dot */
#define SLOT_UNSET (-1)
#define SLOT_PALETTES 5
#define USUAL_ARMOUR_LEVELS 4
#define MOST_ARMOUR_LEVELS 9
#define HEX_DIGITS "0123456789ABCDEFabcdef"

/* An object. Names are those of resources without an extension, or NULL; numbers may be unset. */
typedef struct {
    int number;          /* unset where only the files are known */
    bool has_flag_digit; /* it stands for the sixteen numbers that differ in the last digit */
    const Scheme *scheme;
    Name ini;   /* the resource that it comes from */
    Name title; /* a name for the tree */
    Name prefix;
    Name armour_prefixes[USUAL_ARMOUR_LEVELS]; /* with their digits, where the slot spells them */
    Name palette, group_palettes[SLOT_PALETTES];
    Name shadow, overlay; /* prefixes of files that are drawn with the body */
    Name doll, base_class, special_class;
    Name height, helmet_height, shield_height;
    int split, parts, extended, mirrored, caster;
    int false_colour, wide_ranges;
    int armour_levels, wears_helmet, hides_weapons;
    Name action_files[MOST_MOVES]; /* Planescape, for each of its moves */
} IeSlot;

IeSlot *slot_new(const Scheme *scheme, int number);

/* An object. */
typedef struct {
    IeSlot **items;
    size_t count;
} IeSlots;

/* Whether a resource describes slots: four hex digits and .INI, or Planescape's RESDATA.INI. */
bool is_slot_ini(Name name);
/* Reads one as the game does, passing over what makes no sense. A slot may lack its prefix. */
IeSlots *slots_read(Name name, Bytes bytes, Error *error);
/* Refuses what the game would pass over or misread, unless the `old` text had it too. */
bool slots_check_edit(Name name, Bytes bytes, Bytes old, Error *error);
/* Sets a field by its key in an INI. Unknown keys do nothing. False if the value is unfit. */
bool slot_set(IeSlot *slot, const char *key, const char *value, Error *error);
/* The fields as an INI has them, counted from 0. The value of one that is unset is NULL. False past
 * the last. */
bool slot_setting(const IeSlot *slot, size_t index, const char **key, Name *value);
