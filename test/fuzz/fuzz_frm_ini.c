/* Seeds: tree/heroes2/hooded-ranger/frm.ini files/heroes2/RANGRFRM.BIN */
#include "support.h"

#include "creaturefs/base/ini.h"
#include "creaturefs/heroes2/frm.h"

#include <stdlib.h>
#include <string.h>

static void check_exact(const Frm *frm)
{
    Error error;
    Frm again;
    SCOPED Blob *text = frm_print_ini(frm, "fuzz");
    FrmSetting setting = {.old = frm, .sprite = "ANY.ICN", .frame_count = 1};
    if (!frm_read_ini(bytes_of(text), &setting, &again, &error) ||
        memcmp(frm, &again, sizeof again) != 0)
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Error error;
    Frm old = {0}, frm;
    Bytes input = {data, size};
    ini_prove(input);
    if (frm_read_ini(input, &(FrmSetting){.old = &old, .sprite = "ANY.ICN", .frame_count = 100},
                     &frm, &error))
        check_exact(&frm);
    if (frm_parse(input, &frm, &error))
        check_exact(&frm);
    return 0;
}
