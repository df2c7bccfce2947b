#include "fields.h"

#include "creaturefs/base/file.h"
#include "creaturefs/base/path.h"
#include "creaturefs/base/text.h"

#include <limits.h>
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

bool place_equal(const ResourcePlace *a, const ResourcePlace *b)
{
    return a->name == b->name && a->kind == b->kind && a->path == b->path;
}

void field_print(Blob *text, const char *value)
{
    SCOPED char *word = text_escape(value);
    blob_printf(text, " %s", word);
}

void path_print(Blob *text, const char *path, const char *folder)
{
    SCOPED char *base = path_parent(folder);
    SCOPED char *relative = path_relative(path, base);
    field_print(text, relative);
}

void place_print(Blob *text, const ResourcePlace *place, const char *folder)
{
    field_print(text, place->name);
    field_print(text, place->kind);
    path_print(text, place->path, folder);
}

FieldReader *field_reader_new(const char *folder)
{
    FieldReader *reader = NEW(FieldReader);
    reader->base = object_adopt(reader, path_parent(folder));
    reader->paths = object_adopt(reader, map_new());
    return reader;
}

Name field_parse(FieldReader *reader)
{
    char *word = text_split(&reader->line, ' ');
    if (!word || !*text_unescape(word))
        return NULL;
    return name_of(word);
}

/* The resolved path as it is spelt on disk now. One that is not there keeps its spelling. */
static char *respell(const char *resolved, Error *error)
{
    FileFacts facts;
    if (!file_examine(resolved, &facts, error))
        return NULL;
    if (facts.stamp || strcmp(resolved, "/") == 0 || strlen(resolved) >= PATH_MAX)
        return text_format("%s", resolved);
    SCOPED char *old_parent = path_parent(resolved);
    SCOPED char *parent = respell(old_parent, error);
    if (!parent)
        return NULL;
    SCOPED char *path = path_join(parent, path_base(resolved));
    SCOPED char *found = folder_find(parent, path_base(resolved), error);
    if (!found && is_unreadable(error))
        return NULL;
    return path_resolve(found ? found : path, error);
}

Name path_parse(FieldReader *reader)
{
    Name relative = field_parse(reader);
    if (!relative)
        return NULL;
    Name known = map_get(reader->paths, key_of(relative));
    if (known)
        return known;
    Error error;
    SCOPED char *joined = path_join(reader->base, relative);
    SCOPED char *resolved = path_resolve(joined, &error);
    SCOPED char *path = NULL;
    if (resolved)
        path = respell(resolved, &error);
    if (!path && is_unreadable(&error))
        reader->trouble = error;
    if (!path)
        return NULL;
    map_put(reader->paths, key_of(relative), name_of(path));
    return name_of(path);
}

bool place_parse(FieldReader *reader, ResourcePlace *place)
{
    place->name = field_parse(reader);
    place->kind = field_parse(reader);
    place->path = path_parse(reader);
    return place->name && place->kind && place->path &&
           place->name == name_of_resource(bytes_of_text(place->name));
}

bool digest_parse(FieldReader *reader, Digest *digest)
{
    const char *word = text_split(&reader->line, ' ');
    size_t digits = sizeof digest->text - 1;
    if (!word ||
        (strcmp(word, "-") != 0 && (strspn(word, "0123456789abcdef") != digits || word[digits])))
        return false;
    memcpy(digest->text, word, strlen(word) + 1);
    return true;
}

bool number_parse(FieldReader *reader, long long *number)
{
    const char *word = text_split(&reader->line, ' ');
    return word && text_to_integer(word, number) && *number >= 0 && *number < INT64_MAX;
}
