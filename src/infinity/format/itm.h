/* ITM: an item, as far as it changes how its wearer looks. */
#pragma once

#include "creaturefs/base/blob.h"

typedef enum { PART_BODY, PART_WEAPON, PART_OFF_HAND, PART_HELMET, PART_COUNT } DyedPart;

#define TINT_EVERYTHING 0xFF

/* Puts a row of the colour table into a range of one part, or into every range of every part. */
typedef struct {
    uint8_t part, range; /* as stored, so perhaps past the last; or both TINT_EVERYTHING */
    uint8_t row;
} Tint;

/* An object. */
typedef struct {
    char appearance[3]; /* the item code, in upper case; "" for none */
    bool is_two_handed, is_two_handed_if_enhanced;
    bool shoots;
    Tint *tints; /* that apply while it is worn */
    size_t tint_count;
} Itm;

Itm *itm_read(Bytes bytes, Error *error);
