/* The store, on an invented game whose archives are lines of NAME=content, and can be made to fail.
 */
#include "support.h"

#include "creaturefs/base/limits.h"
#include "creaturefs/base/log.h"
#include "creaturefs/base/path.h"
#include "creaturefs/base/text.h"
#include "creaturefs/store/changes.h"
#include "creaturefs/store/working.h"

#include <stdio.h>

/* The errnos that the archives fail with, and how often they did their work. */
static struct Mock {
    int open_failure, read_failure, stage_failure;
    unsigned repacks, patches, parses;
    bool takes_only_one; /* replacement at a time */
} mock;

typedef struct {
    Name name, text;
} Member;

typedef struct {
    Member *members;
    size_t count;
    uint64_t origin;
} Pack;

static bool works(int failure, Error *error)
{
    return !failure || FAIL(error, failure, "the archive failed");
}

static bool pack_open(Source *source, Error *error)
{
    Pack *pack = source->detail = object_adopt(source, NEW(Pack));
    if (!works(mock.open_failure, error) ||
        !source_watch(source, source->path, &pack->origin, error))
        return false;
    SCOPED Blob *content = must_load(source->path);
    for (char *rest = blob_text(content); *rest;) {
        Name name = name_of(text_split(&rest, '='));
        Name text = name_of(text_split(&rest, '\n'));
        APPEND(pack, pack->members, pack->count) = (Member){name, text};
    }
    return true;
}

static Name member_text(const Source *source, Name name)
{
    const Pack *pack = source->detail;
    for (size_t i = 0; i < pack->count; i++)
        if (pack->members[i].name == name)
            return pack->members[i].text;
    return NULL;
}

static bool pack_find(Source *source, Name name, uint64_t *origin)
{
    *origin = ((const Pack *)source->detail)->origin;
    return member_text(source, name) != NULL;
}

static bool pack_list(Source *source, NameVisitor visit, void *context, Error *error)
{
    const Pack *pack = source->detail;
    for (size_t i = 0; i < pack->count; i++) {
        visit(context, pack->members[i].name);
        if (mock.read_failure == EIO)
            return works(EIO, error);
    }
    return true;
}

static bool pack_size(Source *source, Name name, size_t *size, Error *error)
{
    *size = strlen(member_text(source, name));
    return works(mock.read_failure, error);
}

static Blob *pack_read(Source *source, Name name, Error *error)
{
    if (!works(mock.read_failure, error))
        return NULL;
    return blob_copy(bytes_of_text(member_text(source, name)));
}

/* It only replaces members, and adds none. */
static bool pack_stage(Source *source, Replacement *replacements, size_t count,
                       Transaction *transaction, Error *error)
{
    const Pack *pack = source->detail;
    SCOPED Blob *lines = blob_new();
    for (size_t i = 0; i < pack->count; i++) {
        Bytes text = bytes_of_text(pack->members[i].text);
        for (size_t j = 0; j < count; j++)
            if (replacements[j].name == pack->members[i].name)
                text = bytes_of(replacements[j].content);
        blob_printf(lines, "%s=%.*s\n", pack->members[i].name, (int)text.size,
                    (const char *)text.data);
    }
    bool is_written = works(mock.stage_failure, error) &&
                      works(mock.takes_only_one && count > 1 ? EPERM : 0, error) &&
                      transaction_put(transaction, source->path, bytes_of(lines), error);
    mock.repacks += is_written;
    return is_written;
}

static const SourceKind pack_source = {"pack",    pack_open, pack_find,          pack_list,
                                       pack_size, pack_read, .stage = pack_stage};

static bool is_text(Name name)
{
    return has_extension(name, "TXT");
}

/* A SOURCE is a folder: its archive, and above that its loose files. A folder called "guarded"
 * has a guarded archive. */
static bool add_layers(Store *store, const char *path, Error *error)
{
    Layer archive = {&pack_source, name_format("%s/pack", path),
                     .guarded = strcmp(path_base(path), "guarded") == 0};
    return store_add(store, archive, error) &&
           store_add(store, (Layer){&folder_source, path, .takes = is_text}, error);
}

