/* Running a job through the mount of its source, or without one. */
#include "cli.h"

#include "creaturefs/base/log.h"
#include "creaturefs/base/path.h"
#include "creaturefs/base/text.h"
#include "creaturefs/mount/control.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

static bool is_related(const char *path, const char *other)
{
    return path_is_within(path, other) || path_is_within(other, path);
}

/* Whether the mount is the one that writes this source. */
static bool writes(const MountRow *row, const char *source)
{
    ControlReply reply;
    Error no;
    if (row->read_only || !control_send(row->point, CONTROL_IDENTIFY, &reply, &no))
        return false;
    return strcmp(reply.anchor, source) == 0 ||
           control_call(row->point, JOB_WRITES, &(JobCall){.source = source}, &no);
}

static const char *mount_around(const MountTable *table, const char *path)
{
    for (size_t i = table->count; i--;)
        if (path_is_within(path, table->rows[i].point))
            return table->rows[i].point;
    return NULL;
}

const char *mount_writing(const char *source)
{
    SCOPED MountTable *table = control_mount_table();
    for (size_t i = 0; i < table->count; i++)
        if (is_related(source, table->rows[i].source) && writes(&table->rows[i], source))
            return table->rows[i].point;
    /* The table names only a mount's last source. Other mounts may be stuck, so they are asked only
     * if one of them is known to be there. */
    bool is_locked = store_is_locked(source);
    for (size_t i = 0; is_locked && i < table->count; i++)
        if (!is_related(source, table->rows[i].source) && writes(&table->rows[i], source))
            return table->rows[i].point;
    return NULL;
}

/* A mount point would otherwise pass for a folder of loose files. */
static bool check_no_source_is_a_mount(const MountTable *table, const StoreOptions *options,
                                       Error *error)
{
    for (size_t i = 0; i < options->source_count; i++) {
        Error absent;
        SCOPED char *source = path_resolve(options->sources[i], &absent);
        const char *around = source ? mount_around(table, source) : NULL;
        if (around && strcmp(around, source) == 0)
            return FAIL(error, EINVAL,
                        "%s is a mount point; name it alone and without edits=, or name the game's "
                        "own files",
                        options->sources[i]);
    }
    return true;
}

static bool subject_of_mount(const char *point, Subject *subject, Error *error)
{
    ControlReply reply;
    if (!control_send(point, CONTROL_IDENTIFY, &reply, error))
        return false;
    *subject = (Subject){name_of(reply.anchor), point, .is_mount_point = true};
    return true;
}

bool subject_find(Arguments *arguments, size_t first, Subject *subject, Error *error)
{
    arguments->store.sources = arguments->words + first;
    arguments->store.source_count = arguments->word_count - first;
    SCOPED char *path = store_anchor(&arguments->store, error);
    if (!path)
        return false;
    SCOPED MountTable *table = control_mount_table();
    const char *around = mount_around(table, path);
    if (around)
        return subject_of_mount(around, subject, error);
    *subject = (Subject){.anchor = name_of(path), .point = mount_writing(path)};
    return subject->point || check_no_source_is_a_mount(table, &arguments->store, error);
}

const char *mount_shielding(const Arguments *arguments, const char *source, const char *other_than)
{
    if (arguments->store.edits || arguments->store.repack || !store_may_be_shielded(source))
        return NULL;
    SCOPED MountTable *table = control_mount_table();
    for (const MountRow *row = table->rows; row < table->rows + table->count; row++) {
        Error no;
        if (!row->read_only && (!other_than || strcmp(row->point, other_than) != 0) &&
            control_call(row->point, JOB_SHIELDS, &(JobCall){.source = source}, &no))
            return row->point;
    }
    return NULL;
}

bool subject_follow_edits(const Arguments *arguments, Subject *subject, Error *error)
{
    const char *source = subject->anchor;
    const char *point = subject->point ? NULL : mount_shielding(arguments, source, NULL);
    if (!point)
        return true;
    const char *second = mount_shielding(arguments, source, point);
    if (second)
        return FAIL(error, EINVAL, "%s is mounted with edits= on both %s and %s; name one", source,
                    point, second);
    if (!subject_of_mount(point, subject, error))
        return false;
    log_line(LOG_NOTICE, "%s is mounted with edits=, so this goes into %s; name that to undo it",
             source, subject->anchor);
    return true;
}

void report_print(Blob *report)
{
    text_make_visible(blob_text(report), "\n");
    fputs(blob_text(report), stdout);
}

int progress_terminal(void)
{
    return isatty(STDERR_FILENO) ? STDERR_FILENO : -1;
}

JobCall job_call_for(const Subject *subject, const Strings *words, Blob *report)
{
    return (JobCall){words, subject->is_mount_point ? NULL : subject->anchor, report,
                     progress_terminal()};
}

static bool run_alone(Arguments *arguments, const Job *job, const JobCall *call, Error *error)
{
    const Game *game =
        arguments->game ? arguments->game : game_of_sources(&arguments->store, error);
    if (!game)
        return false;
    SCOPED Tree *tree = tree_open(game, &arguments->store, error);
    return tree && job->run(tree, call, error);
}

bool job_run(Arguments *arguments, const Subject *subject, const Job *job, const Strings *words,
             Error *error)
{
    SCOPED Blob *report = blob_new();
    JobCall call = job_call_for(subject, words, report);
    bool is_done = subject->point ? control_call(subject->point, job->name, &call, error)
                                  : run_alone(arguments, job, &call, error);
    report_print(report);
    return is_done;
}
