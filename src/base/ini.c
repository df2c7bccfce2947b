#include "creaturefs/base/ini.h"

#include "creaturefs/base/limits.h"
#include "creaturefs/base/text.h"

#include <ini.h>
#include <string.h>

#define BEGIN_MARK "creaturefs: begin"
#define END_MARK "creaturefs: end"

typedef struct {
    char *rest; /* the lines not yet read */
    IniMode mode;
    IniEntry entry;
    IniVisitor visit;
    void *context;
    Error *error;
    bool failed;
} IniParser;

static char *without_comment(char *line)
{
    for (char *at = line; *at; at++) {
        bool starts_word = at == line || at[-1] == ' ' || at[-1] == '\t';
        if (*at == ';' || (starts_word && (*at == '#' || strncmp(at, "//", 2) == 0))) {
            *at = 0;
            break;
        }
    }
    return text_trim(line);
}

static void deliver(IniParser *parser, const char *key)
{
    parser->entry.key = key;
    parser->failed = !parser->visit(parser->context, &parser->entry, parser->error);
    if (parser->failed && !parser->error->line)
        parser->error->line = parser->entry.line;
}

static void reject(IniParser *parser, const char *line)
{
    if (parser->mode == INI_LENIENT)
        return;
    parser->failed = true;
    error_set_line(parser->error, parser->entry.line, "\"%.60s\" is not of the form key=value",
                   line);
}

/* inih would not tell us of a section with no keys, and would cut a long name. */
static void open_section(IniParser *parser, char *line)
{
    size_t last = strlen(line) - 1;
    if (line[last] != ']') {
        reject(parser, line);
        return;
    }
    line[last] = 0;
    parser->entry.section = text_trim(line + 1);
    parser->entry.value = line + last;
    deliver(parser, NULL);
}

/* Gives inih the next line up to its '='. The value stays with us, since inih's line buffer would
 * cut a long one and parse the rest as a line of its own. */
static char *next_line(char *buffer, int room, void *stream)
{
    IniParser *parser = stream;
    while (!parser->failed && parser->rest) {
        char *line = without_comment(text_split(&parser->rest, '\n'));
        parser->entry.line++;
        size_t key_length = strcspn(line, "=:");
        if (*line == '[') {
            open_section(parser, line);
        } else if (key_length && line[key_length] == '=' && key_length + 3 < (size_t)room) {
            memcpy(buffer, line, key_length + 1);
            memcpy(buffer + key_length + 1, "\n", 2);
            parser->entry.value = text_trim(line + key_length + 1);
            return buffer;
        } else if (*line) {
            reject(parser, line);
        }
    }
    return NULL;
}

static int on_key(void *user, const char *section, const char *key, const char *value)
{
    (void)section;
    (void)value;
    deliver(user, key);
    return 1;
}

bool ini_read(Bytes bytes, IniMode mode, IniVisitor visit, void *context, Error *error)
{
    if (bytes.size > LIMIT_INI)
        return FAIL(error, EFBIG, "%zu bytes are more than the 1 MiB that an INI may have",
                    bytes.size);
    SCOPED char *text = text_decode(bytes, error);
    if (!text)
        return false;
    IniParser parser = {text, mode, {.section = ""}, visit, context, error, false};
    if (ini_parse_stream(next_line, &parser, on_key, &parser) != 0 && !parser.failed)
        return FAIL(error, EINVAL, "it cannot be read as an INI");
    return !parser.failed;
}

void ini_begin(Blob *text)
{
    blob_printf(text,
                "; " BEGIN_MARK " (keep this line and the last: they show that a save is whole)\n");
}

void ini_end(Blob *text)
{
    blob_printf(text, "; " END_MARK "\n");
}

Proof ini_prove(Bytes bytes)
{
    Error ignored;
    SCOPED char *text = bytes.size <= LIMIT_INI ? text_decode(bytes, &ignored) : NULL;
    const char *begin = text ? strcasestr(text, BEGIN_MARK) : NULL;
    if (!begin)
        return PROOF_NONE;
    return strcasestr(begin, END_MARK) ? PROOF_WHOLE : PROOF_CUT_SHORT;
}

static void append_escaped(Blob *text, Bytes value)
{
    for (size_t i = 0; i < value.size; i++) {
        uint8_t byte = value.data[i];
        bool starts_comment = byte == ';' || (byte == '#' && i && value.data[i - 1] == ' ');
        if (byte < ' ' || byte == 0x7F || starts_comment)
            blob_printf(text, "%%%02X", byte);
        else
            blob_u8(text, byte);
    }
}

char *ini_escape(const char *value)
{
    SCOPED Blob *text = blob_new();
    append_escaped(text, bytes_of_text(value));
    return text_copy(bytes_of(text));
}

void ini_put(Blob *text, const char *key, const char *format, ...)
{
    SCOPED Blob *value = blob_new();
    BLOB_PRINT_REST(value, format);
    blob_printf(text, "%s=", key);
    append_escaped(text, bytes_of(value));
    blob_u8(text, '\n');
}
