#include "creaturefs/base/log.h"

#include "creaturefs/base/hash.h"
#include "creaturefs/base/limits.h"
#include "creaturefs/base/map.h"
#include "creaturefs/base/text.h"

#include <stdio.h>
#include <string.h>

#define LONGEST_LOG (8 * MEBIBYTE)
#define ECHO_FORMAT "creaturefs: %s: %s\n"

static const char *const level_names[] = {
    [LOG_NOTICE] = "notice",
    [LOG_WARNING] = "warning",
    [LOG_DAMAGE] = "damaged",
    [LOG_REFUSED] = "refused",
};

static struct {
    Blob *text, *copy;
    Map *said;
    size_t damage_count, warning_count;
    void (*echo)(LogLevel level, const char *text);
} state;

static void drop_older_half(Blob *text)
{
    const uint8_t *end = text->data + text->size;
    const uint8_t *cut = rawmemchr(end - text->size / 2, '\n');
    text->size = (size_t)(end - cut - 1);
    memmove(text->data, cut + 1, text->size);
}

static void add(LogLevel level, Blob *line)
{
    text_make_visible(blob_text(line), "");
    if (!state.text)
        state.text = blob_new();
    if (state.text->size > LONGEST_LOG)
        drop_older_half(state.text);
    blob_printf(state.text, "%s: %s\n", level_names[level], blob_text(line));
    state.damage_count += level == LOG_DAMAGE;
    if (state.copy)
        blob_printf(state.copy, ECHO_FORMAT, level_names[level], blob_text(line));
    state.warning_count += level == LOG_WARNING;
    if (state.echo)
        state.echo(level, blob_text(line));
    else
        fprintf(stderr, ECHO_FORMAT, level_names[level], blob_text(line));
}

void log_line(LogLevel level, const char *format, ...)
{
    SCOPED Blob *line = blob_new();
    BLOB_PRINT_REST(line, format);
    add(level, line);
}

void log_once(LogLevel level, const char *format, ...)
{
    SCOPED Blob *line = blob_new();
    BLOB_PRINT_REST(line, format);
    if (!state.said)
        state.said = map_new();
    uint64_t key = hash_bytes(0, bytes_of(line));
    if (map_get(state.said, key))
        return;
    map_put(state.said, key, &state);
    add(level, line);
}

void log_failure(const Error *error)
{
    log_once(is_unreadable(error) ? LOG_WARNING : LOG_DAMAGE, "%s", error->text);
}

void log_set_echo(void (*echo)(LogLevel level, const char *text))
{
    state.echo = echo;
}

void log_copy_into(Blob *copy)
{
    state.copy = copy;
}

Bytes log_text(void)
{
    return state.text ? bytes_of(state.text) : bytes_of_text("");
}

size_t log_damage_count(void)
{
    return state.damage_count;
}

size_t log_warning_count(void)
{
    return state.warning_count;
}