static Blob *append_patch(const Blob *content, Bytes patch, Error *error)
{
    mock.patches++;
    if (memchr(patch.data, '!', patch.size))
        return FAIL_NULL(error, EINVAL, "the patch cannot be applied");
    Blob *patched = blob_copy(bytes_of(content));
    blob_append(patched, patch.data, patch.size);
    return patched;
}

static const SourceKind *const kinds[] = {&pack_source, NULL};
static const StoreRules rules = {"mock", kinds, add_layers, is_text, .apply_patch = append_patch};

/* Fixtures */

#define ORIGINAL "A.TXT=a\nB.TXT=b\n"

/* An object: a game on disk, and its store while that is open. */
typedef struct {
    Name folder;
    const char *sources[2];
    StoreOptions options;
    Store *store;
} Fixture;

static Name path_in(const Fixture *game, const char *relative)
{
    return name_format("%s/%s", game->folder, relative);
}

static void write_file(const Fixture *game, const char *relative, const char *text)
{
    Error error;
    SCOPED char *parent = path_parent(path_in(game, relative));
    remove(path_in(game, relative));
    assert_succeeds(folder_make(parent, &error), error);
    assert_succeeds(file_create(path_in(game, relative), bytes_of_text(text), false, &error),
                    error);
}

static Name on_disk(const Fixture *game, const char *relative)
{
    if (!file_guess(path_in(game, relative)).stamp)
        return "(absent)";
    SCOPED Blob *content = must_load(path_in(game, relative));
    return name_of(blob_text(content));
}

static void add_source(Fixture *game, const char *name, const char *members)
{
    write_file(game, name_format("%s/pack", name), members);
    game->sources[game->options.source_count++] = path_in(game, name);
}

/* Dropping a store finishes nothing, so to the files this is a crash and a new start. */
static Store *reopen(Fixture *game)
{
    Error error;
    drop(game->store);
    game->store = store_open(&rules, &game->options, &error);
    assert_succeeds(game->store, error);
    return game->store;
}

static void close_store(void *game)
{
    drop(((Fixture *)game)->store);
}

static Fixture *new_game(const char *name)
{
    mock = (struct Mock){0};
    Fixture *game = NEW(Fixture);
    game->folder = object_adopt(game, temporary_folder());
    game->options = (StoreOptions){game->sources, .cache_bytes = MEBIBYTE};
    object_on_destroy(game, close_store);
    add_source(game, name, ORIGINAL);
    return game;
}

static Name text_of(Store *view, const char *name)
{
    Error error;
    size_t size;
    SCOPED Blob *content = store_read(view, name_of(name), &error);
    if (!content) {
        assert_int_equal(error_answer(&error), ABSENT);
        return "(absent)";
    }
    assert_succeeds(store_size(view, name_of(name), &size, &error), error);
    assert_int_equal(size, content->size);
    SCOPED char *text = text_copy(bytes_of(content));
    return name_of(text);
}

/* All that a view has, in the form of an archive. */
static Name all_of(Store *view)
{
    Error error;
    const Strings *names = store_names(view, &error);
    assert_succeeds(names, error);
    SCOPED Blob *lines = blob_new();
    for (size_t i = 0; i < names->count; i++)
        blob_printf(lines, "%s=%s\n", names->items[i], text_of(view, names->items[i]));
    return name_of(blob_text(lines));
}

static bool try_put(Store *fork, const char *name, const char *text, Error *error)
{
    SCOPED Blob *content = blob_copy(bytes_of_text(text));
    return store_put(fork, name_of(name), content, error);
}

static void put(Store *fork, const char *name, const char *text)
{
    Error error;
    assert_succeeds(try_put(fork, name, text, &error), error);
}

static void patch(Store *fork, const char *name, const char *text)
{
    Error error;
    assert_succeeds(store_patch(fork, name_of(name), bytes_of_text(text), &error), error);
}

