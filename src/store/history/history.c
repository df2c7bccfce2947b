#include "history.h"

#include "creaturefs/base/clock.h"
#include "creaturefs/base/map.h"
#include "creaturefs/base/path.h"
#include "creaturefs/base/text.h"
#include "creaturefs/store/store.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define FORMAT "1\n"

/* The folder */

char *history_folder_of(const char *anchor, Error *error)
{
    FileFacts facts;
    if (!file_examine(anchor, &facts, error))
        return NULL;
    SCOPED char *parent = path_parent(anchor);
    return path_join(facts.is_file ? parent : anchor, HISTORY_FOLDER);
}

bool history_check_format(const char *folder, Error *error)
{
    SCOPED char *path = path_join(folder, "format");
    SCOPED Blob *format = file_head(path, 16, error);
    if (!format)
        return false;
    /* A crash can leave it empty, before anything else was written. */
    return !format->size || strcmp(blob_text(format), FORMAT) == 0 ||
           FAIL(error, ENOTSUP, "%s: this history has format %s, which takes a newer creaturefs",
                path, text_trim(blob_text(format)));
}

bool history_make_folder(const char *folder, Error *error)
{
    SCOPED char *path = path_join(folder, "format");
    FileFacts format;
    if (!file_examine(path, &format, error))
        return false;
    if (format.size)
        return history_check_format(folder, error);
    unlink(path);
    return folder_make(folder, error) && file_create(path, bytes_of_text(FORMAT), true, error);
}

/* The index */

static bool parse_line(History *history, char *line)
{
    const char *word = text_split(&line, ' ');
    if (strcmp(word, "change") == 0) {
        LoggedChange change = {0};
        if (!number_parse(&line, &change.number) || !number_parse(&line, &change.time) ||
            !(change.game = field_parse(&line)) ||
            !(change.anchor = path_parse(&line, history->folder)) ||
            !(change.title = field_parse(&line)))
            return false;
        APPEND(history, history->changes, history->count) = change;
        return true;
    }
    ResourceStep record = {0};
    if (strcmp(word, "resource") != 0 || !history->count ||
        !place_parse(&line, history->folder, &record.place) ||
        !digest_parse(&line, &record.before) || !digest_parse(&line, &record.after) ||
        digest_is_absent(&record.after) || !line)
        return false;
    record.note = strtoull(line, NULL, 10);
    LoggedChange *change = &history->changes[history->count - 1];
    APPEND(history, change->records, change->count) = record;
    return true;
}

History *history_load(const char *folder, Error *error)
{
    if (!history_check_format(folder, error))
        return NULL;
    SCOPED History *history = NEW(History);
    history->folder = name_of(folder);
    SCOPED char *path = path_join(folder, "history");
    SCOPED Blob *text = file_load(path, error);
    if (!text)
        return error->code == ENOENT ? hold(history) : NULL;
    unsigned number = 1;
    for (char *rest = blob_text(text), *line; (line = text_split(&rest, '\n')); number++)
        if (*line && !parse_line(history, line))
            return FAIL_NULL(error, EDAMAGED,
                             "%s:%u: this line is damaged; mend it, or move %s away "
                             "to start a new history",
                             path, number, folder);
    return hold(history);
}

bool history_stage(const History *history, Transaction *transaction, Error *error)
{
    SCOPED Blob *text = blob_new();
    for (size_t i = 0; i < history->count; i++) {
        const LoggedChange *change = &history->changes[i];
        if (!change->count)
            continue;
        blob_printf(text, "change %lld %lld %s", change->number, change->time, change->game);
        path_print(text, change->anchor, history->folder);
        field_print(text, change->title);
        for (size_t j = 0; j < change->count; j++) {
            const ResourceStep *record = &change->records[j];
            blob_printf(text, "\nresource");
            place_print(text, &record->place, history->folder);
            blob_printf(text, " %s %s %" PRIu64, record->before.text, record->after.text,
                        record->note);
        }
        blob_u8(text, '\n');
    }
    SCOPED char *path = path_join(history->folder, "history");
    return transaction_put(transaction, path, bytes_of(text), error);
}

static ResourceStep *last_record_of(const LoggedChange *change, const Place *place)
{
    for (size_t i = change->count; i--;)
        if (place_equal(&change->records[i].place, place))
            return &change->records[i];
    return NULL;
}

