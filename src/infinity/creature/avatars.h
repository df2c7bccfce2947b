/* GemRB's avatars.2da: the slots of a game that runs in that engine. */
#pragma once

#include "slot.h"

#include "infinity/format/table.h"

/* From the lowest number, each once. A slot's scheme is NULL where only its files can tell. */
IeSlots *avatars_slots(const Table *table);
