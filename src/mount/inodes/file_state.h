/* Where a file of the mount stands, and what moves it on. docs/mount-states.md draws this. */
#pragma once

#include <stdbool.h>

typedef enum {
    /* A real file has a name of the tree. Folders and links are always served. */
    FILE_SERVED, /* shows the tree's content */
    FILE_SAVING, /* was just saved, and the other inodes are being refreshed */
    FILE_TYPED,  /* shows the text or document that was saved, until its resource changes in another
                    way */
    FILE_BATCHED,  /* shows the picture that was saved, until the batch ends */
    FILE_AWAITED,  /* like batched, but it is a new frame, which the tree does not list yet */
    FILE_OUTDATED, /* the tree has newer content, which it will show as soon as it can */
    /* The others exist only in the mount, and are drafts for all their life. */
    FILE_SCRATCH, /* made by a user; never validated or packed */
    FILE_BACKUP,  /* a scratch file that was real, and was not written since it was renamed */
    FILE_NOTE,    /* our <name>.error.txt */
} FileState;

typedef enum {
    EVENT_SAVE_ACCEPTED,
    EVENT_BYTES_SAVED,
    EVENT_TEXT_SAVED,
    EVENT_PICTURE_SAVED,
    EVENT_FRAME_ADDED,
    EVENT_BATCH_ENDED,
    EVENT_TREE_CHANGED,
    EVENT_RELOADED,
    EVENT_RENAMED_CLEAN,
    EVENT_RENAMED_WITH_DRAFT,
    EVENT_WRITTEN,
} FileEvent;

/* An event that means nothing in a state leaves it as it is. */
FileState file_state_after(FileState state, FileEvent event);

bool file_state_is_real(FileState state);
bool file_state_is_scratch(FileState state);
bool file_state_is_in_batch(FileState state);
/* Whether a real file in this state may show something other than the tree's content. */
bool file_state_has_own_content(FileState state);
