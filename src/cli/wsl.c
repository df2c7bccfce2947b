/* What `open` does for Windows' Explorer, when it runs in the Windows Subsystem for Linux. */
#include "cli.h"

#include "creaturefs/base/desktop.h"
#include "creaturefs/base/log.h"
#include "creaturefs/base/text.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define FUSE_SETTINGS "/etc/fuse.conf"
#define NEEDED_LINE "user_allow_other"

/* NULL outside WSL. */
static const char *distribution(void)
{
    const char *name = getenv("WSL_DISTRO_NAME");
    return name && *name ? name : NULL;
}

static bool may_let_others_in(void)
{
    if (geteuid() == 0)
        return true;
    Error unreadable;
    SCOPED Blob *settings = file_load(FUSE_SETTINGS, &unreadable);
    for (char *rest = settings ? blob_text(settings) : NULL; rest;) {
        char *line = text_split(&rest, '\n');
        if (strcmp(text_trim(text_split(&line, '#')), NEEDED_LINE) == 0)
            return true;
    }
    return false;
}

/* Windows reads Linux files through a server that FUSE takes for root. */
void wsl_add_options(Arguments *arguments)
{
    Blob *options = arguments->fuse_options;
    if (!distribution() || strstr(blob_text(options), "allow_root") ||
        strstr(blob_text(options), "allow_other"))
        return;
    if (may_let_others_in())
        blob_printf(options, "%sallow_root", options->size ? "," : "");
    else
        log_line(LOG_WARNING, "Windows programs cannot enter this mount, since " FUSE_SETTINGS
                              " lacks the line " NEEDED_LINE ". Run \"echo " NEEDED_LINE
                              " | sudo tee -a " FUSE_SETTINGS "\", unmount, and open it again");
}

bool wsl_show_folder(const char *folder)
{
    if (!distribution())
        return false;
    SCOPED char *path = text_format("//wsl.localhost/%s%s", distribution(), folder);
    for (char *at = path; *at; at++)
        if (*at == '/')
            *at = '\\';
    log_line(LOG_NOTICE, "in Windows it is %s", path);
    Error missing;
    return desktop_start((const char *[]){"explorer.exe", path, NULL}, &missing);
}
