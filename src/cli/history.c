/* The commands log, undo, redo and remove, which work with a mount or without. */
#include "cli.h"

#include "creaturefs/base/log.h"
#include "creaturefs/base/path.h"
#include "creaturefs/base/text.h"
#include "creaturefs/mount/control.h"
#include "creaturefs/store/changes.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

static bool find_subject(Arguments *arguments, size_t first, Subject *subject, Error *error)
{
    return subject_find(arguments, first, subject, error) &&
           (access(subject->anchor, F_OK) == 0 || FAIL_ERRNO(error, "%s", subject->anchor));
}

static bool find_subject_to_change(Arguments *arguments, size_t first, Subject *subject,
                                   Error *error)
{
    return (!arguments->store.read_only || FAIL(error, EROFS, "-o ro allows no change")) &&
           find_subject(arguments, first, subject, error);
}

/* log */

static bool run_log(Tree *tree, const JobCall *call, Error *error)
{
    return store_print_changes(tree->store, call->source, call->report, error);
}

const Job log_job = {"log", 0, run_log};

/* A running batch is only whole in the history once the mount has ended it. */
static bool list_changes(const Subject *subject, Blob *report, Error *error)
{
    if (subject->point) {
        JobCall call = job_call_for(subject, NULL, report);
        ControlReply reply;
        if (control_call(subject->point, log_job.name, &call, error))
            return true;
        if (error->code != ENOTTY)
            return false;
        if (!control_send(subject->point, CONTROL_SYNC, &reply, error))
            log_line(LOG_WARNING, "%s", error->text);
    }
    return history_print(subject->anchor, report, error);
}

bool command_log(Arguments *arguments, Error *error)
{
    Subject subject;
    SCOPED Blob *report = blob_new();
    if (!find_subject(arguments, 0, &subject, error) || !list_changes(&subject, report, error))
        return false;
    if (!report->size)
        fprintf(stderr, "creaturefs: %s has no changes\n", subject.anchor);
    report_print(report);
    return true;
}

/* undo and redo. The job's word is one of these, or the number of a change. */

static const char *const journey_words[] = {
    [UNDO_LAST] = "last", [UNDO_NUMBERED] = "", [UNDO_ALL] = "all", [REDO] = "redo"};

static Journey journey_of(const char *word, const char *source, int terminal)
{
    Journey journey = {UNDO_NUMBERED, -1, source, terminal};
    for (size_t i = 0; i < COUNT_OF(journey_words); i++)
        if (strcmp(word, journey_words[i]) == 0)
            journey.kind = (JourneyKind)i;
    if (journey.kind == UNDO_NUMBERED && !text_to_integer(word, &journey.number))
        journey.number = -1;
    return journey;
}

static bool run_travel(Tree *tree, const JobCall *call, Error *error)
{
    return store_travel(tree->store,
                        journey_of(call->words->items[0], call->source, call->terminal),
                        call->report, error);
}

const Job travel_job = {"travel", 1, run_travel};

static bool travel_in_mount(const Subject *subject, const char *word, Blob *report, Error *error)
{
    JobCall call = job_call_for(subject, &(Strings){&word, 1}, report);
    if (control_call(subject->point, travel_job.name, &call, error))
        return true;
    /* A daemon of the first release knows these two by number. */
    JourneyKind kind = journey_of(word, NULL, -1).kind;
    if (error->code != ENOTTY || (kind != UNDO_LAST && kind != UNDO_ALL))
        return false;
    ControlReply reply;
    bool is_undone = control_send(
        subject->point, kind == UNDO_ALL ? CONTROL_UNDO_ALL : CONTROL_UNDO, &reply, error);
    blob_printf(report, "%s", reply.report);
    return is_undone;
}

/* A crash may have kept the very first change from the index, so the content is asked too. */
static const Game *game_to_undo(const Arguments *arguments, const char *anchor, Error *error)
{
    Name name = history_game(anchor, error);
    if (!name)
        return NULL;
    if (!*name)
        return game_of_sources(&arguments->store, error);
    const Game *game = game_named(name);
    if (!game)
        return FAIL_NULL(error, ENOTSUP, "%s: its history is of an unknown game, %s", anchor, name);
    return game;
}

