#include "xml.h"

#include "creaturefs/base/limits.h"
#include "creaturefs/base/text.h"

#include <expat.h>
#include <string.h>

#define INDENT 4

/* Elements */

static const char *own_text(XmlElement *element, const char *text)
{
    size_t size = strlen(text) + 1;
    return memcpy(object_alloc(element, size, 1), text, size);
}

static void add_attribute(XmlElement *element, const char *name, const char *value)
{
    XmlAttribute attribute = {own_text(element, name), own_text(element, value)};
    APPEND(element, element->attributes, element->attribute_count) = attribute;
}

static XmlAttribute *find_attribute(const XmlElement *element, const char *name)
{
    for (size_t i = 0; i < element->attribute_count; i++)
        if (strcmp(element->attributes[i].name, name) == 0)
            return &element->attributes[i];
    return NULL;
}

const char *xml_attribute(const XmlElement *element, const char *name)
{
    const XmlAttribute *attribute = find_attribute(element, name);
    return attribute ? attribute->value : NULL;
}

bool xml_number(const XmlElement *element, const char *name, long long *value)
{
    const char *text = xml_attribute(element, name);
    return text && text_to_integer(text, value);
}

XmlElement *xml_new(const char *name)
{
    XmlElement *element = NEW(XmlElement);
    element->name = own_text(element, name);
    return element;
}

void xml_set(XmlElement *element, const char *name, const char *value)
{
    XmlAttribute *attribute = find_attribute(element, name);
    if (attribute)
        attribute->value = own_text(element, value);
    else
        add_attribute(element, name, value);
}

XmlElement *xml_add(XmlElement *element, XmlElement *child)
{
    APPEND(element, element->children, element->child_count) = object_adopt(element, child);
    return child;
}

XmlElement *xml_copy(const XmlElement *element)
{
    XmlElement *copy = xml_new(element->name);
    for (size_t i = 0; i < element->attribute_count; i++)
        add_attribute(copy, element->attributes[i].name, element->attributes[i].value);
    for (size_t i = 0; i < element->child_count; i++)
        xml_add(copy, xml_copy(element->children[i]));
    return copy;
}

/* Reading */

typedef struct {
    XML_Parser parser;
    Xml *xml;
    XmlElement *open[LIMIT_NESTING];
    size_t depth, element_count;
    const char *fault;
} Parse;

static unsigned line_of(const Parse *parse)
{
    return (unsigned)XML_GetCurrentLineNumber(parse->parser);
}

static void on_start(void *user, const XML_Char *name, const XML_Char **attributes)
{
    Parse *parse = user;
    if (parse->depth == LIMIT_NESTING)
        parse->fault = "elements are nested too deeply";
    if (++parse->element_count > LIMIT_XML_ELEMENTS)
        parse->fault = "it has too many elements";
    if (parse->fault) {
        XML_StopParser(parse->parser, XML_FALSE);
        return;
    }
    XmlElement *element = xml_new(name);
    for (; *attributes; attributes += 2)
        add_attribute(element, attributes[0], attributes[1]);
    element->start = (size_t)XML_GetCurrentByteIndex(parse->parser);
    element->line = line_of(parse);
    if (parse->depth)
        xml_add(parse->open[parse->depth - 1], element);
    else
        parse->xml->root = object_adopt(parse->xml, element);
    parse->open[parse->depth++] = element;
}

static void on_end(void *user, const XML_Char *name)
{
    (void)name;
    Parse *parse = user;
    if (parse->fault)
        return;
    XmlElement *element = parse->open[--parse->depth];
    element->end_tag = (size_t)XML_GetCurrentByteIndex(parse->parser);
    element->end = element->end_tag + (size_t)XML_GetCurrentByteCount(parse->parser);
}

static void add_aside(Parse *parse, const char *kind)
{
    APPEND(parse->xml, parse->xml->asides, parse->xml->aside_count) =
        (XmlAside){kind, line_of(parse)};
}

static void on_comment(void *user, const XML_Char *text)
{
    (void)text;
    add_aside(user, "a comment");
}

static void on_declaration(void *user, const XML_Char *version, const XML_Char *encoding,
                           int standalone)
{
    (void)version, (void)encoding, (void)standalone;
    add_aside(user, "an <?xml?> declaration");
}

