/* The command open, which a double click runs. Nobody may be reading its standard error. */
#include "cli.h"

#include "creaturefs/base/desktop.h"
#include "creaturefs/base/log.h"
#include "creaturefs/base/path.h"
#include "creaturefs/base/text.h"
#include "creaturefs/mount/control.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#define MOST_NAMESAKES 1000

typedef struct {
    Arguments *arguments;
    const Game *game;
    const char *anchor; /* see store_anchor */
    const char *point;
    int lock; /* on ~/Creatures, or -1 */
    bool is_shown;
} Opening;

/* The folder of the game that a resolved source is part of. */
static char *game_folder_of(const char *source)
{
    SCOPED char *folder =
        file_guess(source).is_folder ? text_format("%s", source) : path_parent(source);
    return strcasecmp(path_base(folder), "DATA") == 0 ? path_parent(folder) : hold(folder);
}

/* A game may have been opened by its folder one time, and by its archive the next. */
static bool shows_source(const Opening *opening, const char *mounted)
{
    if (strcmp(mounted, opening->anchor) == 0)
        return true;
    SCOPED char *ours = game_folder_of(opening->anchor), *theirs = game_folder_of(mounted);
    return strcmp(ours, theirs) == 0 && opening->game->claim(mounted) == CLAIM_ARCHIVE &&
           (file_guess(mounted).is_folder || file_guess(opening->anchor).is_folder);
}

/* The point of a live mount that shows the source, or NULL. One that can be written comes first. */
static const char *find_mount(const Opening *opening)
{
    const char *found = NULL;
    SCOPED MountTable *table = control_mount_table();
    for (size_t i = 0; i < table->count; i++) {
        const MountRow *row = &table->rows[i];
        ControlReply reply;
        Error dead;
        if ((!found || !row->read_only) && shows_source(opening, row->source) &&
            control_send(row->point, CONTROL_IDENTIFY, &reply, &dead))
            found = row->point;
    }
    if (!found)
        found = mount_writing(opening->anchor);
    return found ? found : mount_shielding(opening->arguments, opening->anchor, NULL);
}

static bool is_free(const char *point)
{
    Error taken;
    if (!clear_mount_point(point, &taken) || file_guess(point).is_file)
        return false;
    SCOPED Strings *names = folder_names(point, &taken);
    return names && !names->count;
}

static const char *choose_point(const char *creatures, const char *source, Error *error)
{
    SCOPED char *resolved = path_resolve(source, error);
    if (!resolved)
        return NULL;
    if (path_is_within(creatures, resolved))
        return FAIL_NULL(error, EINVAL,
                         "%s holds %s, so it cannot be mounted there; open the game's own folder",
                         resolved, creatures);
    SCOPED char *folder = game_folder_of(resolved);
    const char *name = *path_base(folder) ? path_base(folder) : "game";
    for (unsigned number = 1; number <= MOST_NAMESAKES; number++) {
        SCOPED char *numbered = text_format(number > 1 ? "%s (%u)" : "%s", name, number);
        SCOPED char *place = path_join(creatures, numbered), *point = path_resolve(place, error);
        if (point && strcmp(point, place) == 0 && is_free(point))
            return name_of(point);
    }
    return FAIL_NULL(error, EEXIST, "%s has no free place for %s", creatures, name);
}

static void unlock(Opening *opening)
{
    if (opening->lock >= 0)
        close(opening->lock);
    opening->lock = -1;
}

static void tell_user(const Opening *opening, const char *title, const char *text)
{
    if (!opening->arguments->quiet)
        desktop_notify(title, text);
}

static void show(void *context)
{
    Opening *opening = context;
    unlock(opening);
    opening->is_shown = true;
    puts(opening->point);
    fflush(stdout);
    Error error;
    if (wsl_show_folder(opening->point) ||
        desktop_start((const char *[]){"xdg-open", opening->point, NULL}, &error))
        return;
    log_line(LOG_WARNING, "%s; open %s in your file manager", error.text, opening->point);
    tell_user(opening, "The game is ready in this folder", opening->point);
}

static bool mount_source(Opening *opening, Error *error)
{
    Arguments *arguments = opening->arguments;
    wsl_add_options(arguments);
    if (mount_sources(arguments, 1, opening->point, show, opening, error))
        return true;
    if (error->code != EBUSY || opening->is_shown)
        return false;
    /* Two archives of one folder share a lock, and the second can still be looked at. */
    SCOPED char *text = text_format(
        "%s is opened read only, since another mount writes to its folder", opening->anchor);
    log_line(LOG_NOTICE, "%s", text);
    tell_user(opening, "Opened read only", text);
    arguments->store.read_only = true;
    return mount_sources(arguments, 1, opening->point, show, opening, error);
}

/* Makes ~/Creatures. Its lock lets the second of two quick clicks find the first one's mount. */
static char *enter_creatures(Opening *opening, Error *error)
{
    const char *home = getenv("HOME");
    if (!home || *home != '/')
        return FAIL_NULL(error, ENOENT,
                         "HOME names no folder, so there is no ~/Creatures to mount in");
    SCOPED char *path = path_join(home, "Creatures"), *creatures = path_resolve(path, error);
    if (!creatures || !folder_make(creatures, error))
        return NULL;
    opening->lock = open(creatures, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    flock(opening->lock, LOCK_EX);
    return hold(creatures);
}

static bool mount_and_show(Opening *opening, Error *error)
{
    Arguments *arguments = opening->arguments;
    arguments->store.sources = arguments->words;
    arguments->store.source_count = 1;
    opening->game = game_of_sources(&arguments->store, error);
    if (!opening->game)
        return false;
    opening->anchor = object_adopt(arguments, store_anchor(&arguments->store, error));
    if (!opening->anchor)
        return false;
    SCOPED char *creatures = enter_creatures(opening, error);
    if (!creatures)
        return false;
    opening->point = find_mount(opening);
    if (opening->point) {
        show(opening);
        return true;
    }
    opening->point = choose_point(creatures, arguments->words[0], error);
    return opening->point && mount_source(opening, error);
}

bool command_open(Arguments *arguments, Error *error)
{
    Opening opening = {arguments, .lock = -1};
    bool is_done = mount_and_show(&opening, error);
    unlock(&opening);
    if (!is_done) {
        SCOPED char *title =
            text_format(opening.is_shown ? "%s was closed with a problem" : "%s cannot be opened",
                        path_base(arguments->words[0]));
        tell_user(&opening, title, error->text);
    }
    return is_done;
}
