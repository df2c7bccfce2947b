#include "mount/session.h"

#include "creaturefs/base/text.h"
#include "creaturefs/mount/control.h"
#include "creaturefs/mount/mount.h"
#include "mount/requests/attributes.h"
#include "mount/requests/browse.h"
#include "mount/requests/commands.h"
#include "mount/requests/handles.h"
#include "mount/requests/names.h"
#include "mount/requests/rename.h"

#include <string.h>

static void on_init(void *user, struct fuse_conn_info *connection)
{
    Mount *mount = user;
    mount->opens_folders_alone = connection->capable & FUSE_CAP_NO_OPENDIR_SUPPORT;
    connection->max_read = mount->max_read;
    /* Otherwise each path through a creature's id would ask for the link again. */
    connection->want |= connection->capable & FUSE_CAP_CACHE_SYMLINKS;
    /* Every listing carries attributes, and we say ourselves when content changes. */
    connection->want &= ~(unsigned)(FUSE_CAP_READDIRPLUS_AUTO | FUSE_CAP_AUTO_INVAL_DATA |
                                    FUSE_CAP_SPLICE_READ | FUSE_CAP_HANDLE_KILLPRIV);
}

static void refuse_symlink(fuse_req_t request, const char *target, fuse_ino_t parent,
                           const char *name)
{
    (void)target, (void)parent, (void)name;
    fuse_reply_err(request, EPERM);
}

static void refuse_link(fuse_req_t request, fuse_ino_t id, fuse_ino_t parent, const char *name)
{
    (void)id, (void)parent, (void)name;
    fuse_reply_err(request, EPERM);
}

static void refuse_rmdir(fuse_req_t request, fuse_ino_t parent, const char *name)
{
    (void)parent, (void)name;
    fuse_reply_err(request, EPERM);
}

/* Extended attributes and access are left out on purpose: the kernel then stops asking. */
static const struct fuse_lowlevel_ops operations = {
    .init = on_init,
    .lookup = on_lookup,
    .forget = on_forget,
    .getattr = on_getattr,
    .setattr = on_setattr,
    .readlink = on_readlink,
    .opendir = on_opendir,
    .readdirplus = on_readdirplus,
    .statfs = on_statfs,
    .open = on_open,
    .create = on_create,
    .read = on_read,
    .write = on_write,
    .flush = on_flush,
    .fsync = on_fsync,
    .release = on_release,
    .mkdir = on_mkdir,
    .unlink = on_unlink,
    .rename = on_rename,
    .rmdir = refuse_rmdir,
    .symlink = refuse_symlink,
    .link = refuse_link,
    .ioctl = on_ioctl,
};

/* Options of the high-level library, which users therefore expect. */
static const struct fuse_opt own_options[] = {
    {"uid=%u", offsetof(Mount, user), 0},
    {"gid=%u", offsetof(Mount, group), 0},
    {"umask=%o", offsetof(Mount, umask), 0},
    FUSE_OPT_END,
};

/* These are accepted and have no effect, since what is cached here is always right. */
static const char *const tuning_options[] = {"kernel_cache",
                                             "auto_cache",
                                             "noauto_cache",
                                             "use_ino",
                                             "attr_timeout=",
                                             "entry_timeout=",
                                             "negative_timeout=",
                                             "max_read=",
                                             "max_write=",
                                             "max_readahead=",
                                             "max_background=",
                                             "max_threads=",
                                             "max_idle_threads=",
                                             "clone_fd",
                                             "direct_io",
                                             "intr",
                                             "nointr",
                                             "intr_signal=",
                                             "hard_remove",
                                             "readdir_ino",
                                             "noforget",
                                             "remember=",
                                             "ac_attr_timeout=",
                                             "congestion_threshold=",
                                             "async_read",
                                             "sync_read",
                                             "big_writes",
                                             "atomic_o_trunc"};

static int is_for_libfuse(void *mount, const char *option, int key, struct fuse_args *kept)
{
    (void)mount, (void)key, (void)kept;
    for (size_t i = 0; i < COUNT_OF(tuning_options); i++)
        if (bytes_begin_with(bytes_of_text(option), tuning_options[i]))
            return 0;
    return 1;
}

static struct fuse_session *session_with(const char *options, Mount *mount)
{
    char *words[] = {"creaturefs", "-o", (char *)options, NULL};
    struct fuse_args arguments = FUSE_ARGS_INIT(*options ? 3 : 1, words);
    struct fuse_session *session = NULL;
    SCOPED char *mark = text_format("-omax_read=%u", mount->max_read);
    if (fuse_opt_parse(&arguments, mount, own_options, is_for_libfuse) == 0 &&
        (!mount->max_read || fuse_opt_add_arg(&arguments, mark) == 0))
        session = fuse_session_new(&arguments, &operations, sizeof operations, mount);
    fuse_opt_free_args(&arguments);
    return session;
}

bool mount_options_are_known(const char *fuse_options)
{
    struct fuse_session *session = session_with(fuse_options, &(Mount){0});
    if (session)
        fuse_session_destroy(session);
    return session != NULL;
}

struct fuse_session *session_new(Mount *mount, const char *fuse_options)
{
    const Store *store = mount->tree->store;
    SCOPED Blob *text = blob_new();
    blob_printf(text, "subtype=" MOUNT_TYPE ",default_permissions,fsname=");
    for (const char *at = store_anchor_of(store); *at; at++)
        blob_printf(text, *at == ',' || *at == '\\' ? "\\%c" : "%c", *at);
    blob_printf(text, "%s%s%s", *fuse_options ? "," : "", fuse_options,
                store_is_read_only(store) ? ",ro" : "");
    if (strstr(fuse_options, "subtype="))
        mount->max_read = MARKING_MAX_READ;
    return session_with(blob_text(text), mount);
}
