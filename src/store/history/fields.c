#include "fields.h"

#include "creaturefs/base/path.h"
#include "creaturefs/base/text.h"

#include <sha1.h>
#include <string.h>

Digest digest_of(const Blob *content)
{
    Digest digest = {"-"};
    if (content)
        SHA1Data(content->data, content->size, digest.text);
    return digest;
}

bool digest_equal(const Digest *a, const Digest *b)
{
    return strcmp(a->text, b->text) == 0;
}

bool digest_is_absent(const Digest *digest)
{
    return digest->text[0] == '-';
}

bool place_equal(const Place *a, const Place *b)
{
    return a->name == b->name && a->kind == b->kind && a->path == b->path;
}

void field_print(Blob *text, const char *value)
{
    SCOPED char *word = text_escape(value);
    blob_printf(text, " %s", word);
}

Name field_parse(char **line)
{
    char *word = text_split(line, ' ');
    return word && *word ? name_of(text_unescape(word)) : NULL;
}

void path_print(Blob *text, const char *path, const char *folder)
{
    SCOPED char *base = path_parent(folder);
    SCOPED char *relative = path_relative(path, base);
    field_print(text, relative);
}

Name path_parse(char **line, const char *folder)
{
    Error ignored;
    Name relative = field_parse(line);
    SCOPED char *base = path_parent(folder);
    SCOPED char *joined = relative ? path_join(base, relative) : NULL;
    SCOPED char *path = joined ? path_resolve(joined, &ignored) : NULL;
    return path ? name_of(path) : NULL;
}

void place_print(Blob *text, const Place *place, const char *folder)
{
    field_print(text, place->name);
    field_print(text, place->kind);
    path_print(text, place->path, folder);
}

bool place_parse(char **line, const char *folder, Place *place)
{
    place->name = field_parse(line);
    place->kind = field_parse(line);
    place->path = path_parse(line, folder);
    return place->name && place->kind && place->path &&
           place->name == name_of_resource(bytes_of_text(place->name));
}

bool digest_parse(char **line, Digest *digest)
{
    const char *word = text_split(line, ' ');
    size_t digits = sizeof digest->text - 1;
    if (!word ||
        (strcmp(word, "-") != 0 && (strspn(word, "0123456789abcdef") != digits || word[digits])))
        return false;
    memcpy(digest->text, word, strlen(word) + 1);
    return true;
}

bool number_parse(char **line, long long *number)
{
    const char *word = text_split(line, ' ');
    return word && text_to_integer(word, number) && *number >= 0 && *number < INT64_MAX;
}
