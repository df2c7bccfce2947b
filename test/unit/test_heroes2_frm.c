/* FRM.BIN and frm.ini. */
#include "support.h"

#include "creaturefs/base/file.h"
#include "creaturefs/base/ini.h"
#include "creaturefs/base/name.h"
#include "creaturefs/base/text.h"
#include "creaturefs/heroes2/frm.h"

#include <ctype.h>

static const Frm zeros;

static void note_warning(void *context, unsigned line, const char *text)
{
    blob_printf(context, "%u: %s\n", line, text);
}

static Frm must_read(Bytes text, const Frm *old, Blob *warnings)
{
    Error error;
    Frm frm;
    if (!frm_read_ini(text, &(FrmSetting){old, NULL, 0, warnings ? note_warning : NULL, warnings},
                      &frm, &error))
        fail_msg("line %u: %s", error.line, error.text);
    return frm;
}

static void the_fields_cover_every_byte_once(void **state)
{
    (void)state;
    uint8_t uses[FRM_SIZE] = {0};
    for (const FrmField *field = frm_fields; field < frm_fields + FRM_FIELD_COUNT; field++) {
        assert_ptr_equal(frm_field(field->key), field);
        for (size_t i = 0; i < field->count * frm_type_size(field->type); i++)
            uses[field->offset + i]++;
    }
    for (size_t i = 0; i < FRM_SIZE; i++)
        assert_int_equal(uses[i], 1);
}

static void any_bytes_come_back_from_their_ini(void **state)
{
    (void)state;
    Random random = {6};
    for (int round = 0; round < PROPERTY_ROUNDS; round++) {
        Error error;
        Frm frm, again;
        SCOPED Blob *noise = random_bytes(&random, FRM_SIZE);
        assert_true(frm_parse(bytes_of(noise), &frm, &error));
        SCOPED Blob *text = frm_print_ini(&frm, "noise");
        assert_int_equal(ini_prove(bytes_of(text)), PROOF_WHOLE);
        assert_true(frm_read_ini(bytes_of(text),
                                 &(FrmSetting){.old = &frm, .sprite = "A.ICN", .frame_count = 3},
                                 &again, &error));
        assert_memory_equal(&again, &frm, FRM_SIZE);

        /* Without oddities, the text alone must hold everything. */
        for (const FrmField *field = frm_fields; field < frm_fields + FRM_FIELD_COUNT; field++)
            for (size_t i = 0;
                 i < field->count && (field->role == FRM_LENGTH || field->type == FRM_F32); i++)
                frm_set(&frm, field, i,
                        field->type == FRM_F32 ? random_between(&random, -1000000, 1000000) / 977.0
                                               : random_between(&random, 0, (int)field[1].count));
        SCOPED Blob *tidy = frm_print_ini(&frm, "noise");
        again = must_read(bytes_of(tidy), &zeros, NULL);
        assert_memory_equal(&again, &frm, FRM_SIZE);
    }
}

typedef struct {
    const char *start, *line_end, *equals, *comma;
    int utf16; /* 1 for little-endian, 2 for big */
    bool upper;
} Form;

static Blob *retyped(const Blob *text, const Form *form)
{
    SCOPED Blob *narrow = blob_new();
    for (size_t i = 0; i < text->size; i++) {
        uint8_t byte = text->data[i];
        const char *wide = byte == '\n'  ? form->line_end
                           : byte == '=' ? form->equals
                           : byte == ',' ? form->comma
                                         : NULL;
        if (wide)
            blob_printf(narrow, "%s", wide);
        else
            blob_u8(narrow, (uint8_t)(form->upper ? toupper(byte) : byte));
    }
    Blob *out = blob_copy(bytes_of_text(form->start));
    for (size_t i = 0; i < narrow->size; i++)
        (form->utf16 ? blob_u16 : blob_u8)(out,
                                           (uint64_t)narrow->data[i] << (form->utf16 == 2 ? 8 : 0));
    return out;
}

