/* Saving paths into a change, on the demo games. */
#include "support.h"

#include "creaturefs/base/limits.h"
#include "creaturefs/base/path.h"
#include "creaturefs/base/text.h"
#include "creaturefs/demo/demo.h"
#include "creaturefs/heroes2/game.h"
#include "creaturefs/image/png.h"
#include "creaturefs/infinity/game.h"
#include "creaturefs/tree/burst.h"

#define BAM "MDRKG1.BAM"
#define DEATH_INI "drake-mdrk/default/die/s/sequence.ini"

typedef struct {
    const Game *game;
    bool (*write)(const char *folder, Error *error);
    const char *sprite;
} Demo;

static const Demo heroes2 = {&heroes2_game, demo_write_heroes2, "BRUTE.ICN"},
                  infinity = {&infinity_game, demo_write_infinity, BAM};
static const Demo *const demos[] = {&heroes2, &infinity};

static const Demo *open_demo;
static unsigned rebuilds;

static Blob *count_rebuild(const Blob *content, Bytes patch, Error *error)
{
    rebuilds++;
    return open_demo->game->rules.apply_patch(content, patch, error);
}

/* An object: a new copy of a demo, whose game counts its rebuilds. */
typedef struct {
    Game game;
    const char *source;
    StoreOptions options;
    Tree *tree;
} Fixture;

static void close_tree(void *fixture)
{
    drop(((Fixture *)fixture)->tree);
}

static Fixture *new_game(const Demo *demo)
{
    Error error;
    Fixture *fixture = NEW(Fixture);
    const char *folder = object_adopt(fixture, temporary_folder());
    *fixture = (Fixture){*demo->game, name_format("%s/game", folder),
                         .options = {&fixture->source, 1, .cache_bytes = 64 * MEBIBYTE}};
    fixture->game.rules.apply_patch = count_rebuild;
    open_demo = demo;
    rebuilds = 0;
    assert_succeeds(demo->write(fixture->source, &error), error);
    fixture->tree = tree_open(&fixture->game, &fixture->options, &error);
    assert_succeeds(fixture->tree, error);
    object_on_destroy(fixture, close_tree);
    return fixture;
}

/* Reading */

static Node node_at(Tree *tree, const char *path)
{
    Error error;
    Node node;
    if (tree_find(tree, path, &node, &error) != FOUND)
        fail_msg("the tree has no %s", path);
    return node;
}

static Blob *read_path(Tree *tree, const char *path)
{
    Error error;
    Node node = node_at(tree, path);
    Blob *content = tree_read(tree, &node, &error);
    assert_succeeds(content, error);
    return content;
}

static Blob *read_sprite_file(Tree *tree)
{
    return read_path(tree, name_format("_files/%s", open_demo->sprite));
}

static Sprite *sprite_of(Tree *tree)
{
    Error error;
    Sprite *sprite = tree_sprite(tree, (SpriteName){.file = name_of(open_demo->sprite)}, &error);
    assert_succeeds(sprite, error);
    return sprite;
}

static size_t frame_count(Tree *tree)
{
    SCOPED Sprite *sprite = sprite_of(tree);
    return sprite->frame_count;
}

static Name frame_path(size_t frame)
{
    return name_format("_sprites/%s/%03zu.png", open_demo->sprite, frame);
}

/* Saving */

/* A frame that is a square of one colour, which `mark` chooses. */
static Bitmap *square(Tree *tree, size_t mark)
{
    SCOPED Sprite *sprite = sprite_of(tree);
    Bitmap *bitmap = bitmap_new((Rect){-4, -8, 8, 8}, sprite->palette);
    for (size_t i = 0; i < rect_area(bitmap->box); i++)
        bitmap->pixels[i] = (Pixel)(40 + mark);
    return bitmap;
}

static Blob *square_png(Tree *tree, size_t mark)
{
    SCOPED Bitmap *bitmap = square(tree, mark);
    return png_write((Rect){-128, -128, 256, 256}, bitmap);
}

static bool is_square(Tree *tree, size_t frame, size_t mark)
{
    Error error;
    SCOPED Sprite *sprite = sprite_of(tree);
    assert_in_range(frame, 0, sprite->frame_count - 1);
    SCOPED Bitmap *wanted = square(tree, mark), *found = sprite_decode(sprite, frame, &error);
    assert_succeeds(found, error);
    /* Heroes II adds an outline around it. */
    SCOPED Bitmap *inside = bitmap_reframe(found, wanted->box);
    return bitmap_equal(inside, wanted);
}

static Blob *frames_line(size_t first, size_t second)
{
    Blob *text = blob_new();
    blob_printf(text, "[sequence]\nframes=%zu,%zu\n", first, second);
    return text;
}

/* These take over the caller's hold on the content. The last two return whether it was an edit. */

static bool try_save(Change *change, const char *path, Blob *content, Error *error)
{
    SCOPED const Blob *given = content;
    return change_save(change, &(SaveRequest){path, .content = bytes_of(given)}, error);
}

