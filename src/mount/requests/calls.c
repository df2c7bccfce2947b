#include "mount/requests/calls.h"

#include "creaturefs/base/limits.h"
#include "creaturefs/base/log.h"
#include "creaturefs/base/path.h"
#include "mount/saving/refresh.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

/* A caller that was killed leaves its call behind, so only the newest are kept. */
#define MOST_CALLS 64
#define LONGEST_REQUEST (4 * MEBIBYTE)

/* An object. */
typedef struct Call {
    uint32_t ticket;
    Blob *request, *answer;
    size_t sent;
} Call;

static int open_terminal(const char *path)
{
    Error no_progress;
    SCOPED char *resolved = path_resolve(path, &no_progress);
    if (!resolved || !path_is_within(resolved, "/dev"))
        return -1;
    int terminal = open(resolved, O_WRONLY | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
    if (terminal < 0 || isatty(terminal))
        return terminal;
    close(terminal);
    return -1;
}

static const Job *job_named(const Mount *mount, const char *name)
{
    for (const Job *const *job = mount->jobs; job && *job; job++)
        if (strcmp((*job)->name, name) == 0)
            return *job;
    return NULL;
}

static bool run_job(Mount *mount, const Strings *fields, Blob *report, Error *error)
{
    if (fields->count < REQUEST_WORDS)
        return FAIL(error, EINVAL, "the request to the mount is incomplete");
    const char *name = fields->items[REQUEST_JOB], *source = fields->items[REQUEST_SOURCE];
    if (strcmp(name, JOB_WRITES) == 0)
        return store_writes(mount->tree->store, source) ||
               FAIL(error, EXDEV, "%s is not a source of this mount", source);
    if (strcmp(name, JOB_SHIELDS) == 0)
        return store_shields(mount->tree->store, source) ||
               FAIL(error, EXDEV, "this mount keeps no edits folder for %s", source);
    Strings words = {fields->items + REQUEST_WORDS, fields->count - REQUEST_WORDS};
    const Job *job = job_named(mount, name);
    if (!job || words.count < job->fewest_words)
        return FAIL(error, ENOTSUP, "this mount cannot %s; unmount, and mount again", name);
    refresh_from_disk(mount);
    /* The job may be the very undo that the user needs now. */
    if (!finish_burst(mount, error))
        log_line(LOG_WARNING, "%s", error->text);
    JobCall call = {&words, *source ? source : NULL, report,
                    open_terminal(fields->items[REQUEST_TERMINAL])};
    bool is_done = job->run(mount->tree, &call, error);
    if (call.terminal >= 0)
        close(call.terminal);
    refresh_inodes(mount);
    return is_done;
}

static Blob *answer_to(Mount *mount, Blob *request)
{
    SCOPED Strings *fields = control_fields(request);
    SCOPED Blob *report = blob_new(), *logged = blob_new();
    Error error;
    log_copy_into(logged);
    bool is_done = run_job(mount, fields, report, &error);
    log_copy_into(NULL);
    Blob *answer = blob_new();
    blob_printf(answer, "%d%c", is_done ? 0 : error.code, 0);
    control_add_field(answer, is_done ? "" : error.text);
    control_add_field(answer, blob_text(logged));
    control_add_field(answer, blob_text(report));
    return answer;
}

static void forget_call(Mount *mount, uint32_t ticket)
{
    drop(map_get(mount->calls, ticket));
    map_put(mount->calls, ticket, NULL);
}

void calls_end(Mount *mount)
{
    for (const Call *call; (call = map_next(mount->calls, &(size_t){0}));)
        forget_call(mount, call->ticket);
}

static Call *begin_call(Mount *mount)
{
    Call *call = NEW(Call);
    call->ticket = ++mount->last_ticket;
    call->request = object_adopt(call, blob_new());
    forget_call(mount, call->ticket - MOST_CALLS);
    map_put(mount->calls, call->ticket, call);
    return call;
}

bool call_exchange(Mount *mount, ControlPiece *piece)
{
    if (piece->size > sizeof piece->data)
        return false;
    Call *call = piece->ticket ? map_get(mount->calls, piece->ticket) : begin_call(mount);
    if (!call || call->request->size > LONGEST_REQUEST)
        return false;
    blob_append(call->request, piece->data, piece->size);
    piece->ticket = call->ticket;
    piece->size = 0;
    if (piece->has_more)
        return true;
    if (!call->answer)
        call->answer = object_adopt(call, answer_to(mount, call->request));
    control_fill_piece(piece, call->answer, &call->sent);
    if (!piece->has_more)
        forget_call(mount, call->ticket);
    return true;
}
