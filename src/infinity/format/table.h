/* 2DA: a table of words, perhaps obfuscated. */
#pragma once

#include "creaturefs/base/blob.h"

typedef struct {
    const char **cells; /* the first is the row's name */
    size_t count;
} TableRow;

/* An object. */
typedef struct {
    const char *fallback; /* stands for the cells that a row lacks */
    TableRow *rows;
    size_t count;
} Table;

Table *table_read(Bytes bytes, Error *error);
/* Column 0 is the row's name. Borrowed. */
const char *table_cell(const Table *table, size_t row, size_t column);
/* Decimal, or hex after 0x. -1 if the cell is no such number. */
long table_number(const Table *table, size_t row, size_t column);