static void commit(Store *fork, CommitMode mode)
{
    Error error;
    assert_succeeds(store_commit(fork, "a test", mode, &error), error);
}

static void save(Store *store, const char *name, const char *text, CommitMode mode)
{
    SCOPED Store *fork = store_fork(store);
    put(fork, name, text);
    commit(fork, mode);
}

static void undo(Store *store)
{
    Error error;
    SCOPED Blob *report = blob_new();
    assert_succeeds(store_undo(store, false, report, &error), error);
}

/* Layers */

static void a_higher_layer_hides_a_lower_and_takes_its_saves(void **state)
{
    (void)state;
    SCOPED Fixture *game = new_game("game");
    add_source(game, "mod", "B.TXT=modded\nC.TXT=c\n");
    write_file(game, "mod/c.txt", "loose");
    write_file(game, "mod/readme.doc", "no resource");
    Store *store = reopen(game);
    assert_string_equal(all_of(store), "A.TXT=a\nB.TXT=modded\nC.TXT=loose\n");

    save(store, "B.TXT", "2", COMMIT_ALONE);
    save(store, "C.TXT", "3", COMMIT_ALONE);
    save(store, "D.TXT", "4", COMMIT_ALONE);
    assert_string_equal(on_disk(game, "game/pack"), ORIGINAL);
    assert_string_equal(on_disk(game, "mod/pack"), "B.TXT=2\nC.TXT=c\n");
    assert_string_equal(on_disk(game, "mod/c.txt"), "3");
    assert_string_equal(on_disk(game, "mod/D.TXT"), "4");
}

static void a_guarded_archive_is_written_only_with_repack(void **state)
{
    (void)state;
    SCOPED Fixture *game = new_game("guarded");
    save(reopen(game), "A.TXT", "1", COMMIT_ALONE);
    assert_string_equal(on_disk(game, "guarded/pack"), ORIGINAL);
    assert_string_equal(on_disk(game, "guarded/A.TXT"), "1");
    game->options.repack = true;
    save(reopen(game), "B.TXT", "2", COMMIT_ALONE);
    assert_string_equal(on_disk(game, "guarded/pack"), "A.TXT=a\nB.TXT=2\n");
}

static void an_edits_folder_takes_every_save(void **state)
{
    (void)state;
    SCOPED Fixture *game = new_game("game");
    game->options.edits = path_in(game, "edits");
    save(reopen(game), "A.TXT", "1", COMMIT_ALONE);
    assert_string_equal(on_disk(game, "game/pack"), ORIGINAL);
    assert_string_equal(on_disk(game, "edits/A.TXT"), "1");
    assert_string_equal(all_of(game->store), "A.TXT=1\nB.TXT=b\n");
}

static void a_write_with_nowhere_to_go_is_refused_at_once(void **state)
{
    (void)state;
    Error error;
    SCOPED Fixture *game = new_game("game");
    Store *fork = store_fork(reopen(game));
    assert_false(try_put(fork, "NEW.DOC", "x", &error));
    assert_int_equal(error.code, EPERM);
    assert_false(store_patch(fork, name_of("NEW.TXT"), bytes_of_text("x"), &error));
    assert_int_equal(error.code, ENOENT);
    assert_int_equal(store_mark(fork), 0);
    drop(fork);

    game->options.read_only = true;
    SCOPED Store *read_only = store_fork(reopen(game));
    assert_false(try_put(read_only, "A.TXT", "x", &error));
    assert_int_equal(error.code, EROFS);
}

/* Working copies */

static void a_fork_shows_its_writes_to_no_other_view(void **state)
{
    (void)state;
    Error error;
    SCOPED Fixture *game = new_game("game");
    Store *store = reopen(game);
    SCOPED Store *fork = store_fork(store), *other = store_fork(store);
    assert_int_equal(store_generation(fork), store_generation(store));
    put(fork, "A.TXT", "1");
    put(fork, "AA.TXT", "new");
    assert_true(store_put(fork, name_of("B.TXT"), NULL, &error));
    patch(other, "A.TXT", "+");

    assert_string_equal(all_of(fork), "A.TXT=1\nAA.TXT=new\n");
    assert_string_equal(all_of(other), "A.TXT=a+\nB.TXT=b\n");
    assert_string_equal(all_of(store), ORIGINAL);
    assert_string_equal(on_disk(game, "game/pack"), ORIGINAL);
    assert_int_not_equal(store_generation(fork), store_generation(store));
    assert_int_not_equal(store_generation(fork), store_generation(other));
}

