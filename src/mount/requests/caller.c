#include "mount/requests/caller.h"

#include "creaturefs/base/text.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define FLAGS_FIELD 9
#define EXIT_CODE_FIELD 52
#define IS_EXITING 4 /* the kernel's PF_EXITING */

/* Empty if it cannot be read. Files in /proc claim a size of 0, so file_load will not do. */
static void read_start(const char *path, char *text, size_t room)
{
    text[0] = 0;
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return;
    ssize_t size = read(descriptor, text, room - 1);
    text[MAX(size, 0)] = 0;
    close(descriptor);
}

/* A container may have been left with its host's /proc, where our numbers mean other processes. */
static bool proc_has_our_numbers(void)
{
    char self[16];
    read_start("/proc/self/stat", self, sizeof self);
    return strtol(self, NULL, 10) == getpid();
}

/* Empty if the caller cannot be seen from here. */
static void read_proc(pid_t thread, const char *name, char *text, size_t room)
{
    SCOPED char *path = text_format("/proc/%d/%s", thread, name);
    text[0] = 0;
    if (proc_has_our_numbers())
        read_start(path, text, room);
}

pid_t caller_thread_group(pid_t thread)
{
    if (!thread)
        return UNSEEN_CALLER;
    /* Most callers are their group's first thread. The signal 0 only asks, and is quicker than
     * /proc.
     */
    if (tgkill(thread, thread, 0) == 0)
        return thread;
    char text[512];
    read_proc(thread, "status", text, sizeof text);
    const char *line = strstr(text, "\nTgid:");
    return line ? (pid_t)strtol(line + strlen("\nTgid:"), NULL, 10) : thread;
}

bool caller_shares_process_numbers(pid_t thread)
{
    char text[4096];
    read_proc(thread, "status", text, sizeof text);
    /* This line has the caller's number in our namespace, and in each one that lies within it. */
    char *line = strstr(text, "\nNSpid:");
    if (!line)
        return false;
    return strtol(line + strlen("\nNSpid:"), &line, 10) == thread && *line == '\n';
}

bool caller_was_killed(pid_t thread)
{
    char text[2048];
    read_proc(thread, "stat", text, sizeof text);
    /* The second field is the program's name in brackets, and may hold anything. */
    char *rest = strrchr(text, ')');
    unsigned long fields[EXIT_CODE_FIELD + 1] = {0};
    for (size_t field = 2; rest && field < COUNT_OF(fields); field++)
        fields[field] = strtoul(text_split(&rest, ' '), NULL, 10);
    return fields[FLAGS_FIELD] & IS_EXITING && fields[EXIT_CODE_FIELD] & 0x7F;
}
