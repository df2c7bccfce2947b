#include "creaturefs/base/progress.h"

#include "creaturefs/base/clock.h"
#include "creaturefs/base/file.h"

#define INTERVAL (100 * MILLISECOND)
#define CLEAR_LINE "\r\x1B[K"

struct Progress {
    int terminal;
    int64_t next;
    bool is_shown;
};

static void destroy(void *progress)
{
    progress_clear(progress);
}

Progress *progress_new(int terminal)
{
    Progress *progress = NEW(Progress);
    progress->terminal = terminal;
    object_on_destroy(progress, destroy);
    return progress;
}

void progress_show(Progress *progress, const char *doing, size_t done, size_t total)
{
    if (progress->terminal < 0 || clock_steady() < progress->next)
        return;
    SCOPED Blob *line = blob_new();
    blob_printf(line, CLEAR_LINE "%s", doing);
    if (total)
        blob_printf(line, ": %zu of %zu (%zu%%)", done, total, 100 * done / total);
    /* A message that comes meanwhile then writes over the line, and not behind it. */
    blob_printf(line, "\r");
    progress->is_shown = write_all(progress->terminal, bytes_of(line));
    progress->next = clock_steady() + INTERVAL;
}

void progress_clear(Progress *progress)
{
    if (progress->is_shown)
        write_all(progress->terminal, bytes_of_text(CLEAR_LINE));
    progress->is_shown = false;
}
