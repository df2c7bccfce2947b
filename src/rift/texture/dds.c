#include "dds.h"

#include "creaturefs/base/reader.h"

#define HEADER_SIZE 128
#define SIZE_AT 12
#define FORMAT_AT 80

enum { HAS_ALPHA = 1, ONLY_ALPHA = 2, COMPRESSED = 4, RGB = 0x40, GREY = 0x20000 };

/* DXT2 and DXT4 differ only in having their colours multiplied by alpha. */
static const struct {
    const char *letters;
    DxtKind kind;
} compressions[] = {{"DXT1", DXT1}, {"DXT2", DXT3}, {"DXT3", DXT3}, {"DXT4", DXT5}, {"DXT5", DXT5}};

static bool find_compression(Bytes letters, StoredPixels *stored, Error *error)
{
    for (size_t i = 0; i < COUNT_OF(compressions); i++)
        if (bytes_begin_with(letters, compressions[i].letters))
            stored->compression = compressions[i].kind;
    return stored->compression ||
           FAIL(error, ENOTSUP,
                "offset %d: the compression \"%.4s\" is not read; save it as DXT1, DXT3, DXT5 or "
                "uncompressed",
                FORMAT_AT + 4, (const char *)letters.data);
}

static bool read_format(Reader *reader, StoredPixels *stored, Error *error)
{
    uint32_t flags = reader_u32(reader);
    Bytes letters = reader_bytes(reader, 4);
    if (flags & COMPRESSED)
        return find_compression(letters, stored, error);
    uint32_t bits = reader_u32(reader);
    if (!(flags & (RGB | GREY | ONLY_ALPHA)) || bits % 8)
        return FAIL(error, ENOTSUP, "offset %d: pixels of %u bits with the flags 0x%X are not read",
                    FORMAT_AT, bits, flags);
    stored->bytes_per_pixel = bits / 8;
    for (size_t i = 0; i < COUNT_OF(stored->masks); i++)
        stored->masks[i] = reader_u32(reader);
    if (flags & GREY)
        stored->masks[1] = stored->masks[2] = stored->masks[0];
    if (!(flags & (HAS_ALPHA | ONLY_ALPHA)))
        stored->masks[3] = 0;
    return true;
}

Texture *dds_read(Bytes bytes, Error *error)
{
    if (!bytes_begin_with(bytes, "DDS "))
        return FAIL_NULL(error, EDAMAGED, "offset 0: not a DDS, which begins with \"DDS \"");
    Reader reader = reader_at(bytes, 0);
    Bytes header = reader_bytes(&reader, HEADER_SIZE);
    if (!reader_check(&reader, "the header", error))
        return NULL;
    StoredPixels stored = {.data = reader_bytes(&reader, reader_left(&reader))};
    Reader size = reader_at(header, SIZE_AT), format = reader_at(header, FORMAT_AT);
    stored.height = reader_u32(&size);
    stored.width = reader_u32(&size);
    if (!read_format(&format, &stored, error))
        return NULL;
    return texture_new(stored, error);
}
