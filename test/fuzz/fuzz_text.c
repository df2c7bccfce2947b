/* The texts that come with a stranger's mod: creatures.xml, names, and a history with its journal.
 * Seeds: heroes2/DATA/creatures.xml */
#include "support.h"

#include "creaturefs/base/path.h"
#include "heroes2/internal.h"
#include "store/history/history.h"
#include "store/history/journal.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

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

    SCOPED char *folder = path_parent(fuzz_file(HISTORY_FOLDER "/history", input));
    SCOPED char *anchor = path_parent(folder);
    SCOPED Blob *report = blob_new(), *journal = blob_copy(input);
    history_print(anchor, report, &error);
    blob_printf(journal, "end %08lx\n", crc32_z(0, journal->data, journal->size));
    fuzz_file(HISTORY_FOLDER "/journal/00000001", bytes_of(journal));
    drop(journal_load(folder, &error));
    return 0;
}
