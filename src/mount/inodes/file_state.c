#include "mount/inodes/file_state.h"

/* Sets of states. */
#define ONLY(state) (1U << (state))
#define IN_BATCH (ONLY(FILE_BATCHED) | ONLY(FILE_AWAITED))
#define OWN_CONTENT (ONLY(FILE_SAVING) | ONLY(FILE_TYPED) | IN_BATCH | ONLY(FILE_OUTDATED))
#define REAL (ONLY(FILE_SERVED) | OWN_CONTENT)
#define SCRATCH (ONLY(FILE_SCRATCH) | ONLY(FILE_BACKUP))

static const struct {
    unsigned from;
    FileState to;
} transitions[] = {
    [EVENT_SAVE_ACCEPTED] = {REAL | SCRATCH, FILE_SAVING},
    [EVENT_BYTES_SAVED] = {ONLY(FILE_SAVING), FILE_SERVED},
    [EVENT_TEXT_SAVED] = {ONLY(FILE_SAVING), FILE_TYPED},
    [EVENT_PICTURE_SAVED] = {ONLY(FILE_SAVING), FILE_BATCHED},
    [EVENT_FRAME_ADDED] = {ONLY(FILE_SAVING), FILE_AWAITED},
    [EVENT_BATCH_ENDED] = {IN_BATCH, FILE_OUTDATED},
    [EVENT_TREE_CHANGED] = {ONLY(FILE_SERVED) | ONLY(FILE_TYPED), FILE_OUTDATED},
    [EVENT_RELOADED] = {ONLY(FILE_OUTDATED), FILE_SERVED},
    [EVENT_RENAMED_CLEAN] = {REAL, FILE_BACKUP},
    [EVENT_RENAMED_WITH_DRAFT] = {REAL | ONLY(FILE_NOTE), FILE_SCRATCH},
    [EVENT_WRITTEN] = {ONLY(FILE_BACKUP) | ONLY(FILE_NOTE), FILE_SCRATCH},
};

FileState file_state_after(FileState state, FileEvent event)
{
    return transitions[event].from & ONLY(state) ? transitions[event].to : state;
}

bool file_state_is_real(FileState state)
{
    return ONLY(state) & REAL;
}

bool file_state_is_scratch(FileState state)
{
    return ONLY(state) & SCRATCH;
}

bool file_state_is_in_batch(FileState state)
{
    return ONLY(state) & IN_BATCH;
}

bool file_state_has_own_content(FileState state)
{
    return ONLY(state) & OWN_CONTENT;
}
