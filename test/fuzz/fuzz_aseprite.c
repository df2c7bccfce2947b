/* Seeds: tree/heroes2/[a-z]*[a-z]/default/[a-z]*[a-z]/animation.aseprite */
#include "support.h"

#include "creaturefs/image/aseprite.h"

#include <stdlib.h>

/* More frames only make a run slow. */
#define MOST_FRAMES 4

static void draw(Bytes bytes)
{
    Error error;
    SCOPED Aseprite *file = aseprite_read(bytes, &error);
    if (file && aseprite_prove(bytes) != PROOF_WHOLE)
        abort();
    for (size_t i = 0; file && i < file->tag_count; i++)
        if (!file->tags[i].count || file->tags[i].first + file->tags[i].count > file->frame_count)
            abort();
    for (size_t frame = 0; file && frame < MIN(file->frame_count, MOST_FRAMES); frame++) {
        SCOPED Picture *picture = aseprite_picture(file, frame, &error);
        for (size_t at = 0; picture && picture->indices && at < rect_area(picture->box); at++)
            if (picture->indices[at] >= picture->table_count)
                abort();
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    draw((Bytes){data, size});
    return 0;
}
