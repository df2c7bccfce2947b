/* The game's sounds, which are bare 8-bit mono samples at 22,050 Hz, as WAV files and back. */
#pragma once

#include "creaturefs/base/blob.h"

#define WAV_SIGNATURE_SIZE 12

bool is_wav(Bytes head);
Blob *wav_from_sound(Bytes samples);
/* Takes integer or floating-point PCM of any rate and any number of channels. */
Blob *sound_from_wav(Bytes bytes, Error *error);
/* A tenth of a second. */
Blob *sound_of_silence(void);
