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

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Error error;
    Bytes input = {data, size};
    drop(creatures_xml_parse(input, &error));
    check_names(input);
    return 0;
}
