/* Ironfist's creatures.xml, as far as it concerns sprites. */
#include "creatures_xml.h"

#include "creaturefs/base/limits.h"

#include <expat.h>
#include <string.h>

#define DEFAULT_MISSILE "ELF__MSL.ICN"

typedef struct {
    XML_Parser parser;
    SpeciesTable *table;
    Species *rows;
    bool in_creature;
    unsigned depth;
    const char *fault;
} Parse;

static const char *attribute(const XML_Char **attributes, const char *name)
{
    for (; *attributes; attributes += 2)
        if (strcmp(attributes[0], name) == 0)
            return attributes[1];
    return "";
}

static Name file_attribute(const XML_Char **attributes, const char *name)
{
    const char *value = attribute(attributes, name);
    return *value ? name_of_resource(bytes_of_text(value)) : NULL;
}

static void stop(Parse *parse, const char *fault)
{
    parse->fault = fault;
    XML_StopParser(parse->parser, XML_FALSE);
}

static void on_start(void *user, const XML_Char *element, const XML_Char **attributes)
{
    Parse *parse = user;
    if (++parse->depth == 1 && strcmp(element, "creatures") != 0)
        stop(parse, "the outermost element must be <creatures>");
    if (parse->depth > LIMIT_NESTING)
        stop(parse, "elements are nested too deeply");
    if (parse->depth == 2) {
        Species row = {name_for_tree(bytes_of_text(attribute(attributes, "name-singular")), false),
                       file_attribute(attributes, "icn"), file_attribute(attributes, "frm"),
                       file_attribute(attributes, "projectile"), false};
        /* Unused numbers have rows with no files. */
        parse->in_creature = strcmp(element, "creature") == 0 && row.icn && row.frm;
        if (parse->in_creature)
            APPEND(parse->table, parse->rows, parse->table->count) = row;
    }
    if (parse->depth == 3 && parse->in_creature && strcmp(element, "creature-attribute") == 0) {
        Species *row = &parse->rows[parse->table->count - 1];
        const char *name = attribute(attributes, "name");
        row->flies |= strcmp(name, "flies") == 0;
        if (!row->missile && strcmp(name, "shoots") == 0)
            row->missile = DEFAULT_MISSILE;
    }
}

static void on_end(void *user, const XML_Char *element)
{
    (void)element;
    ((Parse *)user)->depth--;
}

/* Windows editors declare their code page, which for names in ASCII is as good as Latin-1. */
static int on_unknown_encoding(void *user, const XML_Char *name, XML_Encoding *encoding)
{
    (void)user, (void)name;
    *encoding = (XML_Encoding){0};
    for (int byte = 0; byte < 256; byte++)
        encoding->map[byte] = byte;
    return XML_STATUS_OK;
}

SpeciesTable *creatures_xml_parse(Bytes text, Error *error)
{
    if (text.size > LIMIT_XML)
        return FAIL_NULL(error, EFBIG,
                         "%zu bytes are more than the 16 MiB that an XML file may have", text.size);
    SCOPED SpeciesTable *table = NEW(SpeciesTable);
    Parse parse = {.parser = XML_ParserCreate(NULL), .table = table};
    if (!parse.parser)
        return FAIL_NULL(error, ENOMEM, "out of memory");
    XML_SetUserData(parse.parser, &parse);
    XML_SetElementHandler(parse.parser, on_start, on_end);
    XML_SetUnknownEncodingHandler(parse.parser, on_unknown_encoding, NULL);
    bool sound =
        XML_Parse(parse.parser, (const char *)text.data, (int)text.size, XML_TRUE) ==
            XML_STATUS_OK ||
        FAIL_LINE(error, (unsigned)XML_GetCurrentLineNumber(parse.parser), "%s",
                  parse.fault ? parse.fault : XML_ErrorString(XML_GetErrorCode(parse.parser)));
    XML_ParserFree(parse.parser);
    table->rows = parse.rows;
    return sound ? hold(table) : NULL;
}
