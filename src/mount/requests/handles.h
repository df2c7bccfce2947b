/* Open files. */
#pragma once

#include "mount/inodes/inode.h"

/* An object: one open file. It holds its inode. */
typedef struct {
    Inode *inode;
    bool writes;
    pid_t opener;     /* its thread group */
    uint64_t written; /* every byte before this offset came through it */
} Handle;

/* Borrowed until handle_close. NULL, with an errno in `code`, if the file cannot be opened. */
Handle *handle_open(fuse_req_t request, Inode *inode, struct fuse_file_info *file, int *code);
void handle_close(Mount *mount, Handle *handle);

void on_open(fuse_req_t request, fuse_ino_t id, struct fuse_file_info *file);
void on_read(fuse_req_t request, fuse_ino_t id, size_t size, off_t offset,
             struct fuse_file_info *file);
void on_write(fuse_req_t request, fuse_ino_t id, const char *data, size_t size, off_t offset,
              struct fuse_file_info *file);
void on_flush(fuse_req_t request, fuse_ino_t id, struct fuse_file_info *file);
void on_fsync(fuse_req_t request, fuse_ino_t id, int data_only, struct fuse_file_info *file);
void on_release(fuse_req_t request, fuse_ino_t id, struct fuse_file_info *file);

/* Answers the opens whose pictures other threads have drawn. */
void opens_resume(Mount *mount);
/* Fails those that still wait, once the mount has gone. */
void opens_abandon(Mount *mount);