static bool save(Change *change, const char *path, Blob *content)
{
    Error error;
    SCOPED const Blob *given = content;
    SaveRequest request = {path, .content = bytes_of(given)};
    assert_succeeds(change_save(change, &request, &error), error);
    return request.changed;
}

static bool save_in_burst(Tree *tree, const char *path, Blob *content, int process)
{
    Error error;
    SCOPED const Blob *given = content;
    SaveRequest request = {path, .content = bytes_of(given)};
    assert_succeeds(tree_save(tree, &request, process, &error), error);
    return request.changed;
}

static void store(Change *change)
{
    Error error;
    assert_succeeds(change_store(change, "a test", COMMIT_ALONE, &error), error);
}

static void end_burst(Tree *tree)
{
    Error error;
    assert_succeeds(tree_end_burst(tree, &error), error);
}

static void assert_death_plays(Tree *tree, size_t first, size_t second)
{
    SCOPED Blob *ini = read_path(tree, DEATH_INI);
    assert_contains(blob_text(ini), name_format("\nframes=%zu,%zu\n", first, second));
}

/* Changes */

static void a_new_frame_and_its_frames_line_compose_in_one_change(void **state)
{
    (void)state;
    Error error;
    SCOPED Fixture *game = new_game(&infinity);
    Tree *tree = game->tree;
    SCOPED Blob *before = read_sprite_file(tree), *report = blob_new();
    size_t added = frame_count(tree);
    SCOPED Change *change = change_begin(tree);
    assert_false(try_save(change, DEATH_INI, frames_line(added, 162), &error));
    assert_true(save(change, frame_path(added), square_png(tree, 1)));
    assert_true(save(change, DEATH_INI, frames_line(added, 162)));
    assert_int_equal(frame_count(tree), added);

    store(change);
    assert_true(is_square(tree, added, 1));
    assert_death_plays(tree, added, 162);
    assert_succeeds(store_undo(tree->store, false, report, &error), error);
    SCOPED Blob *undone = read_sprite_file(tree);
    assert_bytes_equal(bytes_of(undone), bytes_of(before));
}

static void a_sprite_is_rebuilt_once_for_many_frames(void **state)
{
    (void)state;
    enum { REPAINTED = 20, ADDED = 20 };
    for (size_t i = 0; i < COUNT_OF(demos); i++) {
        SCOPED Fixture *game = new_game(demos[i]);
        Tree *tree = game->tree;
        size_t first = frame_count(tree) - REPAINTED;
        SCOPED Change *change = change_begin(tree);
        for (size_t mark = 0; mark < REPAINTED + ADDED; mark++)
            assert_true(save(change, frame_path(first + mark), square_png(tree, mark)));
        store(change);
        for (size_t mark = 0; mark < REPAINTED + ADDED; mark++)
            assert_true(is_square(tree, first + mark, mark));
        assert_int_equal(rebuilds, 1);
    }
}

static void unedited_files_are_no_change(void **state)
{
    (void)state;
    SCOPED Fixture *game = new_game(&infinity);
    Tree *tree = game->tree;
    const char *paths[] = {frame_path(162), DEATH_INI, "drake-mdrk/7f90.ini", "_files/" BAM,
                           "_sprites/" BAM "/palette.gpl"};
    SCOPED Change *change = change_begin(tree);
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        assert_false(save(change, paths[i], read_path(tree, paths[i])));
    SCOPED Strings *written = store_written(change->working->store);
    assert_int_equal(written->count, 0);
}

static bool write_then_fail(Save *attempt, void *context, Error *error)
{
    (void)context;
    assert_true(save_put(attempt, name_of(BAM), blob_copy(bytes_of_text("spoilt")), error));
    assert_true(save_put(attempt, name_of("NEW.BAM"), blob_copy(bytes_of_text("new")), error));
    save_warn(attempt, "this is never logged");
    return FAIL(error, EINVAL, "the second half is wrong");
}

static void a_refused_save_leaves_the_change_as_it_was(void **state)
{
    (void)state;
    Error error;
    SCOPED Fixture *game = new_game(&infinity);
    Tree *tree = game->tree;
    SCOPED Change *change = change_begin(tree);
    assert_true(save(change, frame_path(162), square_png(tree, 1)));
    SCOPED Blob *wanted = read_sprite_file(change->working);
    size_t warnings = change->warning_count;

    Blob *cut_short = square_png(tree, 2);
    blob_resize(cut_short, cut_short->size - 20);
    const struct {
        const char *path;
        Blob *content;
        int code;
    } refused[] = {{frame_path(163), cut_short, EINVAL},
                   {DEATH_INI, frames_line(162, 9999), EINVAL},
                   {"drake-mdrk/folder.png", square_png(tree, 2), EACCES},
                   {"drake-mdrk/nowhere/000.png", square_png(tree, 2), ENOENT}};
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        assert_false(try_save(change, refused[i].path, refused[i].content, &error));
        assert_int_equal(error.code, refused[i].code);
        assert_true(bytes_begin_with(bytes_of_text(error.text), refused[i].path));
    }
    assert_false(
        change_edit(change, &(SaveRequest){.path = "a test"}, write_then_fail, NULL, &error));
    assert_int_equal(change->warning_count, warnings);

    store(change);
    SCOPED Blob *stored = read_sprite_file(tree);
    assert_bytes_equal(bytes_of(stored), bytes_of(wanted));
    assert_true(is_square(tree, 162, 1));
    assert_int_equal(store_version(tree->store, name_of("NEW.BAM")), 0);
}

