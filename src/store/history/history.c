#include "history.h"
#include "folder.h"

#include "creaturefs/base/clock.h"
#include "creaturefs/base/path.h"
#include "creaturefs/base/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Reading and writing */

static bool parse_change(History *history, FieldReader *reader)
{
    LoggedChange change = {0};
    if (!number_parse(reader, &change.number) || !number_parse(reader, &change.time))
        return false;
    change.game = field_parse(reader);
    change.anchor = path_parse(reader);
    change.title = field_parse(reader);
    APPEND(history, history->changes, history->count) = change;
    return change.game && change.anchor && change.title;
}

static bool parse_step(History *history, FieldReader *reader, long long undone)
{
    ResourceStep step = {.undone = undone};
    if (!history->count || !place_parse(reader, &step.place) ||
        !digest_parse(reader, &step.before) || !digest_parse(reader, &step.after) || !reader->line)
        return false;
    step.note = strtoull(text_split(&reader->line, ' '), NULL, 10);
    step.seat = field_parse(reader);
    LoggedChange *change = &history->changes[history->count - 1];
    APPEND(history, change->records, change->count) = step;
    return true;
}

static bool parse_line(History *history, FieldReader *reader)
{
    const char *word = text_split(&reader->line, ' ');
    long long undone;
    if (strcmp(word, "change") == 0)
        return parse_change(history, reader);
    if (strcmp(word, "undone") == 0)
        return number_parse(reader, &undone) && parse_step(history, reader, undone);
    return strcmp(word, "resource") == 0 && parse_step(history, reader, STEP_STANDS);
}

History *history_load(const char *folder, Error *error)
{
    if (!history_check(folder, error))
        return NULL;
    SCOPED History *history = NEW(History);
    history->folder = name_of(folder);
    SCOPED char *path = path_join(folder, "history");
    SCOPED Blob *text = file_load(path, error);
    if (!text)
        return error_answer(error) == ABSENT ? hold(history) : NULL;
    SCOPED FieldReader *reader = field_reader_new(folder);
    char *rest = blob_text(text);
    for (unsigned number = 1; rest; number++) {
        reader->line = text_split(&rest, '\n');
        if (!*reader->line || parse_line(history, reader))
            continue;
        if (reader->trouble.code)
            return FAIL_NULL(error, reader->trouble.code, "%s", reader->trouble.text);
        return FAIL_NULL(
            error, EDAMAGED,
            "%s:%u: this line is damaged; mend it, or move %s away to start a new history", path,
            number, folder);
    }
    return hold(history);
}

static bool is_remembered(const LoggedChange *change)
{
    for (size_t i = 0; i < change->count; i++)
        if (change->records[i].undone != STEP_FORGOTTEN)
            return true;
    return false;
}

static void print_step(Blob *text, const ResourceStep *step, const char *folder)
{
    if (step->undone == STEP_FORGOTTEN)
        return;
    if (step->undone)
        blob_printf(text, "undone %lld", step->undone);
    else
        blob_printf(text, "resource");
    place_print(text, &step->place, folder);
    blob_printf(text, " %s %s %" PRIu64, step->before.text, step->after.text, step->note);
    if (step->seat)
        field_print(text, step->seat);
    blob_u8(text, '\n');
}

bool history_stage(const History *history, Transaction *transaction, Error *error)
{
    SCOPED Blob *text = blob_new();
    for (size_t i = 0; i < history->count; i++) {
        const LoggedChange *change = &history->changes[i];
        if (!is_remembered(change))
            continue;
        blob_printf(text, "change %lld %lld", change->number, change->time);
        field_print(text, change->game);
        path_print(text, change->anchor, history->folder);
        field_print(text, change->title);
        blob_u8(text, '\n');
        for (size_t j = 0; j < change->count; j++)
            print_step(text, &change->records[j], history->folder);
    }
    SCOPED char *path = path_join(history->folder, "history");
    return history_upgrade(history->folder, error) &&
           transaction_put(transaction, path, bytes_of(text), error);
}

/* Adding */

static ResourceStep *last_record_of(const LoggedChange *change, const ResourcePlace *place)
{
    for (size_t i = change->count; i--;)
        if (place_equal(&change->records[i].place, place))
            return &change->records[i];
    return NULL;
}

void history_record(History *history, LoggedChange *change, ResourceStep record)
{
    ResourceStep *last = last_record_of(change, &record.place);
    /* The order of removals tells how their seats fit together, so each stays a step. */
    if (last && digest_equal(&last->after, &record.before) && !last->seat && !record.seat)
        last->after = record.after;
    else
        APPEND(history, change->records, change->count) = record;
    history->is_changed = true;
}

