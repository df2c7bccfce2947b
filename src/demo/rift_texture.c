/* The demo's texture: a band of pattern for each piece of the models, as an uncompressed DDS. */
#include "rift_figure.h"

#include "creaturefs/image/palette.h"

#include <math.h>

#define WIDTH 64
#define BAND_HEIGHT 32
#define HEIGHT (RIFT_PIECE_COUNT * BAND_HEIGHT)
#define DDS_HEADER_SIZE 128

/* Each says how much of a band's second colour shows, for x and y from 0 to 1. */

static float scales(float x, float y)
{
    float row = floorf(6 * y), across = fmodf(4 * x + row / 2, 1) - 0.5F;
    return fminf(1, 1.1F * hypotf(across, 6 * y - row));
}

static float chevrons(float x, float y)
{
    return fmodf(5 * y + fabsf(fmodf(2 * x, 1) - 0.5F), 1) < 0.25F ? 1 : 0;
}

static float rings(float x, float y)
{
    (void)x;
    return fmodf(4 * y, 1);
}

static float grain(float x, float y)
{
    return 0.5F + 0.5F * sinf(20 * x + 3 * sinf(9 * y));
}

static const struct {
    float (*pattern)(float x, float y);
    Colour first, second;
} bands[RIFT_PIECE_COUNT] = {
    [RIFT_SKIN] = {scales, {170, 216, 130, 255}, {70, 130, 84, 255}},
    [RIFT_CLOTHES] = {chevrons, {64, 96, 190, 255}, {244, 204, 90, 255}},
    [RIFT_HORNS] = {rings, {246, 236, 208, 255}, {170, 144, 110, 255}},
    [RIFT_STAFF] = {grain, {186, 132, 80, 255}, {120, 76, 44, 255}},
    [RIFT_ARMOUR] = {rings, {222, 226, 236, 255}, {120, 126, 146, 255}},
};

/* The edges are left out, or a piece would take colour from the next band. */
float rift_texture_v(RiftPiece piece, float along)
{
    return ((float)piece + 0.1F + 0.8F * along) / RIFT_PIECE_COUNT;
}

static void put_mixed(Blob *out, uint8_t first, uint8_t second, float share)
{
    blob_u8(out, (uint8_t)((float)first + share * (float)(second - first)));
}

Blob *rift_demo_texture(void)
{
    /* The header's size and flags, the picture's size, and a row's bytes. */
    static const uint32_t picture[] = {124, 0x100F, HEIGHT, WIDTH, 3 * WIDTH};
    /* From offset 76: 24-bit RGB with blue first, and the flag of a plain texture. */
    static const uint32_t format[] = {32, 0x40, 0, 24, 0xFF0000, 0xFF00, 0xFF, 0, 0x1000};
    Blob *out = blob_copy(bytes_of_text("DDS "));
    for (size_t i = 0; i < COUNT_OF(picture); i++)
        blob_u32(out, picture[i]);
    blob_resize(out, 76);
    for (size_t i = 0; i < COUNT_OF(format); i++)
        blob_u32(out, format[i]);
    blob_resize(out, DDS_HEADER_SIZE);
    for (int at = 0; at < WIDTH * HEIGHT; at++) {
        int row = at / WIDTH, band = row / BAND_HEIGHT;
        float share = bands[band].pattern((float)(at % WIDTH) / WIDTH,
                                          (float)(row % BAND_HEIGHT) / BAND_HEIGHT);
        Colour first = bands[band].first, second = bands[band].second;
        put_mixed(out, first.b, second.b, share);
        put_mixed(out, first.g, second.g, share);
        put_mixed(out, first.r, second.r, share);
    }
    return out;
}
