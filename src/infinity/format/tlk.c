#include "tlk.h"

#include "creaturefs/base/name.h"
#include "creaturefs/base/reader.h"
#include "creaturefs/base/text.h"

#define COUNT_AT 0x0A
#define ENTRY_RECORD 26
#define ENTRY_TEXT_AT 18
#define LONGEST_CHARACTER 4

/* Where Windows-1252 differs from Latin-1: its bytes 0x80 to 0x9F. */
static const uint16_t windows_characters[32] = {
    0x20AC, ' ',    0x201A, 0x0192, 0x201E, 0x2026, 0x2020, 0x2021, 0x02C6, 0x2030, 0x0160,
    0x2039, 0x0152, ' ',    0x017D, ' ',    ' ',    0x2018, 0x2019, 0x201C, 0x201D, 0x2022,
    0x2013, 0x2014, 0x02DC, 0x2122, 0x0161, 0x203A, 0x0153, ' ',    0x017E, 0x0178,
};

Tlk *tlk_read(const Blob *content, Error *error)
{
    Bytes bytes = bytes_of(content);
    if (!bytes_begin_with(bytes, "TLK V1  "))
        return FAIL_NULL(error, EDAMAGED, "offset 0: the signature is not that of a TLK V1");
    Reader header = reader_at(bytes, COUNT_AT);
    uint32_t count = reader_u32(&header);
    Reader texts = reader_at(bytes, reader_u32(&header));
    reader_holds(&header, count, ENTRY_RECORD);
    if (!reader_check(&header, "the list of entries", error))
        return NULL;
    Tlk *table = NEW(Tlk);
    object_adopt(table, hold(content));
    table->entries = reader_bytes(&header, (size_t)count * ENTRY_RECORD);
    table->texts = reader_bytes(&texts, reader_left(&texts));
    return table;
}

static Bytes stored_text(const Tlk *table, int32_t number)
{
    Reader entry = reader_at(table->entries, 0);
    if (number >= 0 && reader_holds(&entry, (uint64_t)number + 1, ENTRY_RECORD))
        reader_take(&entry, (size_t)number * ENTRY_RECORD + ENTRY_TEXT_AT);
    else
        entry.failed = true;
    Reader text = reader_at(table->texts, reader_u32(&entry));
    return reader_bytes(&text, reader_u32(&entry));
}

/* Only the characters that begin within `most` bytes are looked at. */
static bool is_utf8(Bytes text, size_t most)
{
    for (size_t at = 0; at < MIN(text.size, most);) {
        size_t length =
            text.data[at] < 0x80 ? 1 : wide_character_length(text.data + at, text.size - at);
        if (!length)
            return false;
        at += length;
    }
    return true;
}

static size_t encode_windows_byte(uint8_t byte, uint8_t *out)
{
    unsigned code = byte >= 0x80 && byte < 0xA0 ? windows_characters[byte - 0x80] : byte;
    size_t length = 1U + (code >= 0x80) + (code >= 0x800);
    static const uint8_t leads[] = {0, 0, 0xC0, 0xE0};
    for (size_t i = length; --i; code >>= 6)
        out[i] = (uint8_t)(0x80 | (code & 0x3F));
    out[0] = (uint8_t)(leads[length] | code);
    return length;
}

char *tlk_line(const Tlk *table, int32_t number, size_t most)
{
    Bytes text = stored_text(table, number);
    bool is_unicode = is_utf8(text, most);
    SCOPED Blob *line = blob_new();
    for (size_t at = 0; at < MIN(text.size, most) && text.data[at];) {
        uint8_t character[LONGEST_CHARACTER], byte = text.data[at];
        size_t length;
        if (is_unicode && byte >= 0x80) {
            length = wide_character_length(text.data + at, text.size - at);
            memcpy(character, text.data + at, length);
            at += length;
        } else {
            length = encode_windows_byte(byte < ' ' || byte == 0x7F ? ' ' : byte, character);
            at++;
        }
        if (line->size + length > most)
            break;
        blob_append(line, character, length);
    }
    return text_format("%s", text_trim(blob_text(line)));
}
