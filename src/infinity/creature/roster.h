/* The creatures of a game, and which of them each file belongs to. */
#pragma once

#include "body.h"

#include "infinity/format/ids.h"

/* What one slot is drawn with. */
typedef struct {
    const IeSlot *slot;
    const Body
        *bodies[MOST_ARMOUR_LEVELS]; /* for each armour from 1, or NULL; it has at least one */
} SlotArt;

/* An object. */
typedef struct {
    const Ids *animations, *sounds; /* ANIMATE.IDS and ANISND.IDS, or NULL */
    Body **bodies;
    size_t count;
    Map *by_scheme_and_prefix;
    Map *by_slot;           /* of each number, its SlotArt */
    const IeSlots *avatars; /* the rows of GemRB's table, or NULL */
    Map *owners;            /* of each body's file, the first Body */
    Map *layered;           /* of each layer's or doll's file, the first Body that it fits */
    uint64_t shared_digest; /* of the versions of the colour tables and the PVRZ pages */
} Roster;

/* A roster in the making, with what is needed only until it is whole. */
typedef struct {
    Roster *roster;
    Store *store;
    const Strings *names; /* the store's */
    Map *layer_sets;      /* of each scheme and prefix, the layers that were found there */
    Map *armed_prefixes;  /* of slots whose layers add a letter to them, with files or without */
} RosterBuilder;

/* An empty one. census.h gives that of a game. */
Roster *roster_new(void);
/* Borrowed, or NULL. */
Body *roster_find(const Roster *roster, const Scheme *scheme, Name prefix);
/* Takes a hold of its own. */
void roster_add(Roster *roster, Body *body);
/* Whether a file belongs to a body or a layer. */
bool roster_explains(const Roster *roster, Name file);
Colouring roster_colouring(const Roster *roster, Name file);
/* The slot's number as the IDS files have it, or unset. */
int roster_listed_number(const Roster *roster, const IeSlot *slot);

/* Takes a hold on the slot. A number that is taken keeps its art. */
void roster_add_art(Roster *roster, const SlotArt *art);
/* These two are borrowed, or NULL where the slot has no files. The number is as a CRE has it. */
const SlotArt *roster_art(const Roster *roster, uint32_t number);
/* With what GemRB draws for a slot that has no row: the nearest below it. */
const SlotArt *roster_art_drawn_for(const Roster *roster, uint32_t number);
/* The body for an armour digit, else that for the nearest lighter one, else the lightest. */
const Body *slot_art_body(const SlotArt *art, unsigned armour);
