#include "support.h"

#include "creaturefs/base/cache.h"
#include "creaturefs/base/deflate.h"
#include "creaturefs/base/hash.h"
#include "creaturefs/base/ini.h"
#include "creaturefs/base/limits.h"
#include "creaturefs/base/map.h"
#include "creaturefs/base/name.h"
#include "creaturefs/base/path.h"
#include "creaturefs/base/reader.h"
#include "creaturefs/base/text.h"
#include "creaturefs/base/transaction.h"

#include <limits.h>
#include <unistd.h>

static void a_reader_fails_for_good_and_says_where(void **state)
{
    (void)state;
    Error error;
    Reader reader = reader_at(bytes_of_text("\xFE\xFF\x01"), 0);
    assert_int_equal(reader_i16(&reader), -2);
    assert_int_equal(reader_u16(&reader), 0);
    assert_int_equal(reader_u8(&reader), 0);
    assert_false(reader_check(&reader, "the count", &error));
    assert_string_equal(error.text, "offset 2: the count runs past the end (3 bytes)");
    reader = reader_at(bytes_of_text("abc"), 0);
    assert_false(reader_holds(&reader, UINT64_MAX / 2 + 1, 2));
}

static void decimals_are_those_of_printf(void **state)
{
    (void)state;
    static const long long values[] = {0, 7, -1, 10, 99, 255, -1000, 65535, LLONG_MAX, LLONG_MIN};
    SCOPED Blob *ours = blob_new(), *wanted = blob_new();
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        for (int width = 0; width < 24; width++) {
            blob_decimal(ours, values[i], (size_t)width);
            blob_printf(wanted, "%*lld", width, values[i]);
        }
    }
    assert_string_equal(blob_text(ours), blob_text(wanted));
}

/* A mostly blank frame with one or two pixels changed is what the hashes must tell apart. */
static void blank_bytes_with_up_to_two_bits_set_all_hash_differently(void **state)
{
    (void)state;
    uint8_t data[107] = {0};
    Bytes bytes = {data, sizeof data};
    SCOPED Map *seen = map_new();
    map_put(seen, hash_bytes(0, bytes), data);
    for (size_t first = 0; first < 8 * sizeof data; first++) {
        for (size_t second = first; second < 8 * sizeof data; second++) {
            memset(data, 0, sizeof data);
            data[first / 8] |= (uint8_t)(1U << first % 8);
            data[second / 8] |= (uint8_t)(1U << second % 8);
            uint64_t hash = hash_bytes(0, bytes);
            if (map_get(seen, hash))
                fail_msg("bits %zu and %zu give a hash that was seen before", first, second);
            map_put(seen, hash, data);
        }
    }
}

static void a_map_agrees_with_an_array(void **state)
{
    (void)state;
    enum { KEYS = 500 };
    static char values[KEYS];
    bool present[KEYS] = {0};
    Random random = {1};
    SCOPED Map *map = map_new();
    for (int round = 0; round < 100 * KEYS; round++) {
        size_t key = (size_t)random_between(&random, 0, KEYS - 1);
        assert_ptr_equal(map_get(map, key), present[key] ? &values[key] : NULL);
        present[key] = random_between(&random, 0, 1);
        map_put(map, key, present[key] ? &values[key] : NULL);
    }
    size_t count = 0, cursor = 0;
    for (const char *value; (value = map_next(map, &cursor)); count++)
        assert_true(present[value - values]);
    assert_int_equal(count, map_count(map));
}

/* How to build an object for the cache. */
typedef struct Recipe {
    Cache *cache;
    uint64_t key;
    int failure;         /* the errno that the build fails with, or 0 */
    struct Recipe *part; /* asked of the cache first, and done without if it fails */
    unsigned builds;
} Recipe;

static void *build_recipe(const void *request, Error *error);

static const CacheType forgetful = {.build = build_recipe},
                       remembering = {.build = build_recipe, .remembers_damage = true};

static bool obtain(const CacheType *type, Recipe *recipe, Error *error)
{
    SCOPED void *object = cache_obtain(recipe->cache, type, recipe->key, recipe, error);
    return object != NULL;
}

