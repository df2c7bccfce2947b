/* Runs a fuzz target on the files that it is given, for builds without libFuzzer. */
#include "support.h"

#include "creaturefs/base/file.h"

#include <stdio.h>

int main(int count, char **paths)
{
    for (int i = 1; i < count; i++) {
        Error error;
        SCOPED Blob *input = file_load(paths[i], &error);
        if (!input) {
            fprintf(stderr, "%s\n", error.text);
            return 1;
        }
        LLVMFuzzerTestOneInput(input->data, input->size);
    }
    return 0;
}