static void on_instruction(void *user, const XML_Char *target, const XML_Char *text)
{
    (void)target, (void)text;
    add_aside(user, "a <? ?> instruction");
}

static void on_doctype(void *user)
{
    add_aside(user, "a DOCTYPE declaration");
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

Xml *xml_parse(Bytes text, const char *root, Error *error)
{
    if (text.size > LIMIT_XML)
        return FAIL_NULL(error, EFBIG,
                         "%zu bytes are more than the 16 MiB that an XML file may have", text.size);
    SCOPED Xml *xml = NEW(Xml);
    Parse parse = {.parser = XML_ParserCreate(NULL), .xml = xml};
    if (!parse.parser)
        return FAIL_NULL(error, ENOMEM, "out of memory");
    XML_SetUserData(parse.parser, &parse);
    XML_SetElementHandler(parse.parser, on_start, on_end);
    XML_SetCommentHandler(parse.parser, on_comment);
    XML_SetXmlDeclHandler(parse.parser, on_declaration);
    XML_SetProcessingInstructionHandler(parse.parser, on_instruction);
    XML_SetEndDoctypeDeclHandler(parse.parser, on_doctype);
    XML_SetUnknownEncodingHandler(parse.parser, on_unknown_encoding, NULL);
    bool sound =
        XML_Parse(parse.parser, (const char *)text.data, (int)text.size, XML_TRUE) == XML_STATUS_OK;
    if (xml->root && strcmp(xml->root->name, root) != 0)
        sound = FAIL_LINE(error, xml->root->line, "the outermost element must be <%s>", root);
    else if (!sound)
        error_set_line(error, line_of(&parse), "%s",
                       parse.fault ? parse.fault : XML_ErrorString(XML_GetErrorCode(parse.parser)));
    XML_ParserFree(parse.parser);
    return sound ? hold(xml) : NULL;
}

/* Writing */

static void print_value(Blob *out, const char *value)
{
    for (const uint8_t *at = (const uint8_t *)value; *at; at++) {
        if (*at < ' ' || strchr("&<>\"", *at))
            blob_printf(out, "&#%d;", *at);
        else
            blob_u8(out, *at);
    }
}

/* Its first line is not indented, and its last is not ended. */
static void print_element(Blob *out, const XmlElement *element, int depth, const char *line_end)
{
    blob_printf(out, "<%s", element->name);
    for (size_t i = 0; i < element->attribute_count; i++) {
        blob_printf(out, " %s=\"", element->attributes[i].name);
        print_value(out, element->attributes[i].value);
        blob_u8(out, '"');
    }
    blob_printf(out, element->child_count ? ">" : "/>");
    for (size_t i = 0; i < element->child_count; i++) {
        blob_printf(out, "%s%*s", line_end, INDENT * (depth + 1), "");
        print_element(out, element->children[i], depth + 1, line_end);
    }
    if (element->child_count)
        blob_printf(out, "%s%*s</%s>", line_end, INDENT * depth, "", element->name);
}

Blob *xml_splice(Bytes text, const XmlElement *root, const XmlElement *old,
                 const XmlElement *element, Error *error)
{
    if (memchr(text.data, 0, text.size))
        return FAIL_NULL(error, EINVAL, "it is in UTF-16; save it as UTF-8 first");
    const char *line_end = memchr(text.data, '\r', text.size) ? "\r\n" : "\n";
    Blob *out = blob_new();
    size_t rest = old ? old->end : root->end_tag;
    bool has_no_end_tag = root->end_tag == root->end;
    if (old) {
        blob_append(out, text.data, old->start);
    } else if (has_no_end_tag) {
        blob_append(out, text.data, root->end - strlen("/>"));
        blob_printf(out, ">%s%*s", line_end, INDENT, "");
    } else {
        blob_append(out, text.data, root->end_tag);
        blob_printf(out, "%*s", INDENT, "");
    }
    print_element(out, element, 1, line_end);
    if (!old)
        blob_printf(out, "%s", line_end);
    if (has_no_end_tag)
        blob_printf(out, "</%s>", root->name);
    blob_append(out, text.data + rest, text.size - rest);
    return out;
}
