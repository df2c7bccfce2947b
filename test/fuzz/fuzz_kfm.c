/* Seeds: rift/sentinel.kfm */
#include "support.h"

#include "rift/format/kfm.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Error error;
    SCOPED Blob *content = blob_copy((Bytes){data, size});
    SCOPED Kfm *kfm = kfm_read(content, &error);
    for (size_t i = 0; kfm && i < kfm->count; i++) {
        SCOPED Blob *label = blob_copy(kfm_label(kfm, kfm->sequences[i].id));
        if (label->size > size)
            abort();
    }
    return 0;
}
