/* Recovering the names of an install's models and animations from their hashes. */
#pragma once

#include "install.h"
#include "user_names.h"

/* The Names that the user gave, and all that follow from them. Without a list, every file is
 * sniffed. NULL only if something cannot be read just now. */
Strings *recover_names(const RiftInstall *install, const UserNames *user_names, Error *error);
