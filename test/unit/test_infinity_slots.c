#include "support.h"

#include "infinity/creature/classic_slots.h"
#include "infinity/format/ids.h"

static IeSlots *must_read(const char *name, const char *text)
{
    Error error;
    IeSlots *slots = slots_read(name_of(name), bytes_of_text(text), &error);
    if (!slots)
        fail_msg("%s", error.text);
    return slots;
}

static void the_scheme_follows_the_number_unless_the_ini_agrees_with_itself(void **state)
{
    static const char *const cases[][3] = {
        {"1200.INI", "animation_type=1000\n[multi_new]", "monster_multi"},
        {"1300.INI", "animation_type=1000\n[multi_new]", "multi_new"},
        {"2300.INI", "animation_type=2000\n[monster_layered]", "monster_layered_spell"},
        {"7302.INI", "", "monster"},
        {"7702.INI", "", "monster_old"},
        {"7703.INI", "", "monster"},
        {"5617.INI", "", "character_old"},
        {"6500.INI", "", "character"},
        {"6700.INI", "animation_type=6000\n[character]", "character"},
        {"5700.INI", "animation_type=e000\n[Monster_Icewind]", "monster_icewind"},
        {"F000.INI", "[monster_icewind]", "monster_icewind"},
        {"F000.INI", "[monster_planescape]", "monster_planescape"},
    };
    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        SCOPED IeSlots *slots = must_read(cases[i][0], cases[i][1]);
        assert_string_equal(slots->items[0]->scheme->name, cases[i][2]);
    }
}

static void a_slot_is_read_as_leniently_as_the_game_does(void **state)
{
    (void)state;
    SCOPED IeSlots *slots = must_read("1000.INI", "// MWYV Big_wyvern\r\n[general]\r\nnoise\r\n"
                                                  "new_palette=\r\n[monster_quadrant]\r\n"
                                                  "RESREF = mwyv\r\nquadrants=many\r\ncaster=1\r\n"
                                                  "[sounds]\r\nresref=ROAR\r\n");
    const IeSlot *slot = slots->items[0];
    assert_string_equal(slot->prefix, "MWYV");
    assert_string_equal(slot->title, "big-wyvern");
    assert_null(slot->palette);
    assert_int_equal(slot->parts, SLOT_UNSET);
    assert_int_equal(slot->caster, 1);

    SCOPED IeSlots *sections = must_read("RESDATA.INI", "[2]\nwalk=dwlkann\nclown=1\n[x]\nwalk=a\n"
                                                        "[98]\nstand=posmain\n");
    assert_int_equal(sections->count, 2);
    assert_string_equal(sections->items[0]->prefix, "DANNB");
    assert_string_equal(sections->items[1]->prefix, "POSMAIN");
    assert_int_equal(sections->items[1]->number, 98);
}

static void an_edit_is_refused_only_for_what_it_adds(void **state)
{
    static const struct {
        const char *old, *typed, *cause;
        unsigned line;
    } cases[] = {
        {"resref=A", "resref=B\nunknown=1", NULL, 0},
        {"resref=A", "resref=A\nquadrants=10", "quadrants: \"10\"", 2},
        {"resref=A", "\n\nresref=NINELETTR", "longer than the 8", 3},
        {"resref=A", "resref=A\nanimation_type=zz", "animation_type", 2},
        {"resref=A", "resref=A\nnoise", "key=value", 2},
        {"resref=A", "resref=A.BAM", "bare name", 1},
        {"resref=A", "", "resref: it is missing", 1},
        {"resref=A\nnoise\nmirror=yes", "resref=B\nnoise\nmirror=yes", NULL, 0},
    };
    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Error error;
        bool taken = slots_check_edit(name_of("1000.INI"), bytes_of_text(cases[i].typed),
                                      bytes_of_text(cases[i].old), &error);
        assert_int_equal(taken, !cases[i].cause);
        if (cases[i].cause) {
            assert_contains(error.text, cases[i].cause);
            assert_int_equal(error.line, cases[i].line);
        }
    }
}

static void an_ids_has_the_first_name_of_each_number(void **state)
{
    (void)state;
    Error error;
    SCOPED Ids *ids = ids_read(
        bytes_of_text("3\r\n0x10 A  long name \r\n16 B\r\n010\tC // ten\r\n7\r\n9x D\r\n"), &error);
    assert_int_equal(ids->count, 3);
    assert_string_equal(ids_find(ids, 16)->word, "A");
    assert_string_equal(ids_find(ids, 16)->rest, "long name");
    assert_string_equal(ids_find(ids, 10)->rest, "");
    assert_null(ids_find(ids, 3));
    SCOPED Ids *hidden = ids_read(bytes_of_text("\xFF\xFF\xB9\x88\xCE"), &error);
    assert_string_equal(ids_find(hidden, 1)->word, "A");
}

static void the_games_that_share_a_row_agree_on_its_scheme(void **state)
{
    (void)state;
    unsigned last[GAME_COUNT] = {0};
    for (const ClassicSlot *row = classic_slots; row < classic_slots + classic_slot_count; row++) {
        SCOPED IeSlot *first = classic_slot(row, (ClassicGame)__builtin_ctz(row->games));
        for (ClassicGame game = 0; game < GAME_COUNT; game++) {
            if (!(row->games >> game & 1))
                continue;
            SCOPED IeSlot *slot = classic_slot(row, game);
            assert_ptr_equal(slot->scheme, first->scheme);
            assert_true(row->number >= last[game]);
            last[game] = row->number;
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_scheme_follows_the_number_unless_the_ini_agrees_with_itself),
        cmocka_unit_test(a_slot_is_read_as_leniently_as_the_game_does),
        cmocka_unit_test(an_edit_is_refused_only_for_what_it_adds),
        cmocka_unit_test(an_ids_has_the_first_name_of_each_number),
        cmocka_unit_test(the_games_that_share_a_row_agree_on_its_scheme),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
