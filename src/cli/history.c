/* The commands log and undo, which work with a mount or without. */
#include "cli.h"

#include "creaturefs/base/path.h"
#include "creaturefs/mount/control.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

static bool find_subject(Arguments *arguments, Subject *subject, Error *error)
{
    return subject_find(arguments, 0, subject, error) &&
           (access(subject->anchor, F_OK) == 0 || FAIL_ERRNO(error, "%s", subject->anchor));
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
