/* When a draft becomes a save. The caller holds the inode. */
#pragma once

#include "mount/saving/target.h"

typedef enum {
    AT_APPEND,       /* judge finished lines, commit nothing */
    AT_OTHERS_CLOSE, /* or at fsync: commit what proves itself whole */
    AT_SYNC,         /* commit what is valid, and say nothing of the rest */
    AT_OPENERS_CLOSE /* of the only writer, or at release: commit or refuse */
} Moment;

/* Whether the last `fresh` of these first bytes of a file are what proves it whole. */
bool completes_file(Mount *mount, Inode *inode, Bytes written, size_t fresh);
/* Judges the first `size` bytes of a draft, which complete it. Many programs hear of a failed write
 * and not of a failed close. Returns 0, or the errno for the program. */
int judge_written(Mount *mount, Inode *inode, size_t size);

/* Returns 0, or the errno for the program. */
int commit_draft(Mount *mount, Inode *inode, Moment moment);
/* For a file that has no writers left. A scratch file keeps its draft. */
void commit_and_end_draft(Mount *mount, Inode *inode);
/* For a scratch file that was just saved. If it added a frame, this saves the frames that came
 * before their turn and were waiting for it. */
void commit_frames_after(Mount *mount, const Inode *saved);