static bool travel_alone(const Arguments *arguments, const Subject *subject, const char *word,
                         Blob *report, Error *error)
{
    const Game *game = game_to_undo(arguments, subject->anchor, error);
    if (!game)
        return false;
    SCOPED Store *store = store_open_history(&game->rules, &arguments->store, error);
    return store && store_travel(store, journey_of(word, NULL, progress_terminal()), report, error);
}

/* The mount of one archive, in a folder whose changes can all have been made through it. */
static const char *mount_of_archive_in(const char *folder)
{
    Error unread;
    Name game = history_game(folder, &unread);
    SCOPED MountTable *table = control_mount_table();
    for (size_t i = 0; game && !*game && i < table->count; i++) {
        const char *source = table->rows[i].source;
        SCOPED char *parent = path_parent(source), *above = path_parent(parent);
        if (strcmp(above, folder) == 0 && file_guess(source).is_file)
            return mount_writing(source);
    }
    return NULL;
}

static bool travel(Arguments *arguments, size_t first, const char *word, Error *error)
{
    Subject subject;
    if (!find_subject_to_change(arguments, first, &subject, error))
        return false;
    if (!subject.point && arguments->all) {
        subject.point = mount_of_archive_in(subject.anchor);
        subject.is_mount_point = subject.point != NULL;
    }
    SCOPED Blob *report = blob_new();
    bool is_done = subject.point ? travel_in_mount(&subject, word, report, error)
                                 : travel_alone(arguments, &subject, word, report, error);
    report_print(report);
    return is_done;
}

/* A mistyped number must not pass for a source, and so have the last change undone. */
static bool check_words_are_sources(const Arguments *arguments, size_t first, Error *error)
{
    for (size_t i = first; i + 1 < arguments->word_count; i++)
        if (access(arguments->words[i], F_OK) != 0)
            return FAIL_ERRNO(error, "%s", arguments->words[i]);
    return true;
}

bool command_undo(Arguments *arguments, Error *error)
{
    const char *word = arguments->words[0];
    bool is_numbered = arguments->word_count > 1 && *word && !word[strspn(word, "0123456789")];
    if (is_numbered && arguments->all)
        return FAIL(error, EINVAL, "give the number of one change or --all, not both");
    if (arguments->all)
        return travel(arguments, 0, journey_words[UNDO_ALL], error);
    return check_words_are_sources(arguments, is_numbered, error) &&
           travel(arguments, is_numbered, is_numbered ? word : journey_words[UNDO_LAST], error);
}

bool command_redo(Arguments *arguments, Error *error)
{
    return check_words_are_sources(arguments, 0, error) &&
           travel(arguments, 0, journey_words[REDO], error);
}

/* remove */

static bool uses(const Creature *creature, Name name)
{
    for (size_t i = 0; i < creature->file_count; i++)
        if (creature->files[i].name == name)
            return true;
    return false;
}

static Blob *users_of_resource(Tree *tree, Name name, Error *error)
{
    enum { MOST_NAMED = 5 };
    const Catalogue *catalogue = tree_catalogue(tree, error);
    if (!catalogue)
        return NULL;
    Blob *users = blob_new();
    size_t count = 0;
    for (size_t i = 0; i < catalogue->count; i++)
        if (uses(catalogue->creatures[i], name) && ++count <= MOST_NAMED)
            blob_printf(users, "%s%s", count > 1 ? ", " : "", catalogue->creatures[i]->folder);
    if (count > MOST_NAMED)
        blob_printf(users, " and %zu more", count - MOST_NAMED);
    return users;
}

static bool run_remove(Tree *tree, const JobCall *call, Error *error)
{
    Name name = name_of_resource(bytes_of_text(call->words->items[0]));
    SCOPED Blob *users = users_of_resource(tree, name, error);
    if (!users || !store_remove(tree->store, name, call->source, call->report, error))
        return false;
    if (users->size)
        log_line(LOG_WARNING, "%s was used by %s; creaturefs undo brings it back", name,
                 blob_text(users));
    return true;
}

const Job remove_job = {"remove", 1, run_remove};

bool command_remove(Arguments *arguments, Error *error)
{
    Subject subject;
    return check_words_are_sources(arguments, 1, error) &&
           find_subject_to_change(arguments, 1, &subject, error) &&
           subject_follow_edits(arguments, &subject, error) &&
           job_run(arguments, &subject, &remove_job, &(Strings){arguments->words, 1}, error);
}
