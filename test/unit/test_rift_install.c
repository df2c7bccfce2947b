/* An install on a disk that fails once: no read error is taken for absence or damage. */
#include "support.h"

#include "creaturefs/base/log.h"
#include "creaturefs/base/path.h"
#include "creaturefs/rift/nif_writer.h"
#include "rift/format/naming.h"
#include "rift/source/name_recovery.h"

#include <sys/syscall.h>
#include <unistd.h>

#define ASSET_TABLE_AT 32
#define ROWS_AT 48
#define ROW_SIZE 56

static const char *const file_names[] = {"WOLF.KFM", "WOLF.KFB", "WOLF.NIF"};

/* The read that brings this to 0 fails. */
static int reads_until_failure;

/* Stands in for the C library's function throughout this program. */
/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
ssize_t pread(int descriptor, void *target, size_t size, off_t offset)
{
    if (reads_until_failure && --reads_until_failure == 0) {
        errno = EIO;
        return -1;
    }
    return syscall(SYS_pread64, descriptor, target, size, offset);
}

static Blob *make_kfm(void)
{
    Blob *kfm = blob_copy(bytes_of_text(";Gamebryo KFM File Version 30.1.0.0b\n\1"));
    nif_put_sized(kfm, bytes_of_text("wolf.nif"));
    nif_put_sized(kfm, bytes_of_text("root"));
    blob_resize(kfm, kfm->size + 20); /* default transitions, and no sequences */
    return kfm;
}

static Blob *make_content(const char *name)
{
    if (has_extension(name, "KFM"))
        return make_kfm();
    SCOPED NifWriter *writer = nif_writer_new();
    if (has_extension(name, "KFB"))
        kfb_writer_add(writer, 1, bytes_of_text("clip"), bytes_of_text(""), 6);
    return nif_writer_finish(writer);
}

static Blob *make_manifest_header(void)
{
    Blob *manifest = blob_copy(bytes_of_text("TWAM\2"));
    blob_resize(manifest, ASSET_TABLE_AT);
    blob_u32(manifest, ROWS_AT);
    blob_u32(manifest, COUNT_OF(file_names) * ROW_SIZE);
    blob_u32(manifest, COUNT_OF(file_names));
    blob_u32(manifest, ROW_SIZE);
    return manifest;
}

static void add_row(Blob *manifest, const char *name, const ArchiveSlot *slot, size_t size)
{
    size_t end = manifest->size + ROW_SIZE;
    put_id(blob_extend(manifest, ID_SIZE), slot->id);
    blob_u32(manifest, rift_hash(name));
    blob_u32(manifest, 0);
    blob_u32(manifest, slot->size);
    blob_u32(manifest, size);
    blob_resize(manifest, end);
}

/* Returns the manifest's path. The archive ends with `padding` bytes that are in no slot. */
static char *write_install(const char *game, size_t padding)
{
    SCOPED Blob *manifest = make_manifest_header(), *data = blob_new();
    ArchiveSlot slots[COUNT_OF(file_names)];
    for (size_t i = 0; i < COUNT_OF(file_names); i++) {
        SCOPED Blob *content = make_content(file_names[i]);
        SCOPED Blob *stored = archive_pack(content, PACKING_ZLIB, &slots[i]);
        slots[i].offset = (uint32_t)(ARCHIVE_DATA_AT + data->size);
        blob_append(data, stored->data, stored->size);
        add_row(manifest, file_names[i], &slots[i], content->size);
    }
    SCOPED Blob *archive = archive_write_index(&(ArchiveSlots){slots, COUNT_OF(slots)});
    blob_append(archive, data->data, data->size);
    blob_resize(archive, archive->size + padding);

    Error error;
    SCOPED char *folder = path_join(game, "assets");
    SCOPED char *archive_path = path_join(folder, "assets.001");
    char *manifest_path = path_join(game, "assets64.manifest");
    assert_true(folder_make(folder, &error));
    assert_true(file_create(archive_path, bytes_of(archive), false, &error));
    assert_true(file_create(manifest_path, bytes_of(manifest), false, &error));
    return manifest_path;
}

static bool watch_nothing(void *context, const char *path, Error *error)
{
    (void)context, (void)path, (void)error;
    return true;
}

static Strings *open_and_name(const char *manifest, Error *error)
{
    SCOPED RiftInstall *install = install_open(manifest, watch_nothing, NULL, error);
    if (!install)
        return NULL;
    SCOPED UserNames *none = user_names_new();
    return recover_names(install, none, error);
}

static void assert_all_named(const char *manifest)
{
    Error error;
    SCOPED Strings *names = open_and_name(manifest, &error);
    assert_non_null(names);
    assert_int_equal(names->count, COUNT_OF(file_names));
    for (size_t i = 0; i < COUNT_OF(file_names); i++)
        assert_string_equal(names->items[i], file_names[i]);
}

static void test_each_failed_read_is_reported_and_then_forgotten(void **state)
{
    (void)state;
    int failing = 1;
    for (;; failing++) {
        SCOPED char *game = temporary_folder();
        /* Each archive has a size of its own, or it could pass for one that was searched before. */
        SCOPED char *manifest = write_install(game, (size_t)failing);
        Error error;
        reads_until_failure = failing;
        SCOPED Strings *names = open_and_name(manifest, &error);
        if (reads_until_failure)
            break;
        assert_null(names);
        assert_true(is_unreadable(&error));
        assert_all_named(manifest);
    }
    reads_until_failure = 0;
    /* The manifest, the archive's index and the start of each file take a read at least. */
    assert_true(failing > 2 + (int)COUNT_OF(file_names));
    assert_int_equal(log_damage_count(), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_each_failed_read_is_reported_and_then_forgotten),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
