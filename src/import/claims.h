/* Notices when two files of an import change the same thing in different ways. */
#pragma once

#include "import/unit/unit.h"

/* An object. */
typedef struct Claims Claims;

Claims *claims_new(void);
/* For Change.watcher. Borrowed. */
const Watcher *claims_watcher(const Claims *claims);
/* Gives all that was written since the last call to these units, or for NULL to nobody. What
 * another unit has claimed with another value is a fault. A whole resource counts only with
 * `is_whole`. */
void claims_settle(Claims *claims, const Units *units, bool is_whole, Report *report);
/* From now on a resource may be rewritten by a file that builds on the earlier ones. */
void claims_release_resources(Claims *claims);
