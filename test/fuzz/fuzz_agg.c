/* Seeds: heroes2/DATA/HEROES2.AGG */
#include "support.h"

#include "creaturefs/heroes2/agg.h"

#include <stdlib.h>

static Agg *parse(Bytes file, Error *error)
{
    size_t count = file.size < 2 ? 0 : file.data[0] | (size_t)file.data[1] << 8;
    size_t names = MIN(AGG_NAME_SIZE * count, file.size);
    return agg_parse(file, (Bytes){file.data + file.size - names, names}, file.size, error);
}

static Bytes content_of(Bytes file, const AggEntry *entry)
{
    return (Bytes){file.data + (entry->size ? entry->offset : 0), entry->size};
}

/* However odd the layout, replacing one entry must leave every other sound one as it was. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Error error;
    Bytes file = {data, size};
    SCOPED Agg *agg = parse(file, &error);
    if (!agg || !agg->count)
        return 0;
    SCOPED Blob *content = blob_copy(bytes_of_text("new content")), *written = blob_new();
    AggChange changes[] = {{agg->entries[size % agg->count].name, content, .twin = NULL},
                           {name_of("ADDED.82M"), content, .twin = NULL}};
    SCOPED AggLayout *layout =
        agg_rewrite(agg, changes, changes[0].name == changes[1].name ? 1 : 2, &error);
    for (size_t i = 0; layout && i < layout->count; i++) {
        const AggPiece *piece = &layout->pieces[i];
        Bytes bytes =
            piece->content ? bytes_of(piece->content) : (Bytes){data + piece->offset, piece->size};
        blob_append(written, bytes.data, bytes.size);
    }
    SCOPED Agg *again = layout ? parse(bytes_of(written), &error) : NULL;
    if (layout && !again)
        abort();
    for (size_t i = 0; again && i < agg->count; i++) {
        const AggEntry *old = &agg->entries[i], *new = &again->entries[i];
        bool replaced = map_get(agg->by_name, key_of(old->name)) == old &&
                        (old->name == changes[0].name || old->name == changes[1].name);
        if ((replaced || agg_check_range(agg, old, &error)) &&
            (!agg_check_range(again, new, &error) ||
             !bytes_equal(content_of(bytes_of(written), new),
                          replaced ? bytes_of(content) : content_of(file, old))))
            abort();
    }
    return 0;
}
