#include "creaturefs/base/name.h"

#include "creaturefs/base/hash.h"
#include "creaturefs/base/map.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define POOL_BLOCK 65536
/* Leaves room in a file name for suffixes such as ".error.txt". */
#define LONGEST_SAFE_NAME 200

static struct {
    Map *by_hash; /* also owns the blocks */
    char *free;
    size_t room;
} pool;

/* Returns the name, or NULL with the key under which it belongs. */
static Name find(Bytes text, uint64_t *key)
{
    if (!pool.by_hash)
        pool.by_hash = map_new();
    for (*key = hash_bytes(0, text);; ++*key) {
        Name name = map_get(pool.by_hash, *key);
        if (!name || bytes_equal(bytes_of_text(name), text))
            return name;
    }
}

static Name intern(Bytes text)
{
    uint64_t key;
    Name known = find(text, &key);
    if (known)
        return known;
    if (pool.room <= text.size) {
        pool.room = MAX(POOL_BLOCK, text.size + 1);
        pool.free = object_alloc(pool.by_hash, pool.room, 1);
    }
    Name name = memcpy(pool.free, text.data, text.size);
    pool.free += text.size + 1;
    pool.room -= text.size + 1;
    map_put(pool.by_hash, key, name);
    return name;
}

Name name_of(const char *text)
{
    return intern(bytes_of_text(text));
}

Name name_if_known(const char *text)
{
    uint64_t key;
    return find(bytes_of_text(text), &key);
}

Name name_format(const char *format, ...)
{
    SCOPED Blob *text = blob_new();
    BLOB_PRINT_REST(text, format);
    return name_of(blob_text(text));
}

size_t wide_character_length(const uint8_t *at, size_t left)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    size_t length = at[0] >= 0xF8   ? 0
                    : at[0] >= 0xF0 ? 4
                    : at[0] >= 0xE0 ? 3
                    : at[0] >= 0xC0 ? 2
                                    : 0;
    if (!length || length > left)
        return 0;
    uint32_t code = at[0] & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((at[i] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (at[i] & 0x3FU);
    }
    /* Unicode's own controls and line breaks would split a line for some readers. */
    bool breaks_lines = code < 0xA0 || code == 0x2028 || code == 0x2029;
    bool is_character =
        code >= least[length] && code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF);
    return is_character && !breaks_lines ? length : 0;
}

/* Copies a name's safe form into `out`, which has room for the longest. Returns its length. */
static size_t make_safe(Bytes raw, char *out)
{
    size_t length = 0;
    for (size_t at = 0; at < raw.size && raw.data[at]; at++) {
        size_t whole = length;
        uint8_t byte = raw.data[at];
        size_t wide = wide_character_length(raw.data + at, raw.size - at);
        if (wide) {
            memcpy(out + length, raw.data + at, wide);
            length += wide;
            at += wide - 1;
        } else if (byte >= 0xA0) {
            out[length++] = (char)(0xC0 | byte >> 6);
            out[length++] = (char)(0x80 | (byte & 0x3F));
        } else if (byte < ' ' || byte >= 0x7F || byte == '/' || byte == '\\') {
            length += (size_t)snprintf(out + length, 4, "%%%02X", byte);
        } else {
            out[length++] = (char)byte;
        }
        if (length > LONGEST_SAFE_NAME) {
            length = whole;
            break;
        }
    }
    out[length] = 0;
    return length;
}

Name name_of_resource(Bytes raw)
{
    char safe[LONGEST_SAFE_NAME + 8];
    size_t length = make_safe(raw, safe);
    if (!length)
        return name_of("%00");
    if (strcmp(safe, ".") == 0 || strcmp(safe, "..") == 0)
        return name_format("%%2E%s", safe + 1);
    for (size_t i = 0; i < length; i++)
        if (safe[i] >= 'a' && safe[i] <= 'z')
            safe[i] = (char)(safe[i] - 'a' + 'A');
    return name_of(safe);
}

Name name_for_tree(Bytes raw, bool keep_underscores)
{
    char safe[LONGEST_SAFE_NAME + 8];
    size_t length = make_safe(raw, safe);
    while (length && safe[length - 1] == ' ')
        safe[--length] = 0;
    char *start = safe + strspn(safe, " ._-");
    for (char *at = start; *at; at++) {
        if (*at >= 'A' && *at <= 'Z')
            *at = (char)(*at - 'A' + 'a');
        else if (*at == ' ' || (*at == '_' && !keep_underscores))
            *at = '-';
    }
    return name_of(start);
}

const char *name_extension(const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot ? dot + 1 : "";
}

bool has_extension(const char *name, const char *extension)
{
    return strcasecmp(name_extension(name), extension) == 0;
}

Name name_stem(const char *name)
{
    const char *dot = strrchr(name, '.');
    return intern((Bytes){(const uint8_t *)name, dot ? (size_t)(dot - name) : strlen(name)});
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void names_sort(const char **names, size_t count)
{
    if (count)
        qsort(names, count, sizeof *names, compare_names);
}
