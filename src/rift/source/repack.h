/* Writing changes into an install.
 *
 * The game's archives are never touched. New content gets a new id, in one archive of our own, and
 * the manifest's rows are pointed at it. So files that shared the old content keep it, and an undo
 * only has to point the rows back. */
#pragma once

#include "creaturefs/store/source.h"
#include "install.h"

bool install_stage(const RiftInstall *install, Replacement *replacements, size_t count,
                   Transaction *transaction, Error *error);