/* Bursts */

static void frames_that_come_out_of_order_wait_their_turn(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(demos); i++) {
        Error error;
        SCOPED Fixture *game = new_game(demos[i]);
        Tree *tree = game->tree;
        size_t count = frame_count(tree), next;
        Node folder = node_at(tree, name_format("_sprites/%s", demos[i]->sprite));
        const char *names[] = {path_base(frame_path(count + 2)), "notes.txt",
                               path_base(frame_path(count + 1)), path_base(frame_path(count + 4))};
        Strings waiting = {names, COUNT_OF(names)};
        assert_int_equal(tree_next_in_turn(tree, &folder, &waiting, &next, &error), ABSENT);

        static const size_t turns[] = {2, 0};
        assert_true(save_in_burst(tree, frame_path(count), square_png(tree, 0), 1));
        for (size_t turn = 0; turn < COUNT_OF(turns); turn++) {
            assert_int_equal(tree_next_in_turn(tree, &folder, &waiting, &next, &error), FOUND);
            assert_int_equal(next, turns[turn]);
            assert_true(
                save_in_burst(tree, frame_path(count + turn + 1), square_png(tree, turn + 1), 1));
            names[next] = "taken";
        }
        assert_int_equal(tree_next_in_turn(tree, &folder, &waiting, &next, &error), ABSENT);
        end_burst(tree);
        assert_int_equal(frame_count(tree), count + 3);
        for (size_t mark = 0; mark < 3; mark++)
            assert_true(is_square(tree, count + mark, mark));
    }
}

static void a_rehearsal_stores_nothing(void **state)
{
    (void)state;
    Error error;
    SCOPED Fixture *game = new_game(&heroes2);
    Tree *tree = game->tree;
    SCOPED Blob *png = square_png(tree, 1);
    SaveRequest request = {frame_path(1), .content = bytes_of(png)};
    assert_succeeds(tree_rehearse(tree, &request, 1, &error), error);
    request.content.size /= 2;
    assert_false(tree_rehearse(tree, &request, 1, &error));
    end_burst(tree);
    assert_false(is_square(tree, 1, 1));
}

static void an_unedited_copy_takes_no_edit_back_within_a_burst(void **state)
{
    (void)state;
    SCOPED Fixture *game = new_game(&infinity);
    Tree *tree = game->tree;
    const char *same_frame = "drake-mdrk/default/die/s/000.png";
    SCOPED Blob *picture = read_path(tree, same_frame), *file = read_sprite_file(tree);
    assert_true(save_in_burst(tree, frame_path(162), square_png(tree, 1), 1));
    assert_true(save_in_burst(tree, DEATH_INI, frames_line(162, 163), 1));
    assert_false(save_in_burst(tree, same_frame, hold(picture), 2));
    assert_false(save_in_burst(tree, "_files/" BAM, hold(file), 1));
    assert_true(is_square(tree, 162, 1));
    assert_death_plays(tree, 162, 163);

    /* From another process it is meant. */
    assert_true(save_in_burst(tree, "_files/" BAM, hold(file), 2));
    assert_false(is_square(tree, 162, 1));
}

static void the_old_picture_at_the_edited_path_takes_the_edit_back(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(demos); i++) {
        SCOPED Fixture *game = new_game(demos[i]);
        Tree *tree = game->tree;
        SCOPED Blob *before = read_path(tree, frame_path(5));
        assert_true(save_in_burst(tree, frame_path(5), square_png(tree, 1), 1));
        assert_true(save_in_burst(tree, frame_path(5), hold(before), 1));
        end_burst(tree);
        SCOPED Blob *after = read_path(tree, frame_path(5));
        assert_bytes_equal(bytes_of(after), bytes_of(before));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_new_frame_and_its_frames_line_compose_in_one_change),
        cmocka_unit_test(a_sprite_is_rebuilt_once_for_many_frames),
        cmocka_unit_test(unedited_files_are_no_change),
        cmocka_unit_test(a_refused_save_leaves_the_change_as_it_was),
        cmocka_unit_test(frames_that_come_out_of_order_wait_their_turn),
        cmocka_unit_test(a_rehearsal_stores_nothing),
        cmocka_unit_test(an_unedited_copy_takes_no_edit_back_within_a_burst),
        cmocka_unit_test(the_old_picture_at_the_edited_path_takes_the_edit_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
