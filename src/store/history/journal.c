/* A journal file is a run of blocks, each of which has its own checksum. Every file stands alone:
 * it has the whole content that its patches apply to. */
#include "journal.h"
#include "folder.h"
#include "shelves.h"
#include "trust.h"

#include "creaturefs/base/limits.h"
#include "creaturefs/base/log.h"
#include "creaturefs/base/path.h"
#include "creaturefs/base/reader.h"
#include "creaturefs/base/text.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#define LAST_LINE "end %08lx\n"
#define LAST_LINE_SIZE 13
#define LARGEST_FILE (1024 * MEBIBYTE)

static void drop_content(void *pending)
{
    drop(((Pending *)pending)->content);
}

static Pending *pending_new(ResourcePlace place)
{
    Pending *pending = NEW(Pending);
    *pending = (Pending){place, .patch = object_adopt(pending, blob_new())};
    object_on_destroy(pending, drop_content);
    return pending;
}

Journal *journal_new(const char *history)
{
    Journal *journal = NEW(Journal);
    journal->history = name_of(history);
    journal->by_place = object_adopt(journal, map_new());
    return journal;
}

static char *file_path(const Journal *journal, const char *name)
{
    return text_format("%s/journal/%s", journal->history, name);
}

const Pending *journal_find(const Journal *journal, const ResourcePlace *place)
{
    return map_get(journal->by_place, place_key(place));
}

static void enter(Journal *journal, const JournalEntry *entry)
{
    Pending *save = map_get(journal->by_place, place_key(&entry->place));
    if (!save) {
        save = object_adopt(journal, pending_new(entry->place));
        map_put(journal->by_place, place_key(&entry->place), save);
        APPEND(journal, journal->saves, journal->count) = save;
    }
    if (!entry->content) {
        blob_append(save->patch, entry->patch.data, entry->patch.size);
        APPEND(save, save->ends, save->end_count) = save->patch->size;
        return;
    }
    drop(save->content);
    save->content = hold(entry->content);
    save->base = entry->base;
    save->patch->size = save->end_count = 0;
}

/* Writing */

static void print_entry(Blob *block, const Journal *journal, const JournalEntry *entry)
{
    Bytes bytes = entry->content ? bytes_of(entry->content) : entry->patch;
    blob_printf(block, entry->content ? "resource" : "patch");
    place_print(block, &entry->place, journal->history);
    blob_printf(block, " %s %zu\n", entry->base.text, bytes.size);
    blob_append(block, bytes.data, bytes.size);
}

static void print_pending(Blob *block, const Journal *journal, const Pending *save)
{
    JournalEntry entry = {save->place, save->base, .content = save->content};
    print_entry(block, journal, &entry);
    entry.content = NULL;
    for (size_t i = 0, start = 0; i < save->end_count; start = save->ends[i++]) {
        entry.patch = (Bytes){save->patch->data + start, save->ends[i] - start};
        print_entry(block, journal, &entry);
    }
}

static Blob *block_of(const Journal *journal, bool with_earlier, const JournalEntry *entries,
                      size_t count)
{
    Blob *block = blob_new();
    blob_printf(block, "change %lld\n", journal->change);
    for (size_t i = 0; with_earlier && i < journal->count; i++)
        print_pending(block, journal, journal->saves[i]);
    for (size_t i = 0; i < count; i++)
        print_entry(block, journal, &entries[i]);
    blob_printf(block, LAST_LINE, crc32_z(0, block->data, block->size));
    return block;
}

/* -1 unless the last file is still there as we left it. It is opened for each save, since the user
 * may delete the history at any time. */