static void *build_recipe(const void *request, Error *error)
{
    Recipe *recipe = (Recipe *)request;
    Error ignored;
    recipe->builds++;
    if (recipe->part)
        obtain(&forgetful, recipe->part, &ignored);
    if (recipe->failure)
        return FAIL_NULL(error, recipe->failure, "recipe %u failed", (unsigned)recipe->key);
    return object_new(MEBIBYTE);
}

static void the_cache_drops_what_was_used_longest_ago(void **state)
{
    (void)state;
    Error error;
    SCOPED Cache *cache = cache_new(10 * MEBIBYTE + MEBIBYTE / 2);
    for (uint64_t key = 0; key < 20; key++) {
        assert_true(obtain(&forgetful, &(Recipe){cache, .key = key}, &error));
        assert_true(obtain(&forgetful, &(Recipe){cache, .key = 0}, &error));
    }
    for (uint64_t key = 0; key < 20; key++) {
        bool is_kept = obtain(&forgetful, &(Recipe){cache, key, .failure = EIO}, &error);
        assert_int_equal(is_kept, key == 0 || key > 10);
    }
}

static void the_cache_keeps_a_pinned_type_whatever_its_bound(void **state)
{
    (void)state;
    static const CacheType pinned = {.build = build_recipe, .is_pinned = true};
    Error error;
    SCOPED Cache *cache = cache_new(1);
    Recipe roster = {cache, .key = 0};
    assert_true(obtain(&pinned, &roster, &error));
    for (uint64_t key = 0; key < 20; key++)
        assert_true(obtain(&forgetful, &(Recipe){cache, .key = key}, &error));
    assert_true(obtain(&pinned, &roster, &error));
    assert_int_equal(roster.builds, 1);
}

static void the_cache_builds_once_for_each_type_and_key(void **state)
{
    (void)state;
    Error error;
    SCOPED Cache *cache = cache_new(10 * MEBIBYTE);
    Recipe recipe = {cache, .key = 1};
    SCOPED void *first = cache_obtain(cache, &forgetful, 1, &recipe, &error);
    SCOPED void *again = cache_obtain(cache, &forgetful, 1, &recipe, &error);
    SCOPED void *other = cache_obtain(cache, &remembering, 1, &recipe, &error);
    assert_ptr_equal(first, again);
    assert_ptr_not_equal(first, other);
    assert_int_equal(recipe.builds, 2);
}

static void the_cache_remembers_no_failure_but_damage(void **state)
{
    (void)state;
    static const struct {
        const CacheType *type;
        int failure;
        unsigned builds;
    } cases[] = {{&remembering, EDAMAGED, 1},
                 {&remembering, EIO, 2},
                 {&remembering, ENOENT, 2},
                 {&forgetful, EDAMAGED, 2}};
    SCOPED Cache *cache = cache_new(10 * MEBIBYTE);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Recipe recipe = {cache, i, .failure = cases[i].failure};
        for (int attempt = 0; attempt < 2; attempt++) {
            Error error = {0};
            assert_false(obtain(cases[i].type, &recipe, &error));
            assert_int_equal(error.code, cases[i].failure);
            assert_string_equal(error.text, name_format("recipe %zu failed", i));
        }
        assert_int_equal(recipe.builds, cases[i].builds);
    }
}

static void the_cache_keeps_nothing_built_during_a_read_error(void **state)
{
    (void)state;
    /* The outer build goes on without its part, or takes the part's failure for damage. */
    static const int outer_failures[] = {0, EDAMAGED};
    for (size_t i = 0; i < COUNT_OF(outer_failures); i++) {
        Error error;
        SCOPED Cache *cache = cache_new(10 * MEBIBYTE);
        Recipe palette = {cache, 1, .failure = EIO}, sprite = {cache, 2, .part = &palette};
        Recipe preview = {cache, 3, outer_failures[i], .part = &sprite};
        assert_false(obtain(&remembering, &preview, &error));
        assert_int_equal(error.code, EIO);
        assert_string_equal(error.text, "recipe 1 failed");

        palette.failure = preview.failure = 0;
        for (int attempt = 0; attempt < 2; attempt++)
            assert_true(obtain(&remembering, &preview, &error));
        assert_true(palette.builds == 2 && sprite.builds == 2 && preview.builds == 2);
    }
}

