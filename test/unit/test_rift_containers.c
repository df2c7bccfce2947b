/* NIF, KFB and the archives: what is written reads back, and what is not touched keeps its bytes.
 */
#include "support.h"

#include "creaturefs/base/deflate.h"
#include "creaturefs/rift/nif_writer.h"
#include "rift/format/kfb.h"
#include "rift/format/naming.h"
#include "rift/source/archive.h"

#define MOST_GROUPS 6

static Blob *random_nif(Random *random)
{
    SCOPED NifWriter *writer = nif_writer_new();
    for (int left = random_between(random, 1, 5); left; left--) {
        Blob *body;
        int block =
            nif_writer_add(writer, name_format("Unknown%d", random_between(random, 0, 2)), &body);
        SCOPED Blob *noise = random_bytes(random, (size_t)random_between(random, 0, 200));
        nif_writer_string(writer, body, name_format("name %d", random_between(random, 0, 3)));
        blob_append(body, noise->data, noise->size);
        if (random_between(random, 0, 1))
            nif_writer_add_root(writer, block);
    }
    return nif_writer_finish(writer);
}

static void add_extra(Random *random, NifWriter *writer, const Blob *data, uint32_t number)
{
    Blob *body;
    int block = nif_writer_add(writer, data ? "NiBinaryExtraData" : "NiIntegerExtraData", &body);
    nif_writer_string(writer, body,
                      random_between(random, 0, 1) ? name_format("b%d", block) : NULL);
    if (data)
        nif_put_sized(body, bytes_of(data));
    else
        blob_u32(body, number);
    if (random_between(random, 0, 1))
        nif_writer_add_root(writer, block);
}

/* With any names, roots, ids and levels, and sometimes a clip that is not compressed. */
static Blob *random_kfb(Random *random)
{
    SCOPED NifWriter *writer = nif_writer_new();
    for (int left = random_between(random, 1, MOST_GROUPS); left; left--) {
        SCOPED Blob *clip = random_nif(random), *packed = blob_new();
        SCOPED Blob *triggers = random_bytes(random, (size_t)random_between(random, 0, 9));
        deflate_append(packed, bytes_of(clip), random_between(random, 0, 9));
        add_extra(random, writer, NULL, (uint32_t)random_between(random, -2, 4));
        add_extra(random, writer, NULL, (uint32_t)clip->size);
        add_extra(random, writer, random_between(random, 0, 9) ? packed : clip, 0);
        add_extra(random, writer, triggers, 0);
    }
    return nif_writer_finish(writer);
}

static Bytes block_bytes(const Nif *nif, size_t block)
{
    return (Bytes){nif->bytes.data + nif->blocks[block].offset, nif->blocks[block].size};
}

static void assert_same_but(const Nif *a, const Nif *b, size_t first_changed, size_t last_changed)
{
    assert_int_equal(a->block_count, b->block_count);
    assert_memory_equal(a->bytes.data, b->bytes.data, a->sizes_at);
    assert_bytes_equal(a->roots, b->roots);
    assert_int_equal(b->end, b->bytes.size);
    for (size_t i = 0; i < a->block_count; i++) {
        assert_memory_equal(block_bytes(a, i).data, block_bytes(b, i).data, 4); /* the name */
        if (i < first_changed || i > last_changed)
            assert_bytes_equal(block_bytes(a, i), block_bytes(b, i));
    }
}

static void test_a_replaced_clip_reads_back_and_changes_nothing_else(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < PROPERTY_ROUNDS; seed++) {
        Random random = {seed};
        Error error;
        SCOPED Blob *before = random_kfb(&random), *clip = random_nif(&random);
        SCOPED Kfb *old = kfb_read(before, &error);
        assert_true(kfb_has_header(bytes_of(before)) && !kfb_has_header(bytes_of(clip)));
        size_t group = (size_t)random_between(&random, 0, (int)old->count - 1);
        SCOPED Blob *after = kfb_with_clip(old, group, bytes_of(clip));
        SCOPED Kfb *fresh = kfb_read(after, &error);
        SCOPED Blob *read = kfb_inflate(fresh, group, &error);
        assert_bytes_equal(bytes_of(read), bytes_of(clip));
        assert_int_equal(fresh->groups[group].stated_size, clip->size);
        /* Its first two bytes tell the level, or that it is not compressed. */
        assert_memory_equal(fresh->groups[group].stored.data, old->groups[group].stored.data, 2);
        assert_same_but(old->nif, fresh->nif, 4 * group + 1, 4 * group + 2);
    }
}

static void test_triggers_put_back_give_the_same_file(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < PROPERTY_ROUNDS; seed++) {
        Random random = {seed};
        Error error;
        SCOPED Blob *before = random_kfb(&random), *triggers = random_bytes(&random, seed % 40);
        SCOPED Kfb *old = kfb_read(before, &error);
        size_t group = (size_t)random_between(&random, 0, (int)old->count - 1);
        SCOPED Blob *after = kfb_with_triggers(old, group, bytes_of(triggers));
        SCOPED Kfb *fresh = kfb_read(after, &error);
        assert_bytes_equal(fresh->groups[group].triggers, bytes_of(triggers));
        assert_same_but(old->nif, fresh->nif, 4 * group + 3, 4 * group + 3);
        SCOPED Blob *again = kfb_with_triggers(fresh, group, old->groups[group].triggers);
        assert_bytes_equal(bytes_of(again), bytes_of(before));
    }
}

