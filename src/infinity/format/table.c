#include "table.h"
#include "obfuscation.h"

#include "creaturefs/base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t"

enum { SIGNATURE_LINE, FALLBACK_LINE, COLUMNS_LINE, FIRST_ROW_LINE };

static TableRow read_row(Table *table, char *line)
{
    TableRow row = {0};
    char *rest;
    for (char *cell = strtok_r(line, BLANKS, &rest); cell; cell = strtok_r(NULL, BLANKS, &rest))
        APPEND(table, row.cells, row.count) = cell;
    return row;
}

/* Installers append columns after a line's CR, so a CR ends a line only where nothing else does. */
static char *table_text(Bytes bytes, Error *error)
{
    SCOPED Blob *plain = unscramble_text(bytes, error);
    if (!plain)
        return NULL;
    bool has_line_feeds = memchr(plain->data, '\n', plain->size);
    for (size_t i = 0; has_line_feeds && i < plain->size; i++)
        if (plain->data[i] == '\r')
            plain->data[i] = ' ';
    return text_decode(bytes_of(plain), error);
}

/* The games read a table whatever its first line says. */
Table *table_read(Bytes bytes, Error *error)
{
    SCOPED Table *table = NEW(Table);
    char *rest = object_adopt(table, table_text(bytes, error));
    if (!rest)
        return NULL;
    size_t place = SIGNATURE_LINE;
    while (rest) {
        char *line = text_trim(text_split(&rest, '\n'));
        if (!*line || *line == '#' || *line == '/')
            continue;
        if (place == FALLBACK_LINE)
            table->fallback = strsep(&line, BLANKS);
        else if (place >= FIRST_ROW_LINE)
            APPEND(table, table->rows, table->count) = read_row(table, line);
        place++;
    }
    if (place <= COLUMNS_LINE)
        return FAIL_NULL(error, EDAMAGED, "it ends before the line that names a 2DA's columns");
    return hold(table);
}

const char *table_cell(const Table *table, size_t row, size_t column)
{
    bool is_there = row < table->count && column < table->rows[row].count;
    return is_there ? table->rows[row].cells[column] : table->fallback;
}

long table_number(const Table *table, size_t row, size_t column)
{
    const char *cell = table_cell(table, row, column);
    char *end;
    long number = strtol(cell, &end, strncasecmp(cell, "0x", 2) == 0 ? 16 : 10);
    return isdigit((unsigned char)*cell) && !*end ? number : -1;
}
