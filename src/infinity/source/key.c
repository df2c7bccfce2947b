#include "key.h"
#include "bif.h"

#include "creaturefs/base/reader.h"

#define ARCHIVE_RECORD 12
#define DEMO_ARCHIVE_RECORD 8
#define RESOURCE_RECORD 14
#define NAME_SIZE 8
#define ARCHIVE_SHIFT 20
#define MOST_ARCHIVES 4096 /* that a locator can name */
#define TYPE_TILESET 0x03EB

static const struct {
    uint16_t code;
    const char *extension;
} types[] = {
    {0x0001, ".BMP"},  {0x0006, ".PLT"}, {0x03E8, ".BAM"}, {0x03F0, ".IDS"},
    {0x0404, ".PVRZ"}, {0x0802, ".INI"}, {0x03ED, ".ITM"}, {0x03F1, ".CRE"},
};

/* Of these kinds a game has a thousand more, which say nothing of creatures. */
static const struct {
    uint16_t code;
    const char *stem, *name;
} lone_resources[] = {
    {0x03F4, "RANDCOLR", RANDOM_COLOURS_TABLE},
    {0x03F4, "AVATARS", AVATARS_TABLE},
    {0x0003, "PAL16", GEMRB_RANGES_PICTURE},
    {0x040B, "PAL16", GEMRB_RANGES_PICTURE},
};

typedef struct {
    size_t archive_count, resource_count;
    Reader archives, resources;
} KeyHeader;

typedef struct {
    char name[NAME_SIZE + 1];
    uint16_t type, archive, number;
} KeyRecord;

static bool read_header(Bytes bytes, KeyHeader *header, Error *error)
{
    if (!bytes_begin_with(bytes, KEY_SIGNATURE))
        return FAIL(error, EDAMAGED, "offset 0: the signature is not that of a KEY V1");
    Reader reader = reader_at(bytes, strlen(KEY_SIGNATURE));
    header->archive_count = reader_u32(&reader);
    header->resource_count = reader_u32(&reader);
    header->archives = reader_at(bytes, reader_u32(&reader));
    header->resources = reader_at(bytes, reader_u32(&reader));
    reader_holds(&header->resources, header->resource_count, RESOURCE_RECORD);
    return reader_check(&reader, "the header", error) &&
           reader_check(&header->resources, "the resource table", error);
}

/* The demo of Baldur's Gate has no sizes, which shows in where its first path is said to lie. */
static bool has_sizes(Reader table, size_t count)
{
    size_t start = table.at;
    uint32_t first = reader_u32(&table), second = reader_u32(&table);
    return first != start + count * DEMO_ARCHIVE_RECORD || second == start + count * ARCHIVE_RECORD;
}

static bool read_archives(KeyFile *key, Reader table, size_t count, Error *error)
{
    bool sized = has_sizes(table, count);
    if (!reader_holds(&table, count, sized ? ARCHIVE_RECORD : DEMO_ARCHIVE_RECORD))
        return reader_check(&table, "the archive table", error);
    key->archive_count = MIN(count, MOST_ARCHIVES);
    key->archives = object_alloc(key, key->archive_count, sizeof *key->archives);
    for (size_t i = 0; i < key->archive_count; i++) {
        if (sized) {
            key->archives[i].size_at = table.at;
            reader_u32(&table);
        }
        Reader path = reader_at(bytes_of(key->content), reader_u32(&table));
        Bytes stored = reader_bytes(&path, reader_u16(&table));
        reader_u16(&table); /* on which disc: installers move archives, so all places are tried */
        key->archives[i].path =
            (Bytes){stored.data, strnlen((const char *)stored.data, stored.size)};
    }
    return true;
}

static KeyRecord read_record(Reader *table)
{
    KeyRecord record = {0};
    Bytes name = reader_bytes(table, NAME_SIZE);
    memcpy(record.name, name.data, name.size);
    record.type = reader_u16(table);
    uint32_t locator = reader_u32(table);
    record.archive = (uint16_t)(locator >> ARCHIVE_SHIFT);
    record.number = locator & BIF_NUMBER_MASK;
    return record;
}

/* NULL for a record with no name, or of a kind that we do not read. */
static Name name_of_record(const KeyRecord *record)
{
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if (types[i].code != record->type || !*record->name)
            continue;
        char name[2 * NAME_SIZE];
        char *end = stpcpy(name, record->name);
        memcpy(end, types[i].extension, strlen(types[i].extension) + 1);
        return name_of_resource(bytes_of_text(name));
    }
    for (size_t i = 0; i < COUNT_OF(lone_resources); i++)
        if (lone_resources[i].code == record->type &&
            strcasecmp(lone_resources[i].stem, record->name) == 0)
            return name_of(lone_resources[i].name);
    return NULL;
}

KeyFile *key_read(const Blob *content, Error *error)
{
    SCOPED KeyFile *key = NEW(KeyFile);
    key->content = object_adopt(key, hold(content));
    KeyHeader header;
    if (!read_header(bytes_of(content), &header, error) ||
        !read_archives(key, header.archives, header.archive_count, error))
        return NULL;
    for (size_t i = 0; i < header.resource_count; i++) {
        KeyRecord record = read_record(&header.resources);
        Name name = name_of_record(&record);
        if (name)
            APPEND(key, key->resources, key->resource_count) =
                (KeyResource){name, record.archive, record.number};
    }
    return hold(key);
}

size_t key_count_names(const KeyFile *key, const KeyResource *resource)
{
    KeyHeader header;
    Error ignored;
    size_t count = 1;
    if (!read_header(bytes_of(key->content), &header, &ignored))
        return count;
    for (size_t i = 0; i < header.resource_count; i++) {
        KeyRecord record = read_record(&header.resources);
        count += record.archive == resource->archive && record.number == resource->number &&
                 record.type != TYPE_TILESET && *record.name &&
                 name_of_record(&record) != resource->name;
    }
    return count;
}
