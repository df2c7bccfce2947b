#include "mount/saving/refusal.h"

#include "creaturefs/base/desktop.h"
#include "creaturefs/base/log.h"
#include "creaturefs/base/text.h"
#include "creaturefs/tree/burst.h"
#include "mount/inodes/announcer.h"
#include "mount/inodes/content.h"
#include "mount/inodes/kernel_cache.h"
#include "mount/inodes/removal.h"

#include <limits.h>
#include <string.h>
#include <unistd.h>

#define NOTE_SUFFIX ".error.txt"

Inode *note_of(const Mount *mount, const Inode *folder, const char *name)
{
    SCOPED char *note_name = text_format("%s" NOTE_SUFFIX, name);
    Inode *note = inode_child(mount, folder, note_name);
    return note && note->state == FILE_NOTE ? note : NULL;
}

void note_remove(Mount *mount, Inode *folder, const char *name)
{
    Inode *note = note_of(mount, folder, name);
    if (note)
        inode_remove(mount, note);
}

void note_put(Mount *mount, Inode *folder, const char *name, const char *text)
{
    SCOPED char *note_name = text_format("%s" NOTE_SUFFIX, name);
    note_remove(mount, folder, name);
    if (folder->standing != ATTACHED || strlen(note_name) > NAME_MAX ||
        inode_child(mount, folder, note_name))
        return;
    Inode *note = inode_new_own(mount, folder, note_name, FILE_NOTE, 0644);
    note->modified = clock_wall();
    draft_begin_with(mount, note, bytes_of_text(text));
    kernel_drop_listing(mount, folder);
    announce(mount, note);
}

void alert_user(Mount *mount, const char *title, const char *text)
{
    int64_t now = clock_steady();
    if (now >= mount->quiet_until)
        desktop_notify(title, text);
    mount->quiet_until = MAX(mount->quiet_until, now + BURST_PAUSE);
}

int code_for_program(const Error *cause)
{
    static const int telling[] = {ENOSPC, EDQUOT, EFBIG, EACCES,      EPERM,
                                  EROFS,  EBUSY,  EIO,   ENAMETOOLONG};
    for (size_t i = 0; i < COUNT_OF(telling); i++)
        if (cause->code == telling[i])
            return cause->code;
    return is_unreadable(cause) ? EIO : EINVAL;
}

int refuse(Mount *mount, Inode *folder, const char *name, Bytes content, const Error *cause,
           char **kept)
{
    Error trouble;
    SCOPED char *path = inode_path(folder, name);
    char *place = store_shelve(mount->tree->store, "refused", path, content, &trouble);
    if (place) {
        if (*kept)
            unlink(*kept);
        drop(*kept);
        *kept = place;
    }
    SCOPED char *where = place ? text_format("is kept in %s", place)
                               : text_format("could not be kept: %s", trouble.text);
    log_line(LOG_REFUSED, "%s; what was written %s", cause->text, where);
    SCOPED char *text =
        text_format("%s\n\nThis save was refused, and the game is as it was.\nWhat was written %s\n"
                    "This note goes away with the next good save.\n",
                    cause->text, where);
    note_put(mount, folder, name, text);
    SCOPED char *title = text_format("%s was not saved", name);
    SCOPED char *summary = text_format("%s\nWhat was written %s", cause->text, where);
    alert_user(mount, title, summary);
    return code_for_program(cause);
}