static void forget_undone_steps(LoggedChange *change)
{
    size_t kept = 0;
    for (size_t i = 0; i < change->count; i++)
        if (change->records[i].undone == STEP_STANDS)
            change->records[kept++] = change->records[i];
    change->count = kept;
}

static void forget_undone_changes(History *history, Name anchor)
{
    size_t kept = 0;
    for (size_t i = 0; i < history->count; i++) {
        if (change_concerns(&history->changes[i], anchor))
            forget_undone_steps(&history->changes[i]);
        if (history->changes[i].count)
            history->changes[kept++] = history->changes[i];
    }
    history->count = kept;
}

static void fold_into_originals(History *history, size_t index)
{
    LoggedChange *change = &history->changes[index], *originals = index ? change - 1 : NULL;
    forget_undone_steps(change);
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
    forget_undone_changes(history, anchor);
    if (history->count >= HISTORY_LENGTH &&
        history->changes[history->count - HISTORY_LENGTH].number)
        fold_into_originals(history, history->count - HISTORY_LENGTH);
    long long last = history->count ? history->changes[history->count - 1].number : 0;
    APPEND(history, history->changes, history->count) =
        (LoggedChange){last + 1, clock_wall() / SECOND, game, anchor, title, NULL, 0};
    return &history->changes[history->count - 1];
}

/* For the user */

bool change_concerns(const LoggedChange *change, const char *anchor)
{
    /* Either may be the folder of the other, as a game's folder is of its chitin.key. */
    bool concerns =
        path_is_within(change->anchor, anchor) || path_is_within(anchor, change->anchor);
    for (size_t i = 0; i < change->count; i++)
        concerns |= strcmp(change->records[i].place.path, anchor) == 0;
    return concerns;
}

bool change_has(const LoggedChange *change, long long undone)
{
    for (size_t i = 0; i < change->count; i++)
        if (change->records[i].undone == undone)
            return true;
    return false;
}

static void print_line(Blob *report, const char *format, ...) PRINTF_LIKE(2);

static void print_line(Blob *report, const char *format, ...)
{
    size_t start = report->size;
    BLOB_PRINT_REST(report, format);
    text_make_visible(blob_text(report) + start, "");
    blob_u8(report, '\n');
}

static const char *verb_of(const ResourceStep *step)
{
    if (digest_is_absent(&step->after))
        return "removed";
    return digest_is_absent(&step->before) ? "added" : "changed";
}

/* A place that is no part of the history's own source is given in full. */
static void describe_step(const ResourceStep *step, const char *home, Blob *report)
{
    const ResourcePlace *place = &step->place;
    const char *holder = path_is_within(place->path, home) ? path_base(place->path) : place->path;
    if (strcasecmp(holder, place->name) == 0)
        print_line(report, "    %s %s", verb_of(step), place->name);
    else
        print_line(report, "    %s %s in %s", verb_of(step), place->name, holder);
}

void change_print(const History *history, const LoggedChange *change, long long undone,
                  const char *verb, Blob *report)
{
    if (!change_has(change, undone))
        return;
    char when[32] = "";
    struct tm local;
    if (localtime_r(&(time_t){(time_t)change->time}, &local))
        strftime(when, sizeof when, "%F %T", &local);
    if (change->number)
        print_line(report, "%schange %lld  %s  %s", verb, change->number, when, change->title);
    else
        print_line(report, "%solder changes, up to %s", verb, when);
    SCOPED char *home = path_parent(history->folder);
    for (size_t i = 0; i < change->count; i++)
        if (change->records[i].undone == undone)
            describe_step(&change->records[i], home, report);
}

static History *history_of(const char *anchor, Error *error)
{
    SCOPED char *folder = history_folder_of(anchor, error);
    if (!folder)
        return NULL;
    return history_load(folder, error);
}

void history_list(const History *history, const char *anchor, Blob *report)
{
    for (size_t i = history->count; i--;)
        if (change_concerns(&history->changes[i], anchor))
            change_print(history, &history->changes[i], STEP_STANDS, "", report);
}

bool history_print(const char *anchor, Blob *report, Error *error)
{
    SCOPED History *history = history_of(anchor, error);
    if (history)
        history_list(history, anchor, report);
    return history != NULL;
}

Name history_game(const char *anchor, Error *error)
{
    SCOPED History *history = history_of(anchor, error);
    for (size_t i = history ? history->count : 0; i--;)
        if (history->changes[i].count && change_concerns(&history->changes[i], anchor))
            return history->changes[i].game;
    return history ? name_of("") : NULL;
}
