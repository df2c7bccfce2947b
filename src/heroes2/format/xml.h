/* A small XML file as a tree of elements, read by expat. Text between elements is not kept. */
#pragma once

#include "creaturefs/base/blob.h"

typedef struct {
    const char *name, *value;
} XmlAttribute;

typedef struct XmlElement XmlElement;

/* An object, which has adopted its children. */
struct XmlElement {
    const char *name;
    XmlAttribute *attributes;
    XmlElement **children;
    size_t attribute_count, child_count;
    /* Where it was read: its first byte, that of its end tag, and the one after it. All are 0 for a
     * new one, and the last two are equal for one that has no end tag. */
    size_t start, end_tag, end;
    unsigned line;
};

/* A comment, or something else that is no element. */
typedef struct {
    const char *kind; /* with its article */
    unsigned line;
} XmlAside;

/* An object. */
typedef struct {
    const XmlElement *root;
    XmlAside *asides;
    size_t aside_count;
} Xml;

/* `root` is the name that the outermost element must have. */
Xml *xml_parse(Bytes text, const char *root, Error *error);
/* Borrowed, or NULL. */
const char *xml_attribute(const XmlElement *element, const char *name);
/* False unless it is there and is a whole number. */
bool xml_number(const XmlElement *element, const char *name, long long *value);

XmlElement *xml_new(const char *name);
XmlElement *xml_copy(const XmlElement *element);
/* Replaces or adds an attribute. */
void xml_set(XmlElement *element, const char *name, const char *value);
/* Takes over the hold on `child`, and returns it borrowed. */
XmlElement *xml_add(XmlElement *element, XmlElement *child);

/* The text with `element` in place of `old`, a child of the root, or after the last child if `old`
 * is NULL. All else keeps its bytes. */
Blob *xml_splice(Bytes text, const XmlElement *root, const XmlElement *old,
                 const XmlElement *element, Error *error);