static void the_cache_keeps_what_did_without_an_absent_or_damaged_part(void **state)
{
    (void)state;
    static const int failures[] = {ENOENT, EDAMAGED};
    for (size_t i = 0; i < COUNT_OF(failures); i++) {
        Error error;
        SCOPED Cache *cache = cache_new(10 * MEBIBYTE);
        Recipe palette = {cache, 1, .failure = failures[i]}, sprite = {cache, 2, .part = &palette};
        for (int attempt = 0; attempt < 2; attempt++)
            assert_true(obtain(&forgetful, &sprite, &error));
        assert_int_equal(sprite.builds, 1);
    }
}

static void an_unknown_error_is_taken_to_pass(void **state)
{
    (void)state;
    static const struct {
        int code;
        Answer answer;
    } cases[] = {{ENOENT, ABSENT},     {ENOTDIR, ABSENT},    {EDAMAGED, DAMAGED},
                 {EFBIG, DAMAGED},     {EIO, UNREADABLE},    {EMFILE, UNREADABLE},
                 {ESTALE, UNREADABLE}, {ENOMEM, UNREADABLE}, {EHOSTDOWN, UNREADABLE}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Error error;
        error_set(&error, cases[i].code, "the cause");
        error_prefix(&error, "the place");
        assert_int_equal(error_answer(&error), cases[i].answer);
    }
}

static void names_from_game_data_are_harmless(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"Kobold.icn", "KOBOLD.ICN", "kobold.icn"},
        {"../x", "..%2FX", "%2fx"},
        {"..", "%2E.", ""},
        {"", "%00", ""},
        {"a\nb\\", "A%0AB%5C", "a%0ab%5c"},
        {"\xB5x", "µX", "µx"},
        {"µx", "µX", "µx"},
        {"_Orc chief_2 ", "_ORC CHIEF_2 ", "orc-chief-2"},
        {"\xC2\x85", "Â%85", "Â%85"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_string_equal(name_of_resource(bytes_of_text(cases[i][0])), cases[i][1]);
        assert_string_equal(name_for_tree(bytes_of_text(cases[i][0]), false), cases[i][2]);
    }
    Random random = {2};
    for (int round = 0; round < 10 * PROPERTY_ROUNDS; round++) {
        SCOPED Blob *raw = random_bytes(&random, (size_t)random_between(&random, 0, 300));
        Name name = name_of_resource(bytes_of(raw));
        assert_null(strpbrk(name, "/\\\n\r"));
        assert_ptr_equal(name_of_resource(bytes_of_text(name)), name);
        assert_in_range(strlen(name), 1, 255 - strlen(".error.txt"));
    }
}

static bool note_entry(void *context, const IniEntry *entry, Error *error)
{
    (void)error;
    blob_printf(context, "%u:%s/%s=%s|", entry->line, entry->section, entry->key ? entry->key : "",
                entry->value);
    return true;
}

static void ini_lines_are_never_cut_joined_or_dropped(void **state)
{
    (void)state;
    Error error;
    SCOPED Blob *seen = blob_new(), *wanted = blob_new();
    SCOPED char *text = text_format("\xEF\xBB\xBF"
                                    "a = 1;c\r  b=2 # c\r\n;%300s hp=9\n[ s ]\n\tc=%0300d\n// d=4",
                                    "", 7);
    assert_true(ini_read(bytes_of_text(text), INI_STRICT, note_entry, seen, &error));
    blob_printf(wanted, "1:/a=1|2:/b=2|4:s/=|5:s/c=%0300d|", 7);
    assert_string_equal(blob_text(seen), blob_text(wanted));

    static const Bytes refused[] = {{(const uint8_t *)"a=1\nb: 2", 8},
                                    {(const uint8_t *)"a=1\n[s", 6},
                                    {(const uint8_t *)"a=1\n=2", 6},
                                    {(const uint8_t *)"a=1\nb=\0c", 8}};
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        assert_false(ini_read(refused[i], INI_STRICT, note_entry, seen, &error));
        assert_int_equal(error.line, 2);
    }
    assert_true(ini_read(refused[0], INI_LENIENT, note_entry, seen, &error));
}

