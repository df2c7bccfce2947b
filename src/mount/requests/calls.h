/* The daemon's side of control_call: a request and its answer, each in as many pieces as it takes.
 */
#pragma once

#include "creaturefs/mount/control.h"
#include "mount/inodes/mount_state.h"

/* Takes a piece from the caller, and fills it with the next one for the caller. */
bool call_exchange(Mount *mount, ControlPiece *piece);
void calls_end(Mount *mount);
