#include "sound.h"

#include "creaturefs/base/limits.h"
#include "creaturefs/base/reader.h"

#include <math.h>

#define RATE 22050
#define SILENCE 128
#define LOWEST_RATE 1000
#define HIGHEST_RATE 768000
#define FORMAT_CHUNK_SIZE 16
#define UNKNOWN_SIZE 0x7FFF0000 /* or more: a program that wrote to a pipe could not fill it in */

enum { WAV_INTEGERS = 1, WAV_FLOATS = 3, WAV_EXTENSIBLE = 0xFFFE };

bool is_wav(Bytes head)
{
    return head.size >= WAV_SIGNATURE_SIZE && memcmp(head.data, "RIFF", 4) == 0 &&
           memcmp(head.data + 8, "WAVE", 4) == 0;
}

Blob *sound_of_silence(void)
{
    Blob *samples = blob_new();
    memset(blob_extend(samples, RATE / 10), SILENCE, RATE / 10);
    return samples;
}

Blob *wav_from_sound(Bytes samples)
{
    Blob *wav = blob_new();
    blob_printf(wav, "RIFF....WAVEfmt ");
    blob_u32(wav, FORMAT_CHUNK_SIZE);
    blob_u16(wav, WAV_INTEGERS);
    blob_u16(wav, 1);    /* channels */
    blob_u32(wav, RATE); /* samples a second */
    blob_u32(wav, RATE); /* bytes a second */
    blob_u16(wav, 1);    /* bytes for a sample of every channel */
    blob_u16(wav, 8);    /* bits in a sample */
    blob_printf(wav, "data");
    blob_u32(wav, samples.size);
    blob_append(wav, samples.data, samples.size);
    if (samples.size % 2)
        blob_u8(wav, 0);
    put_u32(wav->data + 4, wav->size - 8);
    return wav;
}

/* Reading */

typedef struct {
    unsigned encoding;
    size_t channels, rate, width; /* of one sample, in bytes; 0 before the fmt chunk */
    Bytes data;
    size_t length; /* in samples of one channel */
} Wav;

static bool read_format(Bytes chunk, Wav *wav, Error *error)
{
    Reader reader = reader_at(chunk, 0);
    wav->encoding = reader_u16(&reader);
    wav->channels = reader_u16(&reader);
    wav->rate = reader_u32(&reader);
    reader_take(&reader, 6);
    unsigned bits = reader_u16(&reader);
    if (wav->encoding == WAV_EXTENSIBLE) {
        reader_take(&reader, 8);
        wav->encoding = reader_u16(&reader);
    }
    if (reader.failed)
        return FAIL(error, EDAMAGED, "its fmt chunk has only %zu bytes", chunk.size);
    wav->width = (bits + 7) / 8;
    bool is_plain = wav->encoding == WAV_INTEGERS && bits >= 8 && bits <= 32;
    if (!is_plain && !(wav->encoding == WAV_FLOATS && (bits == 32 || bits == 64)))
        return FAIL(error, EINVAL,
                    "its samples have encoding %u with %u bits; export it as 16-bit PCM",
                    wav->encoding, bits);
    if (!wav->channels)
        return FAIL(error, EDAMAGED, "it has no channels");
    if (wav->rate < LOWEST_RATE || wav->rate > HIGHEST_RATE)
        return FAIL(error, EINVAL, "its rate of %zu Hz is not from %d to %d", wav->rate,
                    LOWEST_RATE, HIGHEST_RATE);
    return true;
}

static bool read_wav(Bytes bytes, Wav *wav, Error *error)
{
    if (!is_wav(bytes))
        return FAIL(error, EINVAL, "offset 0: it is no WAV file; export it as a 16-bit PCM WAV");
    *wav = (Wav){0};
    for (Reader reader = reader_at(bytes, WAV_SIGNATURE_SIZE);;) {
        size_t at = reader.at;
        Bytes tag = reader_bytes(&reader, 4);
        size_t size = reader_u32(&reader);
        bool is_data = bytes_begin_with(tag, "data");
        if (is_data && size >= UNKNOWN_SIZE)
            size = reader_left(&reader);
        wav->data = reader_bytes(&reader, size);
        if (reader.failed)
            return FAIL(error, EDAMAGED, "offset %zu: it is cut short", at);
        if (is_data && !wav->width)
            return FAIL(error, EDAMAGED, "offset %zu: the samples have no fmt chunk before them",
                        at);
        if (is_data) {
            wav->length = size / (wav->width * wav->channels);
            return wav->length || FAIL(error, EINVAL, "offset %zu: it has no samples", at);
        }
        if (bytes_begin_with(tag, "fmt ") && !read_format(wav->data, wav, error))
            return FAIL_IN(error, "offset %zu", at);
        reader_take(&reader, size % 2);
    }
}

/* From -1 to 1. */
static double read_sample(Reader *reader, const Wav *wav)
{
    if (wav->encoding == WAV_INTEGERS) {
        double value = ldexp((double)reader_number(reader, wav->width), 1 - 8 * (int)wav->width);
        /* Only 8-bit samples are unsigned. */
        if (wav->width == 1)
            return value - 1;
        return value < 1 ? value : value - 2;
    }
    double value;
    if (wav->width == sizeof(float))
        value = reader_f32(reader);
    else
        memcpy(&value, &(uint64_t){reader_number(reader, sizeof value)}, sizeof value);
    return isnan(value) ? 0 : fmin(fmax(value, -1), 1);
}

static double mono_at(const Wav *wav, size_t place)
{
    Reader reader = reader_at(wav->data, place * wav->width * wav->channels);
    double sum = 0;
    for (size_t channel = 0; channel < wav->channels; channel++)
        sum += read_sample(&reader, wav);
    return sum / (double)wav->channels;
}

/* A mean under a triangle, which is as wide as it must be to damp the tones that are too high for
 * the game's rate. At that rate itself it gives each sample unchanged. */
static double resample(const Wav *wav, size_t sample)
{
    double pace = (double)wav->rate / RATE, reach = fmax(pace, 1), middle = (double)sample * pace;
    size_t end = MIN((size_t)ceil(middle + reach), wav->length);
    double sum = 0, weights = 0;
    for (size_t place = (size_t)fmax(floor(middle - reach) + 1, 0); place < end; place++) {
        double weight = reach - fabs((double)place - middle);
        sum += weight * mono_at(wav, place);
        weights += weight;
    }
    return weights > 0 ? sum / weights : 0;
}

Blob *sound_from_wav(Bytes bytes, Error *error)
{
    Wav wav;
    if (!read_wav(bytes, &wav, error))
        return NULL;
    uint64_t count = MAX((uint64_t)wav.length * RATE / wav.rate, 1);
    if (count > LIMIT_RESOURCE)
        return FAIL_NULL(error, EFBIG, "it would be larger than the limit of 256 MiB");
    Blob *samples = blob_new();
    uint8_t *out = blob_extend(samples, count);
    for (size_t i = 0; i < count; i++)
        out[i] = (uint8_t)fmin(round(SILENCE * (1 + resample(&wav, i))), UINT8_MAX);
    return samples;
}