static void paths_resolve_through_links_and_missing_ends(void **state)
{
    (void)state;
    Error error;
    SCOPED char *temporary = temporary_folder(), *folder = path_resolve(temporary, &error);
    assert_int_equal(symlink("real/deep", name_format("%s/link", folder)), 0);
    assert_int_equal(symlink("loop", name_format("%s/loop", folder)), 0);
    SCOPED char *resolved = path_resolve(name_format("%s/./link/../new//", folder), &error);
    assert_string_equal(resolved, name_format("%s/real/new", folder));
    assert_null(path_resolve(name_format("%s/loop", folder), &error));
    SCOPED char *relative = path_relative("/a/bc/d", "/a/b");
    assert_string_equal(relative, "../bc/d");
}

static void a_stated_size_is_not_believed(void **state)
{
    (void)state;
    Error error;
    SCOPED Blob *stream = blob_new();
    deflate_append(stream, bytes_of_text("twelve bytes"), 6);
    SCOPED Blob *plain = inflate_exactly(bytes_of(stream), 12, &error);
    assert_string_equal(blob_text(plain), "twelve bytes");
    static const uint64_t lies[] = {0, 11, 13, LIMIT_RESOURCE, LIMIT_RESOURCE + 1};
    for (size_t i = 0; i < COUNT_OF(lies); i++)
        assert_null(inflate_exactly(bytes_of(stream), lies[i], &error));
    assert_int_equal(error.code, EFBIG);
}

static void a_strangers_intent_file_reaches_nothing_outside(void **state)
{
    (void)state;
    Error error;
    SCOPED char *folder = temporary_folder();
    Name precious = name_format("%s/precious", folder),
         intent = name_format("%s/mod/intent", folder);
    assert_true(folder_make(name_format("%s/mod", folder), &error) &&
                file_create(precious, bytes_of_text("mine"), false, &error));
    Name text = name_format("remove 1 4 %lld ../precious\ncommit\n",
                            (long long)file_guess(precious).modified);
    assert_true(file_create(intent, bytes_of_text(text), false, &error) &&
                transaction_recover(intent, &error));
    assert_int_equal(file_guess(precious).size, 4);
    assert_int_equal(file_guess(intent).stamp, 0);
}

static void a_transaction_yields_to_another_writer(void **state)
{
    (void)state;
    Error error;
    SCOPED char *temporary = temporary_folder(), *folder = path_resolve(temporary, &error);
    Name first = name_format("%s/first", folder), second = name_format("%s/second", folder);
    Transaction *transaction = transaction_begin(name_format("%s/intent", folder), &error);
    assert_true(transaction_put(transaction, first, bytes_of_text("ours"), &error) &&
                transaction_put(transaction, second, bytes_of_text("ours"), &error) &&
                file_create(second, bytes_of_text("theirs"), false, &error));
    assert_false(transaction_commit(transaction, &error));
    assert_int_equal(error.code, EBUSY);
    drop(transaction);
    SCOPED Strings *left = folder_names(folder, &error);
    assert_int_equal(left->count, 1);
    assert_int_equal(file_guess(second).size, 6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_reader_fails_for_good_and_says_where),
        cmocka_unit_test(decimals_are_those_of_printf),
        cmocka_unit_test(blank_bytes_with_up_to_two_bits_set_all_hash_differently),
        cmocka_unit_test(a_map_agrees_with_an_array),
        cmocka_unit_test(the_cache_drops_what_was_used_longest_ago),
        cmocka_unit_test(the_cache_keeps_a_pinned_type_whatever_its_bound),
        cmocka_unit_test(the_cache_builds_once_for_each_type_and_key),
        cmocka_unit_test(the_cache_remembers_no_failure_but_damage),
        cmocka_unit_test(the_cache_keeps_nothing_built_during_a_read_error),
        cmocka_unit_test(the_cache_keeps_what_did_without_an_absent_or_damaged_part),
        cmocka_unit_test(an_unknown_error_is_taken_to_pass),
        cmocka_unit_test(names_from_game_data_are_harmless),
        cmocka_unit_test(ini_lines_are_never_cut_joined_or_dropped),
        cmocka_unit_test(paths_resolve_through_links_and_missing_ends),
        cmocka_unit_test(a_stated_size_is_not_believed),
        cmocka_unit_test(a_strangers_intent_file_reaches_nothing_outside),
        cmocka_unit_test(a_transaction_yields_to_another_writer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
