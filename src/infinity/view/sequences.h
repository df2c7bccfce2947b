/* A creature's animations and paper dolls as sequences. outfit.h says what their keys mean. */
#pragma once

#include "outfit.h"

#define LAYER_FOLDER "layer"
#define WHY_LAYERS_ARE_READ_ONLY                                                                   \
    "it shows several files at once; edit the body under default/, or a layer in its layer/"

extern const SequenceKind move_sequence, doll_sequence;

/* FOUND if the outfit has this one of its body's dolls, else ABSENT or UNREADABLE. */
Answer outfit_offers_doll(const Outfit *outfit, unsigned variant, Error *error);
