#include "support.h"

#include "creaturefs/base/file.h"
#include "creaturefs/base/log.h"
#include "creaturefs/base/name.h"
#include "creaturefs/base/path.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>

static char *root;

static int remove_one(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status;
    (void)type;
    (void)walk;
    return remove(path);
}

static void remove_root(void)
{
    nftw(root, remove_one, 16, FTW_DEPTH | FTW_PHYS);
    drop(root);
}

const char *fuzz_file(const char *name, Bytes content)
{
    if (!root) {
        const char *temporary = getenv("TMPDIR");
        root = path_join(temporary ? temporary : "/tmp", "creaturefs-fuzz-XXXXXX");
        if (!mkdtemp(root))
            abort();
        atexit(remove_root);
    }
    Name path = name_format("%s/%s", root, name);
    SCOPED char *folder = path_parent(path);
    Error error;
    remove(path);
    if (!folder_make(folder, &error) || !file_create(path, content, false, &error))
        abort();
    return path;
}

static void say_nothing(LogLevel level, const char *text)
{
    (void)level;
    (void)text;
}

void fuzz_quietly(void)
{
    log_set_echo(say_nothing);
}
