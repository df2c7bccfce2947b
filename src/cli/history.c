/* The commands log and undo, which work with a mount or without. */
#include "cli.h"

#include "creaturefs/base/path.h"
#include "creaturefs/mount/control.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    const char *anchor;
    const char *point; /* of the mount that writes this history, or NULL */
} Subject;

static bool share_a_history(const char *anchor, const char *other)
{
    SCOPED char *parent = path_parent(anchor), *other_parent = path_parent(other);
    return strcmp(anchor, other) == 0 ||
           (file_guess(anchor).is_file && strcmp(parent, other) == 0) ||
           (strcmp(other_parent, anchor) == 0 && file_guess(other).is_file);
}

static void find_mount(Subject *subject)
{
    SCOPED MountTable *table = control_mount_table();
    const char *path = subject->anchor;
    for (size_t i = 0; i < table->count; i++) {
        const MountRow *row = &table->rows[i];
        bool is_named = path_is_within(path, row->point);
        ControlReply reply;
        Error dead;
        if ((!is_named && (row->read_only || !share_a_history(path, row->source))) ||
            !control_send(row->point, CONTROL_IDENTIFY, &reply, &dead))
            continue;
        *subject = (Subject){is_named ? name_of(reply.anchor) : path, row->point};
        if (is_named)
            return;
    }
}

static bool find_subject(Arguments *arguments, Subject *subject, Error *error)
{
    arguments->store.sources = arguments->words;
    arguments->store.source_count = arguments->word_count;
    SCOPED char *path = store_anchor(&arguments->store, error);
    if (!path)
        return false;
    *subject = (Subject){name_of(path), NULL};
    find_mount(subject);
    return access(subject->anchor, F_OK) == 0 || FAIL_ERRNO(error, "%s", subject->anchor);
}

bool command_log(Arguments *arguments, Error *error)
{
    Subject subject;
    if (!find_subject(arguments, &subject, error))
        return false;
    /* A running batch is only whole in the history once it has ended. */
    ControlReply reply;
    Error trouble;
    if (subject.point && !control_send(subject.point, CONTROL_SYNC, &reply, &trouble))
        fprintf(stderr, "creaturefs: %s\n", trouble.text);
    SCOPED Blob *report = blob_new();
    if (!history_print(subject.anchor, report, error))
        return false;
    if (!report->size)
        fprintf(stderr, "creaturefs: %s has no changes\n", subject.anchor);
    fputs(blob_text(report), stdout);
    return true;
}

/* A crash may have kept the very first change from the index, so the content is asked too. */
static const Game *game_to_undo(const Arguments *arguments, const char *anchor, Error *error)
{
    Name name = history_game(anchor, error);
    if (!name || !*name)
        return name ? game_of_sources(&arguments->store, error) : NULL;
    const Game *game = game_named(name);
    return game ? game
                : FAIL_NULL(error, ENOTSUP, "%s: its history is of an unknown game, %s", anchor,
                            name);
}

bool command_undo(Arguments *arguments, Error *error)
{
    Subject subject;
    if (!find_subject(arguments, &subject, error))
        return false;
    if (subject.point) {
        ControlReply reply;
        bool undone = control_send(subject.point, arguments->all ? CONTROL_UNDO_ALL : CONTROL_UNDO,
                                   &reply, error);
        fputs(reply.report, stdout);
        return undone;
    }
    const Game *game = game_to_undo(arguments, subject.anchor, error);
    SCOPED Store *store = game ? store_open_history(&game->rules, subject.anchor, error) : NULL;
    SCOPED Blob *report = blob_new();
    bool undone = store && store_undo(store, arguments->all, report, error);
    fputs(blob_text(report), stdout);
    return undone;
}
