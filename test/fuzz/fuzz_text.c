/* The texts that come with a stranger's mod: creatures.xml and names.
 * Seeds: heroes2/DATA/creatures.xml */
#include "support.h"

#include "heroes2/format/creatures_xml.h"

#include <stdlib.h>
#include <string.h>

static void check_names(Bytes input)
{
    /* Names are kept for good, so only short ones are tried. */
    input.size = MIN(input.size, 6);
    Name name = name_of_resource(input);
    if (!*name || strpbrk(name, "/\n\r") || strcmp(name, "..") == 0 ||
        name_of_resource(bytes_of_text(name)) != name ||
        strpbrk(name_for_tree(input, true), "/\n\r"))
        abort();
}

/* A table that is given one more element is still a table, and has that element. */
static void check_table(Bytes input)
{
    Error error;
    SCOPED SpeciesTable *table = creatures_xml_parse(input, &error);
    if (!table)
        return;
    const XmlElement *root = table->xml->root;
    SCOPED XmlElement *element = xml_new("creature");
    xml_set(element, "name-singular", "<\"&\n");
    SCOPED Blob *longer = xml_splice(input, root, NULL, element, &error);
    SCOPED SpeciesTable *again = longer ? creatures_xml_parse(bytes_of(longer), &error) : NULL;
    if (longer && (!again || again->xml->root->child_count != root->child_count + 1))
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Bytes input = {data, size};
    check_table(input);
    check_names(input);
    return 0;
}