static void a_fork_is_stored_in_one_repack_and_undone_as_one(void **state)
{
    (void)state;
    SCOPED Fixture *game = new_game("game");
    Store *store = reopen(game);
    SCOPED Store *fork = store_fork(store);
    put(fork, "A.TXT", "1");
    put(fork, "B.TXT", "2");
    put(fork, "C.TXT", "3");
    commit(fork, COMMIT_ALONE);
    assert_int_equal(mock.repacks, 1);
    assert_string_equal(on_disk(game, "game/pack"), "A.TXT=1\nB.TXT=2\n");
    assert_string_equal(all_of(store), "A.TXT=1\nB.TXT=2\nC.TXT=3\n");
    undo(store);
    assert_string_equal(all_of(store), ORIGINAL);
    assert_string_equal(on_disk(game, "game/C.TXT"), "(absent)");
}

static void a_commit_that_fails_stores_nothing(void **state)
{
    (void)state;
    Error error;
    SCOPED Fixture *game = new_game("game");
    SCOPED Store *fork = store_fork(reopen(game));
    put(fork, "0.TXT", "before");
    put(fork, "A.TXT", "1");
    put(fork, "Z.TXT", "after");
    mock.stage_failure = ENOSPC;
    assert_false(store_commit(fork, "a test", COMMIT_IN_BATCH, &error));
    assert_int_equal(error.code, ENOSPC);
    assert_false(store_in_batch(game->store));
    assert_true(store_refresh(game->store));
    assert_string_equal(all_of(game->store), ORIGINAL);
}

static void a_fork_that_ends_as_it_began_is_no_change(void **state)
{
    (void)state;
    SCOPED Fixture *game = new_game("game");
    SCOPED Store *fork = store_fork(reopen(game));
    put(fork, "A.TXT", "a");
    assert_int_equal(store_mark(fork), 0);
    put(fork, "B.TXT", "other");
    put(fork, "B.TXT", "b");
    commit(fork, COMMIT_IN_BATCH);
    assert_int_equal(mock.repacks, 0);
    assert_false(store_in_batch(game->store));
}

static void many_patches_are_applied_once(void **state)
{
    (void)state;
    SCOPED Fixture *game = new_game("game");
    SCOPED Store *fork = store_fork(reopen(game));
    for (int i = 0; i < 10; i++)
        patch(fork, "A.TXT", name_format("%d", i));
    assert_int_equal(mock.patches, 0);
    commit(fork, COMMIT_ALONE);
    assert_string_equal(text_of(game->store, "A.TXT"), "a0123456789");
    assert_int_equal(mock.patches, 1);
}

/* Three resources as text; "" is one that is absent. */
typedef struct {
    Name texts[3];
} Model;

static void write_at_random(Store *fork, Model *model, Random *random)
{
    Error error;
    int which = random_between(random, 0, 2), way = random_between(random, 0, 3);
    Name name = name_format("%c.TXT", 'A' + which), *text = &model->texts[which];
    Name digit = name_format("%d", random_between(random, 0, 9));
    if (way == 0 || !**text) {
        put(fork, name, digit);
        *text = digit;
    } else if (way == 1) {
        assert_succeeds(store_apply_patch(fork, name, &error), error);
    } else {
        patch(fork, name, digit);
        *text = name_format("%s%s", *text, digit);
    }
}

static void assert_shows(Store *view, const Model *model)
{
    SCOPED Blob *wanted = blob_new();
    for (int i = 0; i < 3; i++)
        if (*model->texts[i])
            blob_printf(wanted, "%c.TXT=%s\n", 'A' + i, model->texts[i]);
    assert_string_equal(all_of(view), blob_text(wanted));
}

