#include "cli.h"

#include "creaturefs/base/log.h"
#include "creaturefs/base/progress.h"
#include "creaturefs/base/text.h"

#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define PROGRESS_MILLISECONDS 100

typedef struct {
    _Atomic size_t next, done, tally;
    atomic_bool failed;
    Error error; /* of the first worker that failed */
} Board;

/* What a worker logs. A pipe keeps writes of this size whole. */
typedef struct {
    LogLevel level;
    char text[sizeof(Error)];
} WorkerMessage;

static int messages = -1;

size_t workers_count(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (size_t)CPU_COUNT(&cores) : 1;
}

static void send_message(LogLevel level, const char *text)
{
    WorkerMessage message = {.level = level};
    snprintf(message.text, sizeof message.text, "%s", text);
    write_all(messages, (Bytes){(const uint8_t *)&message, sizeof message});
}

static _Noreturn void work(Board *board, const Work *job)
{
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    log_set_echo(send_message);
    for (size_t item; !board->failed && (item = board->next++) < job->count; board->done++) {
        Error error;
        size_t tally = 0;
        if (!job->task(job->context, item, &tally, &error) &&
            !atomic_exchange(&board->failed, true))
            board->error = error;
        board->tally += tally;
    }
    _exit(0);
}

/* Returns when every worker has closed its end. */
static void relay(int from_workers, const Board *board, const Work *job)
{
    SCOPED Progress *progress = progress_new(isatty(STDERR_FILENO) ? STDERR_FILENO : -1);
    for (;;) {
        progress_show(progress, job->doing, board->done, job->count);
        if (poll(&(struct pollfd){.fd = from_workers, .events = POLLIN}, 1,
                 PROGRESS_MILLISECONDS) <= 0)
            continue;
        WorkerMessage message;
        ssize_t size = read(from_workers, &message, sizeof message);
        progress_clear(progress);
        if (size != sizeof message)
            return;
        log_once(message.level, "%s", message.text);
    }
}

static bool run_on_board(Board *board, const Work *job, Error *error)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return FAIL_ERRNO(error, "cannot start workers");
    messages = ends[1];
    fflush(NULL);
    size_t started = 0;
    for (pid_t child; started < MIN(workers_count(), job->count) && (child = fork()) >= 0;
         started++)
        if (!child)
            work(board, job);
    bool ran = started || !job->count || FAIL_ERRNO(error, "cannot start workers");
    close(ends[1]);
    relay(ends[0], board, job);
    close(ends[0]);
    for (int status; started-- && wait(&status) > 0;)
        if (status)
            ran = FAIL(error, EIO, "a worker ended unexpectedly (%s)",
                       WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "it gave an error");
    if (board->failed)
        *error = board->error;
    return ran && !board->failed;
}

bool workers_run(const Work *job, size_t *tally, Error *error)
{
    Board *board =
        mmap(NULL, sizeof *board, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (board == MAP_FAILED)
        return FAIL_ERRNO(error, "cannot start workers");
    bool ran = run_on_board(board, job, error);
    *tally = board->tally;
    munmap(board, sizeof *board);
    return ran;
}
