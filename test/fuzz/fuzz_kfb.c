/* Whatever is read must also survive a save.
 *
 * Seeds: rift/sentinel.kfb rift/sentinel_2h_staff.kfb */
#include "support.h"

#include "rift/format/kfb.h"
#include "rift/source/sniff.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Error error;
    sniff((Bytes){data, size});
    SCOPED Blob *content = blob_copy((Bytes){data, size});
    SCOPED Kfb *kfb = kfb_read(content, &error);
    if (!kfb || !kfb->count)
        return 0;
    size_t group = size % kfb->count;
    drop(kfb_inflate(kfb, group, &error));

    SCOPED Blob *same = kfb_with_triggers(kfb, group, kfb->groups[group].triggers);
    SCOPED Blob *changed = kfb_with_clip(kfb, group, bytes_of(content));
    SCOPED Kfb *again = kfb_read(changed, &error);
    SCOPED Blob *clip = again ? kfb_inflate(again, group, &error) : NULL;
    if (!bytes_equal(bytes_of(same), bytes_of(content)) || !clip ||
        !bytes_equal(bytes_of(clip), bytes_of(content)))
        abort();
    return 0;
}
