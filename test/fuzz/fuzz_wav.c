/* Saved sounds. Any input also serves as samples, and as the samples of a 16-bit stereo file.
 * Seeds: files/heroes2/KB.PAL */
#include "support.h"

#include "heroes2/format/sound.h"

#include <stdlib.h>

static void check_round_trip(Bytes samples)
{
    Error error;
    SCOPED Blob *wav = wav_from_sound(samples), *again = sound_from_wav(bytes_of(wav), &error);
    if (samples.size && (!again || !bytes_equal(bytes_of(again), samples)))
        abort();
    put_u16(wav->data + 22, 2);
    put_u32(wav->data + 24, 48000);
    put_u16(wav->data + 34, 16);
    drop(sound_from_wav(bytes_of(wav), &error));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Error error;
    Bytes input = {data, size};
    drop(sound_from_wav(input, &error));
    check_round_trip(input);
    return 0;
}