static int open_last_file(const Journal *journal, const char *path)
{
    int file = open(path, O_WRONLY | O_APPEND | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    struct stat status;
    if (file < 0 || (fstat(file, &status) == 0 && (size_t)status.st_size == journal->size))
        return file;
    close(file);
    return -1;
}

static Answer append(Journal *journal, const JournalEntry *entries, size_t count, Error *error)
{
    if (!journal->size)
        return ABSENT;
    SCOPED char *path = file_path(journal, journal->files[journal->file_count - 1]);
    int file = open_last_file(journal, path);
    if (file < 0)
        return ABSENT;
    SCOPED Blob *block = block_of(journal, false, entries, count);
    bool is_written =
        (write_all(file, bytes_of(block)) && fdatasync(file) == 0) || FAIL_ERRNO(error, "%s", path);
    /* A refused save must not come back after a crash. */
    if (is_written)
        journal->size += block->size;
    else if (ftruncate(file, (off_t)journal->size) != 0)
        journal->size = 0;
    close(file);
    return is_written ? FOUND : UNREADABLE;
}

/* 0 for a name that is not a journal file's. */
static long long number_of(const char *name)
{
    long long number;
    return text_to_integer(name, &number) && number > 0 && number < INT64_MAX ? number : 0;
}

static bool begin_file(Journal *journal, const JournalEntry *entries, size_t count, Error *error)
{
    SCOPED char *folder = path_join(journal->history, "journal");
    if (!history_make_folder(journal->history, error) ||
        !history_upgrade(journal->history, error) || !folder_make(folder, error))
        return false;
    SCOPED Strings *names = folder_names(folder, error);
    if (!names)
        return false;
    long long last = 0;
    for (size_t i = 0; i < names->count; i++)
        last = MAX(last, number_of(names->items[i]));
    Name name = name_format("%08lld", last + 1);
    SCOPED char *path = file_path(journal, name);
    SCOPED Blob *block = block_of(journal, true, entries, count);
    if (!file_create(path, bytes_of(block), true, error))
        return false;
    APPEND(journal, journal->files, journal->file_count) = name;
    journal->size = block->size;
    return true;
}

bool journal_add(Journal *journal, const JournalEntry *entries, size_t count, Error *error)
{
    Answer answer = append(journal, entries, count, error);
    if (answer == UNREADABLE || (answer == ABSENT && !begin_file(journal, entries, count, error)))
        return false;
    for (size_t i = 0; i < count; i++)
        enter(journal, &entries[i]);
    return true;
}

bool journal_stage_removal(const Journal *journal, Transaction *transaction, Error *error)
{
    SCOPED Map *staged = map_new();
    for (size_t i = 0; i < journal->file_count; i++) {
        Name name = journal->files[i];
        SCOPED char *path = file_path(journal, name);
        /* After the history was deleted, a number comes again. */
        if (!map_get(staged, key_of(name)) && !transaction_remove(transaction, path, error))
            return false;
        map_put(staged, key_of(name), name);
    }
    return true;
}

/* Reading */

/* An object: the entries of a file's whole blocks. */
typedef struct {
    FieldReader *fields;
    Reader reader;
    long long change;
    JournalEntry *entries;
    size_t count;
    Map *whole; /* the places whose content it has */
    bool is_damaged;
} JournalFile;

/* Makes the next line that of the fields, and returns its first word. */
static const char *next_line(JournalFile *file)
{
    Reader *reader = &file->reader;
    const uint8_t *start = reader->data + reader->at;
    const uint8_t *end = memchr(start, '\n', reader_left(reader));
    if (!end)
        return "";
    reader_take(reader, (size_t)(end - start) + 1);
    file->fields->line = object_adopt(file, text_copy((Bytes){start, (size_t)(end - start)}));
    return text_split(&file->fields->line, ' ');
}

static bool take_entry(JournalFile *file, bool is_patch)
{
    JournalEntry entry = {0};
    long long size;
    if (!place_parse(file->fields, &entry.place) || !digest_parse(file->fields, &entry.base) ||
        !number_parse(file->fields, &size) || !reader_holds(&file->reader, (uint64_t)size, 1) ||
        (is_patch && !map_get(file->whole, place_key(&entry.place))))
        return false;
    entry.patch = reader_bytes(&file->reader, (size_t)size);
    if (!is_patch)
        entry.content = object_adopt(file, blob_copy(entry.patch));
    map_put(file->whole, place_key(&entry.place), file);
    APPEND(file, file->entries, file->count) = entry;
    return true;
}

static bool take_block(JournalFile *file)
{
    const Reader *reader = &file->reader;
    size_t start = reader->at;
    if (strcmp(next_line(file), "change") != 0 || !number_parse(file->fields, &file->change))
        return false;
    for (;;) {
        size_t end = reader->at;
        const char *word = next_line(file);
        bool is_patch = strcmp(word, "patch") == 0;
        if (is_patch || strcmp(word, "resource") == 0) {
            if (!take_entry(file, is_patch))
                return false;
            continue;
        }
        SCOPED char *wanted = text_format(LAST_LINE, crc32_z(0, reader->data + start, end - start));
        return bytes_equal((Bytes){reader->data + end, reader->at - end}, bytes_of_text(wanted));
    }
}

/* A crash cuts the last block short, which was then never acknowledged. Anything else is damage. */
static bool ends_like_a_block(const Blob *text)
{
    return text->size >= LAST_LINE_SIZE && text->data[text->size - 1] == '\n' &&
           memcmp(text->data + text->size - LAST_LINE_SIZE, "end ", 4) == 0;
}

static Blob *load_text(const char *path, Error *error)
{
    SCOPED File *file = file_open_no_link(path, error);
    if (!file)
        return NULL;
    if (file->size > LARGEST_FILE)
        return FAIL_NULL(error, EFBIG, "%s: it is too large for a journal", path);
    SCOPED Blob *text = blob_new();
    return file_read_into(file, 0, blob_extend(text, file->size), file->size, error) ? hold(text)
                                                                                     : NULL;
}

static JournalFile *read_file(const Journal *journal, const char *path, Error *error)
{
    SCOPED JournalFile *file = NEW(JournalFile);
    const Blob *text = object_adopt(file, load_text(path, error));
    if (!text)
        return NULL;
    file->fields = object_adopt(file, field_reader_new(journal->history));
    file->whole = object_adopt(file, map_new());
    file->reader = reader_at(bytes_of(text), 0);
    size_t count = 0, sound = 0;
    while (sound < text->size && take_block(file)) {
        count = file->count;
        sound = file->reader.at;
    }
    file->count = count;
    const Error *trouble = &file->fields->trouble;
    if (trouble->code)
        return FAIL_NULL(error, trouble->code, "%s", trouble->text);
    file->is_damaged = sound < text->size && ends_like_a_block(text);
    return hold(file);
}

static bool check_is_ours(Disk *disk, const JournalFile *file, Error *error)
{
    for (size_t i = 0; i < file->count; i++) {
        const JournalEntry *entry = &file->entries[i];
        if (!entry->content && !disk->rules->apply_patch)
            return FAIL(error, EPERM, "%s is of another game", entry->place.name);
        if (entry->content && !trust_place(disk, &entry->place, error))
            return false;
    }
    return true;
}

static bool keep_damaged_file(Disk *disk, const JournalFile *file, const char *path, Error *error)
{
    SCOPED char *cause = text_format("%s is damaged, so its last saves are not in the game", path);
    return disk->read_only ||
           shelve_lost_save(disk, "journal", (Bytes){file->reader.data, file->reader.size}, cause,
                            error);
}

static bool load_file(Disk *disk, Journal *journal, const char *name, Error *error)
{
    SCOPED char *path = file_path(journal, name);
    SCOPED JournalFile *file = read_file(journal, path, error);
    if (!file || !check_is_ours(disk, file, error)) {
        if (error_answer(error) == DAMAGED)
            log_once(LOG_NOTICE, "%s is left alone: %s", path, error->text);
        return !is_unreadable(error);
    }
    if (file->is_damaged && !keep_damaged_file(disk, file, path, error))
        return false;
    for (size_t i = 0; i < file->count; i++)
        enter(journal, &file->entries[i]);
    if (file->count)
        journal->change = file->change;
    APPEND(journal, journal->files, journal->file_count) = name_of(name);
    return true;
}

Journal *journal_load(Disk *disk, const char *history, Error *error)
{
    if (!history_check(history, error))
        return NULL;
    SCOPED Journal *journal = journal_new(history);
    SCOPED char *folder = path_join(history, "journal");
    SCOPED Strings *names = folder_names(folder, error);
    if (!names)
        return NULL;
    for (size_t i = 0; i < names->count; i++)
        if (number_of(names->items[i]) && !load_file(disk, journal, names->items[i], error))
            return NULL;
    return hold(journal);
}
