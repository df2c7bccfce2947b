/* A creature's element in creatures.xml, where nothing has a default. */
#include "workshop.h"

#include "creaturefs/base/text.h"

#include <string.h>

#define SHOTS "12"

/* In the order of Ironfist's file. The statistics are those of a middling, neutral creature. */
static const XmlAttribute defaults[] = {
    {"id", ""},
    {"name-singular", ""},
    {"name-plural", ""},
    {"icn", ""},
    {"frm", ""},
    {"projectile", ""},
    {"cost", "200"},
    {"fight-value", "700"},
    {"fight-value-aux", "35"},
    {"growth", "4"},
    {"hp", "20"},
    {"faction", "6"},
    {"speed", "4"},
    {"attack", "6"},
    {"defense", "6"},
    {"shots", "0"},
    {"short-name", ""},
};

static const struct {
    const char *name, *minimum, *maximum;
} ranges[] = {{"damage", "3", "5"}, {"random-spawn", "12", "20"}};

static bool has_child(const XmlElement *element, const char *name)
{
    for (size_t i = 0; i < element->child_count; i++)
        if (strcmp(element->children[i]->name, name) == 0)
            return true;
    return false;
}

static void complete(XmlElement *element)
{
    for (size_t i = 0; i < COUNT_OF(defaults); i++)
        if (!xml_attribute(element, defaults[i].name))
            xml_set(element, defaults[i].name, defaults[i].value);
    for (size_t i = 0; i < COUNT_OF(ranges); i++) {
        if (has_child(element, ranges[i].name))
            continue;
        XmlElement *range = xml_add(element, xml_new(ranges[i].name));
        xml_set(range, "minimum", ranges[i].minimum);
        xml_set(range, "maximum", ranges[i].maximum);
    }
}

static void set_lower(XmlElement *element, const char *attribute, const char *value)
{
    SCOPED char *lower = text_lower(value);
    xml_set(element, attribute, lower);
}

static char *plural_of(const char *name)
{
    static const char *const endings[][2] = {
        {"man", "men"}, {"lf", "lves"}, {"ay", "ays"}, {"ey", "eys"},  {"oy", "oys"},  {"y", "ies"},
        {"s", "ses"},   {"x", "xes"},   {"z", "zes"},  {"ch", "ches"}, {"sh", "shes"},
    };
    size_t length = strlen(name);
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        size_t cut = strlen(endings[i][0]);
        if (cut <= length && strcmp(name + length - cut, endings[i][0]) == 0)
            return text_format("%.*s%s", (int)(length - cut), name, endings[i][1]);
    }
    return text_format("%ss", name);
}

static void set_names(XmlElement *element, const Species *species)
{
    SCOPED char *name = text_format("%s", species->name);
    for (char *hyphen = strchr(name, '-'); hyphen; hyphen = strchr(hyphen, '-'))
        *hyphen = ' ';
    SCOPED char *plural = plural_of(name);
    xml_set(element, "id", name_format("%d", species->number));
    xml_set(element, "name-singular", name);
    xml_set(element, "name-plural", plural);
    set_lower(element, "icn", species->icn);
    set_lower(element, "frm", species->frm);
    set_lower(element, "short-name", species->sounds);
}

/* `was` is what the element says so far. */
static void arm(XmlElement *element, const Species *species, const Species *was)
{
    if (species->missile && species->missile != was->missile)
        set_lower(element, "projectile", species->missile);
    if (!species->shoots || was->shoots)
        return;
    xml_set(xml_add(element, xml_new("creature-attribute")), "name", "shoots");
    long long shots;
    if (!xml_number(element, "shots", &shots) || shots <= 0)
        xml_set(element, "shots", SHOTS);
}

static bool put_element(H2Workshop *shop, const XmlElement *old, const XmlElement *element,
                        Error *error)
{
    Name name = name_of(CREATURES_FILE);
    SCOPED Blob *text = store_read(shop->tree->store, name, error);
    if (!text)
        return false;
    Blob *edited = xml_splice(bytes_of(text), shop->table->xml->root, old, element, error);
    return edited ? save_put(shop->save, name, edited, error) : FAIL_IN(error, "creatures.xml");
}

bool add_element(H2Workshop *shop, Error *error)
{
    if (!shop->table->xml)
        return true;
    const XmlElement *model = shop->like ? species_element(shop->table, shop->like) : NULL;
    SCOPED XmlElement *element = model ? xml_copy(model) : xml_new("creature");
    complete(element);
    set_names(element, &shop->species);
    arm(element, &shop->species, model ? shop->like : &(Species){0});
    if (!model && shop->species.flies)
        xml_set(xml_add(element, xml_new("creature-attribute")), "name", "flies");
    recipe_note(shop->recipe, "it is number %d in creatures.xml, with %s statistics",
                shop->species.number, model ? "copied" : "middling");
    return put_element(shop, NULL, element, error);
}

bool arm_element(H2Workshop *shop, const Species *was, Error *error)
{
    const Species *species = &shop->species;
    const XmlElement *old = species_element(shop->table, was);
    if (!old || (species->shoots == was->shoots && species->missile == was->missile))
        return true;
    SCOPED XmlElement *element = xml_copy(old);
    arm(element, species, was);
    if (!was->shoots && species->shoots)
        recipe_note(shop->recipe, "it now shoots, with %s shots in creatures.xml",
                    xml_attribute(element, "shots"));
    return put_element(shop, old, element, error);
}
