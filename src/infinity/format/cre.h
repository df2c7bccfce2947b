/* CRE: one individual, as far as it decides what is drawn. All four versions are read. */
#pragma once

#include "creaturefs/base/name.h"
#include "creaturefs/infinity/false_colour.h"

#define CRE_WEAPONS 4
#define CRE_MOST_WORN 9

typedef enum {
    CRE_CHOICE_NONE = -1, /* it names none of its weapons */
    CRE_CHOICE_FIST = -2,
    CRE_CHOICE_AMMUNITION = -3, /* it shoots, with the first weapon that can */
} CreChoice;

/* An object. Items are the names of their ITMs, and NULL where a place is empty. */
typedef struct {
    int32_t name; /* a line of the TLK */
    uint32_t slot;
    Dye dye;
    unsigned wide_ranges; /* in Planescape, how many of the rows count; else 0 */
    Name helmet, armour;
    Name worn[CRE_MOST_WORN]; /* those two, and what else is not held in a hand */
    Name weapons[CRE_WEAPONS], off_hands[CRE_WEAPONS];
    int choice;         /* of `weapons`, or a CreChoice */
    const char *damage; /* why its equipment is left out, or NULL; static text */
} Cre;

Cre *cre_read(Bytes bytes, Error *error);