static void writes_and_roll_backs_agree_with_a_model(void **state)
{
    (void)state;
    SCOPED Fixture *game = new_game("game");
    SCOPED Store *fork = store_fork(reopen(game));
    Random random = {3};
    Model model = {{"a", "b", ""}};
    for (int round = 0; round < PROPERTY_ROUNDS; round++) {
        Model at_mark = model;
        size_t mark = store_mark(fork);
        for (int writes = random_between(&random, 1, 4); writes; writes--)
            write_at_random(fork, &model, &random);
        assert_shows(fork, &model);
        if (round == 0 || random_between(&random, 0, 1)) {
            store_roll_back(fork, mark);
            model = at_mark;
            assert_shows(fork, &model);
        }
    }
    commit(fork, COMMIT_ALONE);
    assert_shows(game->store, &model);
}

/* Batches */

static Fixture *game_in_a_batch(void)
{
    Fixture *game = new_game("game");
    save(reopen(game), "A.TXT", "1", COMMIT_IN_BATCH);
    save(game->store, "B.TXT", "2", COMMIT_IN_BATCH);
    save(game->store, "A.TXT", "3", COMMIT_IN_BATCH);
    return game;
}

static void a_batch_is_shown_at_its_end_and_is_one_change(void **state)
{
    (void)state;
    Error error;
    SCOPED Fixture *game = game_in_a_batch();
    Store *store = game->store;
    assert_true(store_in_batch(store));
    assert_string_equal(all_of(store), ORIGINAL);
    assert_string_equal(all_of(store_latest(store)), "A.TXT=3\nB.TXT=2\n");
    assert_string_equal(on_disk(game, "game/pack"), "A.TXT=1\nB.TXT=b\n");

    assert_succeeds(store_end_burst(store, &error), error);
    assert_int_equal(mock.repacks, 2);
    assert_string_equal(all_of(store), "A.TXT=3\nB.TXT=2\n");
    assert_string_equal(on_disk(game, "game/pack"), "A.TXT=3\nB.TXT=2\n");
    undo(store);
    assert_string_equal(on_disk(game, "game/pack"), ORIGINAL);
}

static void another_save_builds_on_the_batch_and_ends_it_but_not_the_burst(void **state)
{
    (void)state;
    Error error;
    SCOPED Fixture *game = game_in_a_batch();
    Store *store = game->store;
    SCOPED Store *fork = store_fork(store);
    patch(fork, "B.TXT", "+");
    commit(fork, COMMIT_IN_BURST);
    assert_false(store_in_batch(store));
    assert_string_equal(all_of(store), "A.TXT=3\nB.TXT=2+\n");
    assert_string_equal(all_of(store_before_burst(store)), ORIGINAL);
    assert_succeeds(store_end_burst(store, &error), error);
    assert_null(store_before_burst(store));
    undo(store);
    assert_string_equal(all_of(store), "A.TXT=3\nB.TXT=2\n");
}

static void a_batch_survives_a_crash(void **state)
{
    (void)state;
    SCOPED Fixture *game = game_in_a_batch();
    game->options.read_only = true;
    assert_string_equal(all_of(reopen(game)), "A.TXT=3\nB.TXT=2\n");
    assert_string_equal(on_disk(game, "game/pack"), "A.TXT=1\nB.TXT=b\n");
    game->options.read_only = false;
    reopen(game);
    assert_string_equal(on_disk(game, "game/pack"), "A.TXT=3\nB.TXT=2\n");
}

static void a_batch_that_cannot_be_repacked_waits(void **state)
{
    (void)state;
    Error error;
    SCOPED Fixture *game = game_in_a_batch();
    mock.stage_failure = ENOSPC;
    assert_false(store_end_burst(game->store, &error));
    assert_contains(error.text, "journal");
    assert_string_equal(all_of(game->store), "A.TXT=3\nB.TXT=2\n");
    mock.stage_failure = 0;
    assert_succeeds(store_end_burst(game->store, &error), error);
    assert_string_equal(on_disk(game, "game/pack"), "A.TXT=3\nB.TXT=2\n");
}

