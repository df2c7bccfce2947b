/* Deciding which cycles a recipe's pictures go to, and what is filled in. */
#pragma once

#include "orders.h"

typedef enum {
    PLAN_NEW,    /* the body has no files, and gets every action */
    PLAN_COPY,   /* it is a fresh copy: the pictures replace its own, and the rest is filled in */
    PLAN_EXTEND, /* only the actions that the recipe adds to are completed */
} PlanKind;

/* Marks the animations that it takes, and tells the user what it fills in. */
Orders *plan_orders(Tree *tree, const Body *body, Recipe *recipe, PlanKind kind, Error *error);
