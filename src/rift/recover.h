/* Recovering the names of an install's models and animations from their hashes. */
#pragma once

#include "hints.h"
#include "install.h"

/* The Names from the hints and all that follow from them. Without a list, every file is sniffed. */
Strings *recover_names(const Install *install, const Hints *hints);