static bool try_patch_in_batch(Store *store, const char *name, const char *text, Error *error)
{
    SCOPED Store *fork = store_fork(store);
    patch(fork, name, text);
    return store_commit(fork, "a test", COMMIT_IN_BATCH, error);
}

static void a_batch_rebuilds_at_a_files_first_patch_and_at_its_end(void **state)
{
    (void)state;
    Error error;
    SCOPED Fixture *game = new_game("game");
    save(reopen(game), "A.TXT", "1", COMMIT_IN_BATCH);
    for (int i = 0; i < 10; i++)
        assert_succeeds(try_patch_in_batch(game->store, "B.TXT", name_format("%d", i), &error),
                        error);
    assert_int_equal(mock.patches, 1);
    reopen(game);
    assert_string_equal(on_disk(game, "game/pack"), "A.TXT=1\nB.TXT=b0123456789\n");
    assert_int_equal(mock.patches, 2);
}

static void a_bad_patch_is_refused_or_else_set_aside_alone(void **state)
{
    (void)state;
    Error error;
    SCOPED Fixture *game = new_game("game");
    save(reopen(game), "A.TXT", "1", COMMIT_IN_BATCH);
    assert_false(try_patch_in_batch(game->store, "B.TXT", "!", &error));
    for (const char *text = "x!y"; *text; text++)
        assert_succeeds(try_patch_in_batch(game->store, "B.TXT", name_format("%c", *text), &error),
                        error);
    assert_succeeds(store_end_burst(game->store, &error), error);
    assert_string_equal(on_disk(game, "game/pack"), "A.TXT=1\nB.TXT=bxy\n");
    assert_false(store_take_trouble(game->store, &error));
    assert_contains(error.text, "B.TXT.patch");
    assert_true(store_take_trouble(game->store, &error));
}

static void of_two_saves_that_an_archive_refuses_together_one_is_stored(void **state)
{
    (void)state;
    Error error;
    SCOPED Fixture *game = game_in_a_batch();
    mock.takes_only_one = true;
    assert_succeeds(store_end_burst(game->store, &error), error);
    assert_string_equal(all_of(game->store), "A.TXT=1\nB.TXT=2\n");
    assert_false(store_take_trouble(game->store, &error));
    assert_contains(error.text, "A.TXT");
}

/* The three answers */

static void *parse_anything(Name name, const Blob *content, Error *error)
{
    (void)name, (void)error;
    mock.parses++;
    return blob_copy(bytes_of(content));
}

static void a_look_up_gives_one_of_three_answers(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        int failure;
        Answer answer;
        size_t logged;
    } cases[] = {
        {"NONE.TXT", 0, ABSENT, 0}, {"A.TXT", EDAMAGED, DAMAGED, 1}, {"B.TXT", EIO, UNREADABLE, 0}};
    SCOPED Fixture *game = new_game("game");
    Store *store = reopen(game);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Error errors[3];
        Name name = name_of(cases[i].name);
        size_t size, logged = log_damage_count();
        mock.read_failure = cases[i].failure;
        assert_null(store_read(store, name, &errors[0]));
        assert_false(store_size(store, name, &size, &errors[1]));
        assert_null(store_parse_if_sound(store, name, parse_anything, &errors[2]));
        for (size_t j = 0; j < COUNT_OF(errors); j++) {
            assert_int_equal(error_answer(&errors[j]), cases[i].answer);
            assert_contains(errors[j].text, name);
        }
        assert_int_equal(log_damage_count() - logged, cases[i].logged);
    }
}

