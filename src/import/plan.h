/* Sorts what a scan has found into units. */
#pragma once

#include "import/unit/unit.h"

/* An object: a creature's folder. */
typedef struct {
    Description *description;
    bool is_new;
    Units *settings; /* files in the folder itself, such as its INIs */
    Units *files;    /* those further down */
    Units *lists;
    bool is_clone; /* it is new, and its folder is a copied export of another */
} CreaturePlan;

/* An object. */
typedef struct {
    const Game *game;
    Store *store; /* the game before the import */
    const Item *top;
    Report *report;
    Units *resources; /* whole, or in a game's own form */
    Units *sprites;   /* folders, which may have no pictures */
    Units *palettes, *sprite_settings;
    const Item **folders; /* those that may be creatures' */
    size_t folder_count;
    CreaturePlan **creatures;
    size_t creature_count;
} ImportPlan;

/* All but the creatures. It borrows its arguments. */
ImportPlan *plan_resources(Tree *tree, const Item *top, Report *report);
/* Adds those. Which of them are new depends on the resources, so `tree` has these already. */
void plan_creatures(ImportPlan *plan, Tree *tree);

/* The row for an item, or NULL. */
const SourceFormat *format_of(const SourceFormat *formats, const Item *item);
