/* An individual's pictures: those of its outfit, in its own colours. */
#pragma once

#include "creaturefs/tree/tree.h"

/* In a key, `subject` is the CRE. The first has an action's folder as its `weapon`. */
extern const SequenceKind individual_action, individual_portrait;