static void a_read_error_is_not_remembered(void **state)
{
    (void)state;
    Error error;
    SCOPED Fixture *game = new_game("game");
    Store *store = reopen(game);
    mock.read_failure = EIO;
    assert_null(store_names(store, &error));
    assert_null(store_parse(store, name_of("A.TXT"), parse_anything, &error));
    mock.read_failure = 0;
    assert_string_equal(all_of(store), ORIGINAL);
    for (int attempt = 0; attempt < 2; attempt++) {
        SCOPED Blob *parsed = store_parse(store, name_of("A.TXT"), parse_anything, &error);
        assert_succeeds(parsed, error);
    }
    assert_int_equal(mock.parses, 1);
}

static void what_cannot_be_read_is_not_written_but_what_is_damaged_is(void **state)
{
    (void)state;
    Error error;
    SCOPED Fixture *game = new_game("game");
    SCOPED Store *fork = store_fork(reopen(game));
    mock.read_failure = EIO;
    assert_false(try_put(fork, "A.TXT", "1", &error));
    assert_false(store_patch(fork, name_of("A.TXT"), bytes_of_text("+"), &error));
    assert_int_equal(error.code, EIO);
    assert_int_equal(store_mark(fork), 0);
    mock.read_failure = EDAMAGED;
    put(fork, "A.TXT", "1");
    assert_string_equal(text_of(fork, "A.TXT"), "1");
}

static void a_refresh_that_cannot_read_asks_to_be_tried_again(void **state)
{
    (void)state;
    SCOPED Fixture *game = new_game("game");
    Store *store = reopen(game);
    uint64_t generation = store_generation(store);
    write_file(game, "game/pack", "A.TXT=theirs\n");
    mock.open_failure = EIO;
    assert_false(store_refresh(store));
    assert_int_equal(store_generation(store), generation);
    assert_string_equal(all_of(store), ORIGINAL);
    mock.open_failure = 0;
    assert_true(store_refresh(store));
    assert_string_equal(all_of(store), "A.TXT=theirs\n");
}

static void a_commit_yields_to_another_program(void **state)
{
    (void)state;
    Error error;
    SCOPED Fixture *game = new_game("game");
    SCOPED Store *fork = store_fork(reopen(game));
    patch(fork, "A.TXT", "+");
    write_file(game, "game/pack", "A.TXT=theirs\n");
    assert_false(store_commit(fork, "a test", COMMIT_ALONE, &error));
    assert_string_equal(on_disk(game, "game/pack"), "A.TXT=theirs\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_higher_layer_hides_a_lower_and_takes_its_saves),
        cmocka_unit_test(a_guarded_archive_is_written_only_with_repack),
        cmocka_unit_test(an_edits_folder_takes_every_save),
        cmocka_unit_test(a_write_with_nowhere_to_go_is_refused_at_once),
        cmocka_unit_test(a_fork_shows_its_writes_to_no_other_view),
        cmocka_unit_test(a_fork_is_stored_in_one_repack_and_undone_as_one),
        cmocka_unit_test(a_commit_that_fails_stores_nothing),
        cmocka_unit_test(a_fork_that_ends_as_it_began_is_no_change),
        cmocka_unit_test(many_patches_are_applied_once),
        cmocka_unit_test(writes_and_roll_backs_agree_with_a_model),
        cmocka_unit_test(a_batch_is_shown_at_its_end_and_is_one_change),
        cmocka_unit_test(another_save_builds_on_the_batch_and_ends_it_but_not_the_burst),
        cmocka_unit_test(a_batch_survives_a_crash),
        cmocka_unit_test(a_batch_that_cannot_be_repacked_waits),
        cmocka_unit_test(a_batch_rebuilds_at_a_files_first_patch_and_at_its_end),
        cmocka_unit_test(a_bad_patch_is_refused_or_else_set_aside_alone),
        cmocka_unit_test(of_two_saves_that_an_archive_refuses_together_one_is_stored),
        cmocka_unit_test(a_look_up_gives_one_of_three_answers),
        cmocka_unit_test(a_read_error_is_not_remembered),
        cmocka_unit_test(what_cannot_be_read_is_not_written_but_what_is_damaged_is),
        cmocka_unit_test(a_refresh_that_cannot_read_asks_to_be_tried_again),
        cmocka_unit_test(a_commit_yields_to_another_program),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
