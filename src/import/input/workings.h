/* What lies behind a Recipe while a game works on it. */
#pragma once

#include "report.h"

#include "creaturefs/import/recipe.h"

/* An object. */
typedef struct Workings {
    const char *title; /* notes begin with it */
    Report *notes;
    /* A game goes over the pictures more than once, so as many as fit are kept. */
    Map *pictures;
    size_t picture_bytes;
    const Animation **filled;
    size_t filled_count;
} Workings;

/* With no keys and no animations. */
Recipe *recipe_new(const char *title);
/* Adds a note for each action that was filled in, wholly or in part. */
void recipe_note_filled(const Recipe *recipe);
