/* The layers that fit a body, what they are called, and its paper dolls. */
#pragma once

#include "roster.h"

#define OFF_HAND_MARK 'O'
#define GLOW_FOLDER "glow"

/* Whether a monster's layer may have this letter. */
bool is_weapon_letter(char letter);

/* Adds the layers and paper dolls that fit a body. Other bodies' files are no layers. */
void equip_body(RosterBuilder *builder, Body *body);
/* The prefix of a character's equipment: the slot's, else that of its race and sex. */
Name character_height(const Body *body);
