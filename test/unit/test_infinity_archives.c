#include "support.h"

#include "creaturefs/base/deflate.h"
#include "creaturefs/base/path.h"
#include "infinity/source/bif.h"
#include "infinity/source/key.h"

#define MOST_FILES 6

/* An object. */
typedef struct {
    const Blob *files[MOST_FILES];
    size_t count;
    Blob *plain;
} Sample;

/* With gaps, empty files, files that share their bytes, a tileset, and the table at either end. */
static Sample *random_sample(Random *random, int largest)
{
    Sample *sample = NEW(Sample);
    sample->count = (size_t)random_between(random, 1, MOST_FILES);
    bool table_first = random_between(random, 0, 1);
    size_t table_size = 16 * sample->count + 20, offset = 0;
    Blob *plain = sample->plain = object_adopt(sample, blob_copy(bytes_of_text("BIFFV1  ")));
    blob_u32(plain, sample->count);
    blob_u32(plain, 1);
    blob_resize(plain, 20 + (table_first ? table_size : 0));
    SCOPED Blob *table = blob_new();
    for (size_t i = 0; i < sample->count; i++) {
        if (i && !random_between(random, 0, 5)) {
            sample->files[i] = sample->files[i - 1];
        } else {
            int size = random_between(random, 0, 5) ? random_between(random, 1, largest) : 0;
            sample->files[i] = object_adopt(sample, random_bytes(random, (size_t)size));
            blob_resize(plain, offset = plain->size + (size_t)random_between(random, 0, 3));
            blob_append(plain, sample->files[i]->data, sample->files[i]->size);
        }
        blob_u32(table, 0xABC00000 | i);
        blob_u32(table, offset);
        blob_u32(table, sample->files[i]->size);
        blob_u32(table, 0x3E8);
    }
    const size_t tileset[] = {1 << 14, plain->size, 2, 3, 0x3EB};
    for (size_t i = 0; i < COUNT_OF(tileset); i++)
        blob_u32(table, tileset[i]);
    blob_printf(plain, "tiles!");
    put_u32(plain->data + 16, table_first ? 20 : plain->size);
    memcpy(table_first ? plain->data + 20 : blob_extend(plain, table_size), table->data,
           table_size);
    return sample;
}

static void append_sized(Blob *out, Bytes plain)
{
    size_t start = out->size;
    blob_u32(out, plain.size);
    blob_u32(out, 0);
    deflate_append(out, plain, 1);
    put_u32(out->data + start + 4, out->size - start - 8);
}

static Blob *pack(const Blob *plain, ContainerForm form)
{
    if (form == CONTAINER_PLAIN)
        return hold(plain);
    Blob *out = blob_copy(bytes_of_text(form == CONTAINER_BLOCKS ? "BIFCV1.0" : "BIF V1.0"));
    blob_u32(out, form == CONTAINER_BLOCKS ? plain->size : 6);
    if (form == CONTAINER_STREAM) {
        blob_append(out, "a.bif", 6);
        append_sized(out, bytes_of(plain));
    }
    for (size_t at = 0; form == CONTAINER_BLOCKS && at < plain->size; at += 500)
        append_sized(out, (Bytes){plain->data + at, MIN(500, plain->size - at)});
    return out;
}

static Bif *store(const char *folder, const Blob *stored, Error *error)
{
    SCOPED char *path = path_join(folder, "a.bif");
    assert_true(file_create(path, bytes_of(stored), false, error));
    return bif_open(path, error);
}

static void assert_holds(const Bif *bif, const BifMember *member, Bytes wanted)
{
    Error error;
    assert_non_null(member);
    SCOPED Blob *content = container_read(bif->container, member->offset, member->size, &error);
    assert_non_null(content);
    assert_bytes_equal(bytes_of(content), wanted);
}

static Bif *repack(const Bif *bif, const BifChange *changes, size_t count, Error *error)
{
    uint64_t size;
    SCOPED Transaction *transaction =
        transaction_begin(name_format("%s.intent", bif->container->path), error);
    if (!bif_repack(bif, changes, count, transaction, &size, error))
        return NULL;
    assert_true(transaction_prepare(transaction, error) && transaction_commit(transaction, error));
    Bif *fresh = bif_open(bif->container->path, error);
    assert_non_null(fresh);
    assert_int_equal(fresh->container->size, size);
    assert_int_equal(fresh->container->form, bif->container->form);
    return fresh;
}

