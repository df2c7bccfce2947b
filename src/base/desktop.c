#include "creaturefs/base/desktop.h"

#include "creaturefs/base/file.h"
#include "creaturefs/base/path.h"
#include "creaturefs/base/text.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* So that a long-lived daemon leaves no row of zombies. */
static void collect_ended_programs(void)
{
    while (waitpid(-1, NULL, WNOHANG) > 0)
        continue;
}

/* The program gets neither our terminal and pipes, nor the signals that we block or ignore. */
bool desktop_start(const char *const *words, Error *error)
{
    collect_ended_programs();
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    for (int descriptor = 0; descriptor <= STDERR_FILENO; descriptor++)
        posix_spawn_file_actions_addopen(&files, descriptor, "/dev/null", O_RDWR, 0);
    sigset_t none, all;
    sigemptyset(&none);
    sigfillset(&all);
    posix_spawnattr_t settings;
    posix_spawnattr_init(&settings);
    posix_spawnattr_setsigmask(&settings, &none);
    posix_spawnattr_setsigdefault(&settings, &all);
    posix_spawnattr_setflags(&settings,
                             POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    int code = posix_spawnp(NULL, words[0], &files, &settings, (char *const *)words, environ);
    posix_spawnattr_destroy(&settings);
    posix_spawn_file_actions_destroy(&files);
    return !code || FAIL(error, code, "cannot start %s: %s", words[0], strerror(code));
}

static bool has_session_bus(void)
{
    const char *address = getenv("DBUS_SESSION_BUS_ADDRESS"), *folder = getenv("XDG_RUNTIME_DIR");
    if (address && *address)
        return true;
    SCOPED char *socket = path_join(folder ? folder : "", "bus");
    return *socket == '/' && access(socket, F_OK) == 0;
}

/* notify-send expands backslashes in its second text, and the desktop reads that as markup. */
static char *escape_markup(const char *text)
{
    static const char *const escapes[] = {
        ['&'] = "&amp;", ['<'] = "&lt;", ['>'] = "&gt;", ['\\'] = "\\\\"};
    SCOPED Blob *escaped = blob_new();
    for (const uint8_t *at = (const uint8_t *)text; *at; at++) {
        if (*at < COUNT_OF(escapes) && escapes[*at])
            blob_printf(escaped, "%s", escapes[*at]);
        else
            blob_u8(escaped, *at);
    }
    return text_copy(bytes_of(escaped));
}

void desktop_notify(const char *title, const char *text)
{
    if (!has_session_bus())
        return;
    SCOPED char *summary = text_format("%s", title), *body = escape_markup(text);
    text_make_utf8(summary);
    text_make_utf8(body);
    text_make_visible(summary, "");
    text_make_visible(body, "\n");
    Error missing;
    desktop_start((const char *[]){"notify-send", "--app-name=creaturefs", "--icon=creaturefs",
                                   "--", summary, body, NULL},
                  &missing);
}
