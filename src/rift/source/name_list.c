#include "name_list.h"

#include "creaturefs/base/limits.h"
#include "creaturefs/base/log.h"
#include "creaturefs/base/text.h"
#include "rift/format/naming.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#define CHUNK 65536

/* zlib passes a file through unchanged if it is not gzip. */
static Blob *load(const char *path, Error *error)
{
    gzFile file = gzopen(path, "rbe");
    if (!file)
        return FAIL_ERRNO_NULL(error, "%s", path);
    SCOPED Blob *text = blob_new();
    for (int got = CHUNK; got == CHUNK && text->size <= LIMIT_RESOURCE;) {
        got = gzread(file, blob_extend(text, CHUNK), CHUNK);
        text->size -= (size_t)(CHUNK - MAX(got, 0));
    }
    int read_errno = errno, status;
    const char *cause = gzerror(file, &status); /* begins with the path */
    if (status != Z_OK)
        error_set(error, status == Z_ERRNO ? read_errno : EDAMAGED, "%s", cause);
    gzclose(file);
    if (text->size > LIMIT_RESOURCE)
        return FAIL_NULL(error, EFBIG, "%s: it is over the limit of 256 MiB", path);
    if (status != Z_OK)
        return NULL;
    return hold(text);
}

/* Spreadsheets add quotes, and separators for empty columns. */
static char *unquoted(char *text)
{
    static const char clutter[] = " \t\",;";
    text += strspn(text, clutter);
    for (size_t end = strlen(text); end && strchr(clutter, text[end - 1]); end--)
        text[end - 1] = 0;
    return text;
}

/* Returns whether the line's hash, if it has one, is that of its name. */
static bool read_line(char *line, UserNames *user_names)
{
    line = unquoted(line);
    if (*line == '#')
        return true;
    char *after;
    unsigned long hash = strtoul(line, &after, 16);
    after += strspn(after, " \t\"");
    /* A drive letter is not a hash. */
    bool has_hash = after > line && *after == ':' && after[1] != '\\' && after[1] != '/';
    const char *path = has_hash ? unquoted(after + 1) : line;
    Bytes name = base_of_path(bytes_of_text(path));
    size_t before = user_names->names->size;
    user_names_add_file(user_names, name);
    if (user_names->names->size == before)
        return true;
    user_names->has_list = true;
    return !has_hash || hash == rift_hash((const char *)name.data) || hash == rift_hash(path);
}

bool name_list_load(const char *path, UserNames *user_names, Error *error)
{
    SCOPED Blob *content = load(path, error);
    if (!content)
        return false;
    SCOPED char *text = text_decode(bytes_of(content), error);
    if (!text)
        return FAIL_IN(error, "%s", path);
    size_t number = 0, wrong = 0, first_wrong = 0;
    char *rest = text;
    for (char *line = text_split(&rest, '\n'); line; line = text_split(&rest, '\n')) {
        number++;
        if (!read_line(line, user_names) && !wrong++)
            first_wrong = number;
    }
    if (wrong)
        log_once(LOG_WARNING,
                 "%s:%zu: the hash is not that of the name, so the name counts (%zu such lines)",
                 path, first_wrong, wrong);
    if (!user_names->has_list)
        log_once(LOG_WARNING, "%s: no line names a .kfm, .kfb or .nif, so the list is not used",
                 path);
    return true;
}
