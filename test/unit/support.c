#include "support.h"

#include "creaturefs/base/file.h"
#include "creaturefs/base/hash.h"
#include "creaturefs/base/path.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>

/* TEST_FILTER is a pattern, such as *cache*, for the names of the tests to run. */
__attribute__((constructor)) static void apply_test_filter(void)
{
    cmocka_set_test_filter(getenv("TEST_FILTER"));
}

int random_between(Random *random, int least, int most)
{
    random->state = hash_mix(random->state, 1);
    return (int)(least + (int64_t)(random->state % (uint64_t)((int64_t)most - least + 1)));
}

Blob *random_bytes(Random *random, size_t size)
{
    Blob *blob = blob_new();
    while (blob->size < size)
        blob_u8(blob, (uint64_t)random_between(random, 0, 255));
    return blob;
}

char *corpus_path(const char *relative)
{
    const char *root = getenv("CREATUREFS_CORPUS");
    if (!root || !*root)
        skip();
    return path_join(root, relative);
}

Blob *must_load(const char *path)
{
    Error error;
    Blob *content = file_load(path, &error);
    if (!content)
        fail_msg("%s", error.text);
    return content;
}

static int remove_one(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status;
    (void)type;
    (void)walk;
    return remove(path);
}

static void remove_folder(void *path)
{
    nftw(path, remove_one, 16, FTW_DEPTH | FTW_PHYS);
}

char *temporary_folder(void)
{
    const char *root = getenv("TMPDIR");
    char *path = path_join(root ? root : "/tmp", "creaturefs-test-XXXXXX");
    assert_non_null(mkdtemp(path));
    object_on_destroy(path, remove_folder);
    return path;
}
