/* The slots of the games before the Enhanced Editions, which have no INIs. */
#pragma once

#include "slot.h"

/* Where the files fit several equally, the first is taken. */
typedef enum {
    GAME_BG2,
    GAME_BG1,
    GAME_IWD,
    GAME_HEART_OF_WINTER,
    GAME_IWD2,
    GAME_PST,
    GAME_COUNT,
} ClassicGame;

typedef struct {
    uint16_t number;
    uint8_t games;    /* a bit for each ClassicGame */
    const char *text; /* the prefix, then settings as short-key=value */
} ClassicSlot;

/* Each game's are in order of their numbers. */
extern const ClassicSlot classic_slots[];
extern const size_t classic_slot_count;

IeSlot *classic_slot(const ClassicSlot *row, ClassicGame game);