static void repacking_changes_only_the_replaced_files(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < PROPERTY_ROUNDS; seed++) {
        Error error;
        Random random = {seed};
        SCOPED char *folder = temporary_folder();
        SCOPED Sample *sample = random_sample(&random, 3000);
        SCOPED Blob *stored = pack(sample->plain, (ContainerForm)(seed % 3));
        SCOPED Bif *bif = store(folder, stored, &error);
        BifChange changes[MOST_FILES];
        size_t count = 0;
        for (unsigned i = (unsigned)sample->count; i--;) {
            assert_holds(bif, bif_find(bif, i, &error), bytes_of(sample->files[i]));
            if (random_between(&random, 0, 1))
                continue;
            size_t size = (size_t)random_between(&random, 0, 9000);
            sample->files[i] = object_adopt(sample, random_bytes(&random, size));
            changes[count++] = (BifChange){i, bytes_of(sample->files[i])};
        }
        SCOPED Bif *fresh = repack(bif, changes, count, &error);
        for (unsigned i = 0; i < sample->count; i++)
            assert_holds(fresh, bif_find(fresh, i, &error), bytes_of(sample->files[i]));
        assert_holds(fresh, &fresh->members[sample->count], bytes_of_text("tiles!"));
    }
}

static void a_long_stream_is_read_in_any_order(void **state)
{
    (void)state;
    Error error;
    Random random = {1};
    SCOPED char *folder = temporary_folder();
    SCOPED Sample *sample = random_sample(&random, 10);
    Blob *plain = sample->plain;
    while (plain->size < 1500000)
        blob_printf(plain, "%d", random_between(&random, 0, 999));
    SCOPED Blob *stored = pack(plain, CONTAINER_STREAM);
    SCOPED Bif *bif = store(folder, stored, &error);
    for (int round = 0; round < 60; round++) {
        size_t offset = (size_t)random_between(&random, 0, (int)plain->size - 1);
        size_t size = (size_t)random_between(&random, 1, 300000);
        BifMember range = {offset, MIN(size, plain->size - offset), 0};
        assert_holds(bif, &range, (Bytes){plain->data + offset, (size_t)range.size});
        if (round % 25 == 24)
            container_suspend(bif->container);
    }
}

static void a_damaged_archive_is_never_repacked(void **state)
{
    (void)state;
    for (ContainerForm form = 0; form <= CONTAINER_STREAM; form++) {
        Error error;
        Random random = {0};
        SCOPED Sample *sample = NULL;
        do {
            drop(sample);
            sample = random_sample(&random, 3000);
        } while (sample->plain->data[16] != 20 || sample->plain->size < 3000);
        SCOPED char *folder = temporary_folder();
        SCOPED Blob *stored = pack(sample->plain, form);
        stored->size -= 2;
        SCOPED Bif *bif = store(folder, stored, &error);
        assert_non_null(bif);
        assert_null(repack(bif, &(BifChange){0, bytes_of_text("new")}, 1, &error));
        assert_contains(error.text, "a.bif: offset ");
    }
}

static Blob *key_with(bool sized)
{
    static const char path[] = "data\\a.bif";
    size_t path_at = sized ? 36 : 32;
    Blob *out = blob_copy(bytes_of_text("KEY V1  "));
    const size_t header[] = {1, 5, 24, path_at + sizeof path, 999};
    for (size_t i = 0; i < COUNT_OF(header) - !sized; i++)
        blob_u32(out, header[i]);
    blob_u32(out, path_at);
    blob_u32(out, 1 << 16 | sizeof path);
    blob_append(out, path, sizeof path);
    blob_append(out,
                "eightltr\xE8\x03\xFF\x3F\0\0"
                "\0\0\0\0\0\0\0\0\xE8\x03\x01\0\0\0"
                "../\xB5\n\0xx\x06\0\x02\0\x10\0"
                "SOUND\0\0\0\x04\0\x03\0\0\0"
                "ALIAS\0\0\0\x04\0\xFF\x3F\0\0",
                5 * 14);
    return out;
}

static void a_key_gives_safe_names_in_both_of_its_layouts(void **state)
{
    (void)state;
    for (int sized = 0; sized <= 1; sized++) {
        Error error;
        SCOPED Blob *content = key_with(sized);
        SCOPED KeyFile *key = key_read(content, &error);
        assert_bytes_equal(key->archives[0].path, bytes_of_text("data\\a.bif"));
        assert_int_equal(key->archives[0].size_at, sized ? 24 : 0);
        assert_int_equal(key->resource_count, 2);
        assert_string_equal(key->resources[0].name, "EIGHTLTR.BAM");
        assert_int_equal(key->resources[0].number, 0x3FFF);
        assert_string_equal(key->resources[1].name, "..%2Fµ%0A.PLT");
        assert_int_equal(key->resources[1].archive, 1);
        assert_int_equal(key_count_names(key, &key->resources[0]), 2);
        assert_int_equal(key_count_names(key, &key->resources[1]), 1);
        content->size--;
        assert_null(key_read(content, &error));
        assert_contains(error.text, "the resource table runs past the end");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(repacking_changes_only_the_replaced_files),
        cmocka_unit_test(a_long_stream_is_read_in_any_order),
        cmocka_unit_test(a_damaged_archive_is_never_repacked),
        cmocka_unit_test(a_key_gives_safe_names_in_both_of_its_layouts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