static void test_every_start_of_a_nif_is_cut_short(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 20; seed++) {
        Error error;
        SCOPED Blob *nif = random_nif(&(Random){seed});
        assert_int_equal(nif_prove(bytes_of(nif)), PROOF_WHOLE);
        for (size_t size = 0; size < nif->size; size++) {
            assert_int_equal(nif_prove((Bytes){nif->data, size}), PROOF_CUT_SHORT);
            assert_null(nif_read((Bytes){nif->data, size}, &error));
        }
        blob_u8(nif, 0);
        assert_null(nif_read_whole(bytes_of(nif), &error));
        assert_contains(error.text, "1 bytes follow the end");
    }
}

static void test_an_error_says_enough_to_report_the_file(void **state)
{
    (void)state;
    SCOPED NifWriter *writer = nif_writer_new();
    Blob *body;
    for (int i = 0; i < 4; i++)
        nif_writer_add(writer, i ? "NiOdd" : "NiIntegerExtraData", &body);
    SCOPED Blob *content = nif_writer_finish(writer);
    Error error;
    assert_null(kfb_read(content, &error));
    assert_contains(error.text,
                    "block 1 (NiOdd, at offset 121): a KFB has NiIntegerExtraData here");
    assert_contains(error.text, "\"Gamebryo File Format, Version 20.6.0.0\"; version 20.6.0.0");
    assert_contains(error.text, "block types NiIntegerExtraData, NiOdd");
}

static void test_a_wrong_length_block_does_not_lose_the_clip(void **state)
{
    (void)state;
    static const uint32_t lengths[] = {0, 7, 1000000, UINT32_MAX};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        Random random = {i};
        SCOPED NifWriter *writer = nif_writer_new();
        SCOPED Blob *clip = random_bytes(&random, 100000), *packed = blob_new();
        deflate_append(packed, bytes_of(clip), 1);
        add_extra(&random, writer, NULL, 1);
        add_extra(&random, writer, NULL, lengths[i]);
        add_extra(&random, writer, packed, 0);
        add_extra(&random, writer, packed, 0);
        Error error;
        SCOPED Blob *content = nif_writer_finish(writer);
        SCOPED Kfb *kfb = kfb_read(content, &error);
        SCOPED Blob *read = kfb_inflate(kfb, 0, &error);
        assert_bytes_equal(bytes_of(read), bytes_of(clip));
    }
}

static void test_slots_read_back_whatever_their_chain(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < PROPERTY_ROUNDS; seed++) {
        Random random = {seed};
        SCOPED ArchiveSlots *slots = NEW(ArchiveSlots);
        for (int left = random_between(&random, 1, 20); left; left--) {
            ArchiveSlot slot = {slots->count, ARCHIVE_DATA_AT, (uint32_t)left,
                                .digest = {(uint8_t)left}};
            APPEND(slots, slots->slots, slots->count) = slot;
        }
        SCOPED Blob *index = archive_write_index(slots);
        assert_int_equal(index->size, ARCHIVE_DATA_AT);
        size_t link = ARCHIVE_HEADER_SIZE + 20 + 44 * (seed % slots->count);
        put_u16(index->data + link, (uint64_t)random_between(&random, 0, 25));
        Error error;
        SCOPED ArchiveSlots *read = archive_read_index(bytes_of(index), &error);
        assert_int_equal(read->count, slots->count);
        uint32_t seen = 0;
        for (const ArchiveSlot *slot = read->slots; slot < read->slots + read->count; slot++) {
            assert_int_equal(slot->size, slots->slots[slot->id].size);
            assert_int_equal(slot->digest[0], slot->size);
            seen |= 1U << slot->id;
        }
        assert_int_equal(seen, (1U << slots->count) - 1);
    }
}

static void test_a_stand_in_stem_hashes_as_the_real_one(void **state)
{
    (void)state;
    Name stem = stand_in_stem(rift_hash("imp.kfm"), ".KFM");
    assert_true(has_stand_in_stem(stem));
    assert_int_equal(rift_hash(name_format("%s.KFM", stem)), 0xdb65506f);
    assert_int_equal(rift_hash(name_format("%s_DUAL.KFB", stem)), rift_hash("Imp_Dual.kfb"));
}

static void test_actions_lose_their_stem_and_set(void **state)
{
    (void)state;
    static const char *const cases[][4] = {
        {"Human_Male_Mount_Ape_Idle", "human_male", "mount", "ape_idle"},
        {"mount_dragon_jump_cycle", "human_female", "mount", "dragon_jump_cycle"},
        {"mount_disc_idle", "mount_disc", "unarmed", "idle"},
        {"imperial_idle", "imp", "unarmed", "imperial_idle"},
        {"imp_unarmed_", "imp", "unarmed", ""},
        {"imp_../../x\n", "imp", "unarmed", "%2f..%2fx%0a"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(action_name(bytes_of_text(cases[i][0]), cases[i][1], cases[i][2]),
                            cases[i][3]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_replaced_clip_reads_back_and_changes_nothing_else),
        cmocka_unit_test(test_triggers_put_back_give_the_same_file),
        cmocka_unit_test(test_every_start_of_a_nif_is_cut_short),
        cmocka_unit_test(test_an_error_says_enough_to_report_the_file),
        cmocka_unit_test(test_a_wrong_length_block_does_not_lose_the_clip),
        cmocka_unit_test(test_slots_read_back_whatever_their_chain),
        cmocka_unit_test(test_a_stand_in_stem_hashes_as_the_real_one),
        cmocka_unit_test(test_actions_lose_their_stem_and_set),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
