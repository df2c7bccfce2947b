/* What the commands share. */
#pragma once

#include "creaturefs/mount/job.h"

enum { EXIT_DONE = 0, EXIT_FAILED = 1, EXIT_USAGE = 2 };

/* games.c */
typedef struct {
    const Game *game;
    bool (*write_demo)(const char *folder, Error *error);
} KnownGame;

extern const KnownGame known_games[]; /* ends with a NULL game */

/* detect.c */
const Game *game_named(const char *name);
const Game *game_of_sources(const StoreOptions *options, Error *error);

/* arguments.c. An object. */
typedef struct {
    const char **words; /* all that is no option */
    size_t word_count;
    const char **globs; /* --only */
    size_t glob_count;
    Setting *settings;
    StoreOptions store; /* the command sets its sources */
    Blob *fuse_options;
    const char *name; /* --name */
    const Game *game; /* set by a command whose sources cannot tell it */
    bool dry_run, foreground, quiet, all, strict, help, version;
} Arguments;

Arguments *arguments_parse(char **words, Error *error);
/* For store_setting. Both texts are borrowed. */
void arguments_add_setting(Arguments *arguments, const char *name, const char *value);
/* Makes the first `count` words the sources, and opens them. */
Tree *arguments_open_tree(Arguments *arguments, size_t count, Error *error);
/* Resolves a mount point or export folder, and refuses one inside or above a source. */
char *arguments_destination(const Arguments *arguments, const char *what, Error *error);

/* known_jobs.c */
extern const Job *const known_jobs[]; /* ends with NULL */
extern const Job log_job, travel_job, remove_job;

/* jobs.c */

/* What a command's MOUNTPOINT|SOURCE... stands for. */
typedef struct {
    const char *anchor; /* see store_anchor */
    const char *point;  /* of the mount that was named or that writes the source; else NULL */
    bool is_mount_point;
} Subject;

/* Makes the words from `first` on the sources, which need not exist. */
bool subject_find(Arguments *arguments, size_t first, Subject *subject, Error *error);
/* For a command that makes a change. Whoever mounted a source with edits= wants it left alone, so
 * the subject becomes that mount. */
bool subject_follow_edits(const Arguments *arguments, Subject *subject, Error *error);
/* The point of the mount that writes a resolved SOURCE, or NULL. */
const char *mount_writing(const char *source);
/* The point of a mount that shows it with edits=. NULL if there is none, or if the arguments
 * themselves say where changes go. */
const char *mount_shielding(const Arguments *arguments, const char *source, const char *other_than);
/* Runs one of known_jobs in the subject's mount, or else on the sources, and prints its report. */
bool job_run(Arguments *arguments, const Subject *subject, const Job *job, const Strings *words,
             Error *error);
JobCall job_call_for(const Subject *subject, const Strings *words, Blob *report);
int progress_terminal(void); /* -1 in a pipe */
void report_print(Blob *report);

/* import.c */
extern const Job import_job, clone_job;

/* new_source.c. An object. Dropping it takes a source away again that has got nothing. */
typedef struct NewSource NewSource;

/* Makes the last SOURCE if it does not exist, for the game that the `folder` to import is of. */
NewSource *new_source_if_needed(Arguments *arguments, const char *folder, Error *error);

/* workers.c: does items 0 to count - 1 on every core, with a progress line on a terminal. Workers
 * are processes, so each has all state to itself; what they log reaches our log. */
typedef struct {
    const char *doing;
    size_t count;
    /* What it adds to `tally` is summed over all items. A failure stops the work. */
    bool (*task)(void *context, size_t item, size_t *tally, Error *error);
    void *context;
} Work;

bool workers_run(const Work *job, size_t *tally, Error *error);
size_t workers_count(void);

/* mounting.c: takes away a dead mount, and fails for a live one. */
bool clear_mount_point(const char *point, Error *error);
/* Mounts the first `count` words on a resolved point. `when_mounted` is as in MountOptions. */
bool mount_sources(Arguments *arguments, size_t count, const char *point,
                   void (*when_mounted)(void *context), void *context, Error *error);

/* wsl.c: Linux under Windows. Elsewhere these do nothing, and return false. */
void wsl_add_options(Arguments *arguments);
bool wsl_show_folder(const char *folder);

/* The commands. */
bool command_mount(Arguments *arguments, Error *error);
bool command_open(Arguments *arguments, Error *error);
bool command_unmount(Arguments *arguments, Error *error);
bool command_sync(Arguments *arguments, Error *error);
bool command_export(Arguments *arguments, Error *error);
bool command_import(Arguments *arguments, Error *error);
bool command_clone(Arguments *arguments, Error *error);
bool command_check(Arguments *arguments, Error *error);
bool command_log(Arguments *arguments, Error *error);
bool command_undo(Arguments *arguments, Error *error);
bool command_redo(Arguments *arguments, Error *error);
bool command_remove(Arguments *arguments, Error *error);
bool command_demo(Arguments *arguments, Error *error);
