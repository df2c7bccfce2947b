#include "creaturefs/base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t\r\n\f\v"
#define DOS_END_OF_FILE 0x1A
#define LONGEST_COMPARED_WORD 80

char *text_copy(Bytes bytes)
{
    char *text = object_new(bytes.size + 1);
    return bytes.size ? memcpy(text, bytes.data, bytes.size) : text;
}

char *text_format(const char *format, ...)
{
    SCOPED Blob *text = blob_new();
    BLOB_PRINT_REST(text, format);
    return text_copy(bytes_of(text));
}

char *text_lower(const char *text)
{
    char *lower = text_copy(bytes_of_text(text));
    for (char *at = lower; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    return lower;
}

char *text_trim(char *text)
{
    text += strspn(text, BLANKS);
    for (size_t end = strlen(text); end && strchr(BLANKS, text[end - 1]); end--)
        text[end - 1] = 0;
    return text;
}

/* How many bytes of UTF-8 follow the first of a character; 0 if they are not all there. */
static size_t continuation_length(const uint8_t *first)
{
    size_t length = (size_t)(*first >= 0xC2) + (*first >= 0xE0) + (*first >= 0xF0);
    for (size_t i = 1; i <= length; i++)
        if ((first[i] & 0xC0) != 0x80)
            return 0;
    return length;
}

void text_make_visible(char *text, const char *kept)
{
    for (uint8_t *at = (uint8_t *)text; *at; at++) {
        size_t more = continuation_length(at);
        /* Terminals also obey the characters from 0x7F to 0x9F, in UTF-8 and as single bytes. */
        unsigned code = *at == 0xC2 && more ? at[1] : *at;
        if ((code < ' ' && !strchr(kept, *at)) || (code >= 0x7F && code <= 0x9F))
            memset(at, '?', more + 1);
        at += more;
    }
}

void text_make_utf8(char *text)
{
    for (uint8_t *at = (uint8_t *)text; *at; at++) {
        size_t more = continuation_length(at);
        if (*at >= 0x80 && !more)
            *at = '?';
        at += more;
    }
}

bool text_to_integer(const char *text, long long *value)
{
    const char *digits = text + (*text == '-' || *text == '+');
    if (!*digits || digits[strspn(digits, "0123456789")])
        return false;
    *value = strtoll(text, NULL, 10);
    return true;
}

char *text_split(char **rest, char separator)
{
    return strsep(rest, (char[]){separator, 0});
}

/* Halves of a surrogate pair are encoded one by one: they can only matter inside a comment. */
static Blob *from_utf16(Bytes bytes, bool big_endian)
{
    Blob *out = blob_new();
    for (size_t at = 0; at + 1 < bytes.size; at += 2) {
        unsigned unit = (unsigned)bytes.data[at + !big_endian] << 8 | bytes.data[at + big_endian];
        if (unit >= 0x800) {
            blob_u8(out, 0xE0 | unit >> 12);
            blob_u8(out, 0x80 | (unit >> 6 & 0x3F));
        } else if (unit >= 0x80) {
            blob_u8(out, 0xC0 | unit >> 6);
        }
        blob_u8(out, unit >= 0x80 ? 0x80 | (unit & 0x3F) : unit);
    }
    return out;
}

static Blob *as_single_bytes(Bytes bytes)
{
    if (bytes.size >= 2) {
        uint8_t first = bytes.data[0], second = bytes.data[1];
        if ((first == 0xFF && second == 0xFE) || (first && !second))
            return from_utf16(bytes, false);
        if ((first == 0xFE && second == 0xFF) || (!first && second))
            return from_utf16(bytes, true);
    }
    return blob_copy(bytes);
}

char *text_decode(Bytes bytes, Error *error)
{
    SCOPED Blob *raw = as_single_bytes(bytes);
    if (raw->size && raw->data[raw->size - 1] == DOS_END_OF_FILE)
        raw->size--;
    SCOPED char *text = object_new(raw->size + 1);
    size_t length = 0;
    unsigned line = 1;
    for (size_t at = 0; at < raw->size; at++) {
        Bytes rest = {raw->data + at, raw->size - at};
        char byte = (char)rest.data[0];
        if (!byte) {
            error_set_line(error, line, "a NUL byte: this is not UTF-8, UTF-16 or plain text");
            return NULL;
        }
        if (byte == '\xEF' && bytes_begin_with(rest, "\xEF\xBB\xBF")) {
            at += 2;
        } else if (byte == '\xC2' && bytes_begin_with(rest, "\xC2\xA0")) {
            /* A no-break space, as text pasted from a web page has. */
            text[length++] = ' ';
            at++;
        } else if (byte == '\r' || byte == '\n') {
            at += bytes_begin_with(rest, "\r\n");
            text[length++] = '\n';
            line++;
        } else {
            text[length++] = byte;
        }
    }
    return hold(text);
}

char *text_escape(const char *text)
{
    SCOPED Blob *word = blob_new();
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        if (*at <= ' ' || *at == '%')
            blob_printf(word, "%%%02X", *at);
        else
            blob_u8(word, *at);
    }
    return text_copy(bytes_of(word));
}

char *text_unescape(char *word)
{
    char *out = word;
    for (const char *at = word; *at; at++) {
        if (at[0] == '%' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2])) {
            *out++ = (char)strtol((char[]){at[1], at[2], 0}, NULL, 16);
            at += 2;
        } else {
            *out++ = *at;
        }
    }
    *out = 0;
    return word;
}

size_t text_distance(const char *a, const char *b)
{
    size_t width = strnlen(b, LONGEST_COMPARED_WORD), row[LONGEST_COMPARED_WORD + 1];
    for (size_t j = 0; j <= width; j++)
        row[j] = j;
    for (size_t i = 0; a[i] && i < LONGEST_COMPARED_WORD; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 0; j < width; j++) {
            size_t changed =
                diagonal + (tolower((unsigned char)a[i]) != tolower((unsigned char)b[j]));
            diagonal = row[j + 1];
            row[j + 1] = MIN(changed, MIN(row[j], diagonal) + 1);
        }
    }
    return row[width];
}
