/* Carrying out orders: which files they touch, and the palette of those that are made. */
#pragma once

#include "orders.h"

#include "creaturefs/tree/save.h"

/* `folder` may hold a palette.gpl. The orders grow by the cycles that a remade file keeps. */
bool carry_out_orders(Tree *tree, Orders *orders, const Item *folder, Save *save, Error *error);