void history_record(History *history, LoggedChange *change, ResourceStep record)
{
    ResourceStep *last = last_record_of(change, &record.place);
    if (last && digest_equal(&last->after, &record.before))
        last->after = record.after;
    else
        APPEND(history, change->records, change->count) = record;
}

static void fold_into_originals(History *history, size_t index)
{
    LoggedChange *change = &history->changes[index], *originals = index ? change - 1 : NULL;
    change->number = 0;
    change->title = name_of("originals");
    if (!originals || originals->game != change->game || originals->anchor != change->anchor)
        return;
    for (size_t i = 0; i < change->count; i++)
        history_record(history, originals, change->records[i]);
    originals->time = change->time;
    change->count = 0;
}

LoggedChange *history_add(History *history, Name game, Name anchor, Name title)
{
    if (history->count >= HISTORY_LENGTH &&
        history->changes[history->count - HISTORY_LENGTH].number)
        fold_into_originals(history, history->count - HISTORY_LENGTH);
    long long last = history->count ? history->changes[history->count - 1].number : 0;
    APPEND(history, history->changes, history->count) =
        (LoggedChange){last + 1, clock_wall() / SECOND, game, anchor, title, NULL, 0};
    return &history->changes[history->count - 1];
}

/* Earlier versions */

static Name version_name(const ResourceStep *record)
{
    return name_format("%s-%s", record->before.text, record->place.name);
}

char *history_version_path(const History *history, const ResourceStep *record)
{
    return text_format("%s/versions/%s", history->folder, version_name(record));
}

void history_sweep(const History *history)
{
    SCOPED Map *needed = map_new();
    for (size_t i = 0; i < history->count; i++)
        for (size_t j = 0; j < history->changes[i].count; j++)
            map_put(needed, key_of(version_name(&history->changes[i].records[j])), history);
    SCOPED char *folder = path_join(history->folder, "versions");
    Error until_next_time;
    SCOPED Strings *names = folder_names(folder, &until_next_time);
    for (size_t i = 0; names && i < names->count; i++) {
        const char *name = names->items[i];
        bool is_ours = strspn(name, "0123456789abcdef") == sizeof(Digest) - 1;
        if (is_ours && !map_get(needed, key_of(name_if_known(name)))) {
            SCOPED char *path = path_join(folder, name);
            unlink(path);
        }
    }
}

/* For the user */

bool change_concerns(const LoggedChange *change, const char *anchor)
{
    /* Either may be the folder of the other, as a game's folder is of its chitin.key. */
    bool concerns =
        path_is_within(change->anchor, anchor) || path_is_within(anchor, change->anchor);
    for (size_t i = 0; i < change->count; i++)
        concerns |= strcmp(change->records[i].place.path, anchor) == 0;
    return concerns && change->count;
}

void change_print(const LoggedChange *change, Blob *report)
{
    char when[32] = "";
    struct tm local;
    if (localtime_r(&(time_t){(time_t)change->time}, &local))
        strftime(when, sizeof when, "%F %T", &local);
    if (change->number)
        blob_printf(report, "change %lld  %s  %s\n", change->number, when, change->title);
    else
        blob_printf(report, "older changes, up to %s\n", when);
    for (size_t i = 0; i < change->count; i++) {
        const ResourceStep *record = &change->records[i];
        blob_printf(report, "    %s %s", digest_is_absent(&record->before) ? "added" : "changed",
                    record->place.name);
        const char *holder = path_base(record->place.path);
        blob_printf(report, strcasecmp(holder, record->place.name) ? " in %s\n" : "%.0s\n", holder);
    }
}

static History *history_of(const char *anchor, Error *error)
{
    SCOPED char *folder = history_folder_of(anchor, error);
    if (!folder)
        return NULL;
    return history_load(folder, error);
}

bool history_print(const char *anchor, Blob *report, Error *error)
{
    SCOPED History *history = history_of(anchor, error);
    for (size_t i = history ? history->count : 0; i--;)
        if (change_concerns(&history->changes[i], anchor))
            change_print(&history->changes[i], report);
    return history != NULL;
}

Name history_game(const char *anchor, Error *error)
{
    SCOPED History *history = history_of(anchor, error);
    for (size_t i = history ? history->count : 0; i--;)
        if (change_concerns(&history->changes[i], anchor))
            return history->changes[i].game;
    return history ? name_of("") : NULL;
}
