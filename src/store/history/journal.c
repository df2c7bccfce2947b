#include "journal.h"

#include "creaturefs/base/log.h"
#include "creaturefs/base/path.h"
#include "creaturefs/base/reader.h"
#include "creaturefs/base/text.h"

#include <stdio.h>
#include <unistd.h>
#include <zlib.h>

#define LAST_LINE "end %08lx\n"
#define LAST_LINE_SIZE 13

Pending *pending_new(Place place, Digest base, const Blob *content)
{
    Pending *pending = NEW(Pending);
    *pending = (Pending){place, base, object_adopt(pending, hold(content)), 0};
    return pending;
}

static char *file_path(const char *history, long long number)
{
    return text_format("%s/journal/%08lld", history, number);
}

const Pending *journal_find(const Journal *journal, Name name)
{
    for (size_t i = 0; i < journal->count; i++)
        if (journal->saves[i]->place.name == name)
            return journal->saves[i];
    return NULL;
}

static void destroy(void *object)
{
    Journal *journal = object;
    for (size_t i = 0; i < journal->count; i++)
        drop(journal->saves[i]);
}

/* Returns the number of a file that nothing needs any more, or 0. */
static long long enter(Journal *journal, Pending *save, long long file)
{
    object_on_destroy(journal, destroy);
    save->file = journal->last_file = file;
    size_t at = 0;
    while (at < journal->count && journal->saves[at]->place.name != save->place.name)
        at++;
    if (at == journal->count) {
        APPEND(journal, journal->saves, journal->count) = hold(save);
        return 0;
    }
    SCOPED Pending *old = journal->saves[at];
    journal->saves[at] = hold(save);
    for (size_t i = 0; i < journal->count; i++)
        if (journal->saves[i]->file == old->file)
            return 0;
    return old->file;
}

bool journal_add(Journal *journal, const char *history, Pending *const *saves, size_t count,
                 Error *error)
{
    SCOPED Blob *text = blob_new();
    blob_printf(text, "change %lld\n", journal->change);
    for (size_t i = 0; i < count; i++) {
        blob_printf(text, "resource");
        place_print(text, &saves[i]->place, history);
        blob_printf(text, " %s %zu\n", saves[i]->base.text, saves[i]->content->size);
        blob_append(text, saves[i]->content->data, saves[i]->content->size);
    }
    blob_printf(text, LAST_LINE, crc32_z(0, text->data, text->size));

    long long file = ++journal->last_file;
    SCOPED char *path = file_path(history, file);
    SCOPED char *folder = path_parent(path);
    if (!folder_make(folder, error) || !file_create(path, bytes_of(text), true, error))
        return false;
    for (size_t i = 0; i < count; i++) {
        long long spent = enter(journal, saves[i], file);
        SCOPED char *spent_path = spent ? file_path(history, spent) : NULL;
        if (spent_path)
            unlink(spent_path);
    }
    return true;
}

/* The words of the next line, which must begin with `first`. */
static char *take_line(Reader *reader, const char *first)
{
    Bytes rest = {reader->data + reader->at, reader_left(reader)};
    const uint8_t *end = memchr(rest.data, '\n', rest.size);
    if (!end || !bytes_begin_with(rest, first))
        return NULL;
    Bytes line = reader_bytes(reader, (size_t)(end - rest.data) + 1);
    return text_copy((Bytes){line.data + strlen(first), line.size - strlen(first) - 1});
}

static bool parse_file(Journal *journal, const char *history, Bytes body, long long file)
{
    Reader reader = reader_at(body, 0);
    SCOPED char *head = take_line(&reader, "change ");
    if (!head || !number_parse(&(char *){head}, &journal->change))
        return false;
    while (reader_left(&reader)) {
        SCOPED char *line = take_line(&reader, "resource ");
        char *words = line;
        Place place;
        Digest base;
        long long size;
        if (!line || !place_parse(&words, history, &place) || !digest_parse(&words, &base) ||
            !number_parse(&words, &size) || !reader_holds(&reader, (uint64_t)size, 1))
            return false;
        SCOPED Blob *content = blob_copy(reader_bytes(&reader, (size_t)size));
        SCOPED Pending *save = pending_new(place, base, content);
        enter(journal, save, file);
    }
    return true;
}

/* A file without its last line was never acknowledged. */
static bool is_whole(const Blob *text)
{
    if (text->size < LAST_LINE_SIZE)
        return false;
    size_t body = text->size - LAST_LINE_SIZE;
    SCOPED char *wanted = text_format(LAST_LINE, crc32_z(0, text->data, body));
    return memcmp(wanted, text->data + body, LAST_LINE_SIZE) == 0;
}

Journal *journal_load(const char *history, Error *error)
{
    SCOPED Journal *journal = NEW(Journal);
    SCOPED char *folder = path_join(history, "journal");
    SCOPED Strings *names = folder_names(folder, error);
    if (!names)
        return NULL;
    for (size_t i = 0; i < names->count; i++) {
        long long file;
        if (!text_to_integer(names->items[i], &file) || file < 1 || file > INT32_MAX)
            continue;
        SCOPED char *path = path_join(folder, names->items[i]);
        SCOPED Blob *text = file_load(path, error);
        if (!text)
            return NULL;
        journal->last_file = MAX(journal->last_file, file);
        if (is_whole(text) &&
            !parse_file(journal, history, (Bytes){text->data, text->size - LAST_LINE_SIZE}, file))
            return FAIL_NULL(error, EDAMAGED, "%s: this journal file cannot be read; move it away",
                             path);
    }
    return hold(journal);
}

bool journal_stage_removal(const char *history, Transaction *transaction, Error *error)
{
    SCOPED char *folder = path_join(history, "journal");
    SCOPED Strings *names = folder_names(folder, error);
    if (!names)
        return false;
    for (size_t i = 0; i < names->count; i++) {
        long long file;
        SCOPED char *path = path_join(folder, names->items[i]);
        if (text_to_integer(names->items[i], &file) &&
            !transaction_remove(transaction, path, error))
            return false;
    }
    return true;
}
