#include "creatures_xml.h"

#include <string.h>

static Name resource_in(const XmlElement *element, const char *attribute)
{
    const char *value = xml_attribute(element, attribute);
    return value && *value ? name_of_resource(bytes_of_text(value)) : NULL;
}

const char *trait_of(const XmlElement *child)
{
    if (strcmp(child->name, "creature-attribute") != 0)
        return NULL;
    const char *name = xml_attribute(child, "name");
    return name ? name : "";
}

static bool has_trait(const XmlElement *element, const char *wanted)
{
    for (size_t i = 0; i < element->child_count; i++) {
        const char *trait = trait_of(element->children[i]);
        if (trait && strcmp(trait, wanted) == 0)
            return true;
    }
    return false;
}

/* False for an unused number, whose element names no files. */
static bool read_row(const XmlElement *element, Species *row)
{
    const char *name = xml_attribute(element, "name-singular");
    long long number;
    bool has_number = xml_number(element, "id", &number) && number >= 0 && number <= LAST_NUMBER;
    *row = (Species){
        has_number ? (int)number : NO_NUMBER, name_for_tree(bytes_of_text(name ? name : ""), false),
        resource_in(element, "icn"),          resource_in(element, "frm"),
        resource_in(element, "projectile"),   resource_in(element, "short-name"),
        has_trait(element, "flies"),          has_trait(element, "shoots")};
    if (row->shoots && !row->missile)
        row->missile = name_of(DEFAULT_MISSILE);
    return strcmp(element->name, "creature") == 0 && row->icn && row->frm;
}

SpeciesTable *creatures_xml_parse(Bytes text, Error *error)
{
    const Xml *xml = xml_parse(text, "creatures", error);
    if (!xml)
        return NULL;
    SpeciesTable *table = NEW(SpeciesTable);
    Species *rows = object_alloc(table, xml->root->child_count, sizeof *rows);
    *table = (SpeciesTable){rows, .xml = object_adopt(table, xml)};
    for (size_t i = 0; i < xml->root->child_count; i++)
        table->count += read_row(xml->root->children[i], &rows[table->count]);
    return table;
}

const XmlElement *species_element(const SpeciesTable *table, const Species *species)
{
    for (size_t i = 0; table->xml && i < table->xml->root->child_count; i++) {
        const XmlElement *element = table->xml->root->children[i];
        Species row;
        if (read_row(element, &row) && row.number == species->number && row.icn == species->icn &&
            row.frm == species->frm)
            return element;
    }
    return NULL;
}
