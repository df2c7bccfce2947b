#include "shelves.h"
#include "folder.h"

#include "creaturefs/base/clock.h"
#include "creaturefs/base/log.h"
#include "creaturefs/base/path.h"
#include "creaturefs/base/text.h"

#include <stdlib.h>
#include <string.h>

#define LONGEST_TITLE 180

static char *keep_in(const char *folder, const char *title, Bytes bytes, Error *error)
{
    char when[32] = "";
    struct tm local;
    if (localtime_r(&(time_t){time(NULL)}, &local))
        strftime(when, sizeof when, "%Y%m%d-%H%M%S", &local);
    /* The end of a title has the extension, which lets the file be opened. */
    size_t length = strlen(title);
    SCOPED char *flat = text_format("%s", title + length - MIN(length, LONGEST_TITLE));
    for (char *at = flat; *at; at++)
        if (*at == '/' || (unsigned char)*at < ' ')
            *at = '-';
    for (unsigned number = 1;; number++) {
        SCOPED char *path = text_format("%s/%s-%u-%s", folder, when, number, flat);
        if (file_create(path, bytes, true, error))
            return hold(path);
        if (error->code != EEXIST)
            return NULL;
    }
}

char *store_shelve(Store *store, const char *shelf, const char *title, Bytes bytes, Error *error)
{
    SCOPED char *folder = path_join(store->disk->history, shelf);
    if (history_make_folder(store->disk->history, error) && folder_make(folder, error)) {
        char *path = keep_in(folder, title, bytes, error);
        if (path)
            return path;
    }
    const char *temporary = getenv("TMPDIR");
    SCOPED char *refuge =
        path_join(temporary && *temporary == '/' ? temporary : "/var/tmp", "creaturefs-XXXXXX");
    Error second;
    return mkdtemp(refuge) ? keep_in(refuge, title, bytes, &second) : NULL;
}

bool shelve_lost_save(Disk *disk, const char *title, Bytes bytes, const char *cause, Error *error)
{
    SCOPED char *kept = store_shelve(disk->shown, "refused", title, bytes, error);
    if (!kept)
        return false;
    error_set(&disk->trouble, EBUSY, "%s: %s; ours is kept in %s", title, cause, kept);
    log_line(LOG_WARNING, "%s", disk->trouble.text);
    return true;
}