static void the_way_of_typing_does_not_matter(void **state)
{
    (void)state;
    static const Form forms[] = {
        {"", "\r\n", "=", ",", 0, false},
        {"", "\r", "=", ",", 0, true},
        {"\xEF\xBB\xBF", " \t\n  ", " = ", " , ", 0, false},
        {"\xFF\xFE", "\r\n", "=", ",", 1, false},
        {"\xFE\xFF", "\n", "=", ",", 2, true},
        {"", "\r\n", "=", ",", 1, false},
        {"\n\n", " ; caf\xE9\n", "\t=\xC2\xA0", ", ", 0, false},
    };
    Frm frm = must_read(bytes_of_text("flight-time=+07\nblind-offset=\"3,-40\"\nfidget-"
                                      "probabilities=.5,2e-1,0.1f\nstep-time="),
                        &zeros, NULL);
    assert_memory_equal(frm.bytes + 1, "\3\0\xD8\xFF", 4);
    assert_memory_equal(frm.bytes + 118, "\0\0\0\x3F\xCD\xCC\x4C\x3E\xCD\xCC\xCC\x3D", 12);
    assert_int_equal(frm.bytes[170], 7);
    SCOPED Blob *text = frm_print_ini(&frm, "sample");
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        SCOPED Blob *other = retyped(text, &forms[i]);
        Frm again = must_read(bytes_of(other), &zeros, NULL);
        assert_memory_equal(&again, &frm, FRM_SIZE);
        assert_int_equal(ini_prove(bytes_of(other)), PROOF_WHOLE);
        assert_int_equal(ini_prove((Bytes){other->data, other->size / 2}), PROOF_CUT_SHORT);
    }
}

static void slips_are_refused_with_line_key_and_cause(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"step-time", "\"step-time\" is not of the form key=value"},
        {"sub-start-move-anim-info=1", "unknown key; did you mean start-move-anim-info?"},
        {"Dying-Animation-Length=1", "dying-animation-length is given twice, first on line 1"},
        {"blind-offset=,1", "blind-offset: value 1 is empty"},
        {"blind-offset=1,2,", "blind-offset: a comma with no value"},
        {"blind-offset=1,2,3", "blind-offset: too many values; it takes 2"},
        {"blind-offset=1 2", "\"1 2\" is not a whole number"},
        {"step-time=0x10", "\"0x10\" is not a whole number"},
        {"step-time=2147483648", "step-time: 2147483648 does not fit"},
        {"wince-animation=128", "holds -128 to 127"},
        {"fidget-probabilities=1e39", "is not a finite number"},
        {"fidget-probabilities=inf", "is not a finite number"},
        {"num-missile-directions=13", "num-missile-directions: 13 is not from 0 to 12"},
        {"wince-animation-length=-1", "wince-animation-length: -1 is not from 0 to 16"},
        {"dying-animation=10",
         "dying-animation: frame 10 is past the end of A.ICN, which has 10 frames"},
        {"[other]", "the only section is [FRM]"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Error error;
        Frm frm;
        SCOPED char *text = text_format("dying-animation-length=1\n%s\n", cases[i][0]);
        assert_false(frm_read_ini(
            bytes_of_text(text), &(FrmSetting){.old = &zeros, .sprite = "A.ICN", .frame_count = 10},
            &frm, &error));
        assert_contains(error.text, cases[i][1]);
        assert_int_equal(error.line, 2);
    }
}

static void likely_slips_are_warnings(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"wince-animation-length=2\nwince-animation=1,2,3",
         "2: wince-animation changed beyond its length"},
        {"wince-animation-length=3\nwince-animation=1,2",
         "has 2 values and wince-animation-length is 3"},
        {"wince-animation-length=3\nwince-animation=1,2,-1", "plays frame -1"},
    };
    Frm old =
        must_read(bytes_of_text("wince-animation-length=2\nwince-animation=1,2"), &zeros, NULL);
    SCOPED Blob *warnings = blob_new(), *same = frm_print_ini(&old, "");
    must_read(bytes_of(same), &old, warnings);
    assert_int_equal(warnings->size, 0);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        warnings->size = 0;
        must_read(bytes_of_text(cases[i][0]), &old, warnings);
        assert_contains(blob_text(warnings), cases[i][1]);
    }
}

static void real_inis_give_the_bytes_of_h2frmpack(void **state)
{
    (void)state;
    SCOPED char *corpus = corpus_path("heroes2/corpus");
    SCOPED Strings *names = folder_names(name_format("%s/expected/pack", corpus), &(Error){0});
    assert_int_equal(names->count, 10);
    for (size_t i = 0; i < 2 * names->count; i++) {
        const char *name = names->items[i / 2];
        SCOPED Blob *text =
            must_load(name_format("%s/%s/%s.ini", corpus, i % 2 ? "ini" : "expected/repack", name));
        SCOPED Blob *wanted = must_load(name_format("%s/expected/pack/%s", corpus, name));
        Frm frm = must_read(bytes_of(text), &zeros, NULL);
        assert_memory_equal(frm.bytes, wanted->data, FRM_SIZE);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_fields_cover_every_byte_once),
        cmocka_unit_test(any_bytes_come_back_from_their_ini),
        cmocka_unit_test(the_way_of_typing_does_not_matter),
        cmocka_unit_test(slips_are_refused_with_line_key_and_cause),
        cmocka_unit_test(likely_slips_are_warnings),
        cmocka_unit_test(real_inis_give_the_bytes_of_h2frmpack),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
