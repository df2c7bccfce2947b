#include "creaturefs/store/zip_file.h"

#include "creaturefs/base/limits.h"
#include "creaturefs/base/text.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <zip.h>

#define READ_AT_ONCE MEBIBYTE

/* How libzip reads the file. Its own way keeps a position in the descriptor, which the processes of
 * an export would share. */
typedef struct {
    ZipFile zip;
    uint64_t position;
    zip_error_t failure;
    Error cause; /* of a failed read, until it is reported */
} ZipReading;

static zip_int64_t read_next(ZipReading *reading, void *target, uint64_t size)
{
    const File *file = reading->zip.file;
    size = MIN(size, file->size - reading->position);
    if (!file_read_into(file, reading->position, target, (size_t)size, &reading->cause)) {
        zip_error_set(&reading->failure, ZIP_ER_READ, reading->cause.code);
        return -1;
    }
    reading->position += size;
    return (zip_int64_t)size;
}

static zip_int64_t seek(ZipReading *reading, void *request, uint64_t size)
{
    zip_int64_t position = zip_source_seek_compute_offset(
        reading->position, reading->zip.file->size, request, size, &reading->failure);
    if (position < 0)
        return -1;
    reading->position = (uint64_t)position;
    return 0;
}

static zip_int64_t describe(const ZipReading *reading, zip_stat_t *facts)
{
    zip_stat_init(facts);
    facts->size = reading->zip.file->size;
    facts->valid = ZIP_STAT_SIZE;
    return sizeof *facts;
}

static zip_int64_t serve(void *context, void *data, zip_uint64_t size, zip_source_cmd_t command)
{
    ZipReading *reading = context;
    switch (command) {
    case ZIP_SOURCE_READ:
        return read_next(reading, data, size);
    case ZIP_SOURCE_SEEK:
        return seek(reading, data, size);
    case ZIP_SOURCE_TELL:
        return (zip_int64_t)reading->position;
    case ZIP_SOURCE_STAT:
        return describe(reading, data);
    case ZIP_SOURCE_ERROR:
        return zip_error_to_data(&reading->failure, data, size);
    case ZIP_SOURCE_SUPPORTS:
        return ZIP_SOURCE_SUPPORTS_SEEKABLE;
    default:
        return 0;
    }
}

/* A file that could not be read is told from one that breaks the format. */
static bool fail_as_libzip(const ZipFile *zip, const ZipMember *member, zip_error_t *failure,
                           Error *error)
{
    ZipReading *reading = (ZipReading *)zip;
    *error = reading->cause;
    reading->cause.code = 0;
    if (error->code)
        return false;
    return FAIL(error, EDAMAGED, "%s: %s: %s", zip->file->path,
                member ? member->path : "its directory", zip_error_strerror(failure));
}

static char *tidy_path(const char *stored)
{
    SCOPED Blob *path = blob_new();
    for (const char *at = stored; *at; at += strspn(at, "/\\")) {
        size_t length = strcspn(at, "/\\");
        bool counts = length > 1 || (length && *at != '.');
        if (counts && path->size)
            blob_u8(path, '/');
        if (counts)
            blob_append(path, at, length);
        at += length;
    }
    return text_copy(bytes_of(path));
}

static bool is_plain_file(const ZipFile *zip, const zip_stat_t *facts)
{
    zip_uint8_t system = 0;
    zip_uint32_t attributes = 0;
    zip_file_get_external_attributes(zip->archive, facts->index, 0, &system, &attributes);
    bool is_link = system == ZIP_OPSYS_UNIX && S_ISLNK(attributes >> 16);
    return !is_link && *facts->name && !strchr("/\\", facts->name[strlen(facts->name) - 1]);
}

static bool list_members(ZipFile *zip, Error *error)
{
    zip_int64_t count = zip_get_num_entries(zip->archive, 0);
    for (uint64_t number = 0; number < (uint64_t)count; number++) {
        zip_stat_t facts;
        if (zip_stat_index(zip->archive, number, 0, &facts) != 0)
            return fail_as_libzip(zip, NULL, zip_get_error(zip->archive), error);
        if (!is_plain_file(zip, &facts))
            continue;
        if (zip->count == LIMIT_MOD_FILES)
            return FAIL(error, EFBIG, "%s: it holds more than the limit of %d files",
                        zip->file->path, LIMIT_MOD_FILES);
        const char *path = object_adopt(zip, tidy_path(facts.name));
        APPEND(zip, zip->members, zip->count) =
            (ZipMember){path, facts.size, number, facts.comp_method == ZIP_CM_STORE};
    }
    return true;
}

static void discard(void *object)
{
    zip_discard(((ZipFile *)object)->archive);
}

static bool read_directory(ZipReading *reading, Error *error)
{
    zip_error_t failure;
    zip_error_init(&failure);
    zip_source_t *source = zip_source_function_create(serve, reading, &failure);
    if (source)
        reading->zip.archive = zip_open_from_source(source, ZIP_RDONLY, &failure);
    if (reading->zip.archive) {
        object_on_destroy(reading, discard);
    } else {
        fail_as_libzip(&reading->zip, NULL, &failure, error);
        zip_source_free(source);
    }
    zip_error_fini(&failure);
    return reading->zip.archive;
}

ZipFile *zipfile_open(const char *path, Error *error)
{
    SCOPED ZipReading *reading = NEW(ZipReading);
    reading->zip.file = object_adopt(reading, file_open(path, error));
    if (!reading->zip.file || !read_directory(reading, error) ||
        !list_members(&reading->zip, error))
        return NULL;
    return hold(reading);
}

const ZipMember *zipfile_find(const ZipFile *zip, const char *path)
{
    SCOPED char *wanted = tidy_path(path);
    for (size_t i = 0; i < zip->count; i++)
        if (strcasecmp(zip->members[i].path, wanted) == 0)
            return &zip->members[i];
    return NULL;
}

bool zipfile_check_size(const ZipFile *zip, const ZipMember *member, Error *error)
{
    return member->size <= LIMIT_RESOURCE ||
           FAIL(error, EFBIG,
                "%s: %s: it would inflate to %" PRIu64 " bytes, over the limit of 256 MiB",
                zip->file->path, member->path, member->size);
}

/* Members */

/* An object. */
typedef struct {
    File file;
    const ZipFile *zip;
    const ZipMember *member;
    zip_file_t *stream;
    const Blob *content; /* in its place, for a member that was inflated */
} OpenMember;

static void close_member(void *object)
{
    OpenMember *open = object;
    if (open->stream)
        zip_fclose(open->stream);
    drop(open->zip);
}

static OpenMember *member_new(const ZipFile *zip, const ZipMember *member)
{
    OpenMember *open = NEW(OpenMember);
    open->zip = hold(zip);
    open->member = member;
    object_on_destroy(open, close_member);
    return open;
}

static bool open_stream(OpenMember *open, Error *error)
{
    zip_t *archive = open->zip->archive;
    open->stream = zip_fopen_index(archive, open->member->number, 0);
    return open->stream || fail_as_libzip(open->zip, open->member, zip_get_error(archive), error);
}

static bool fail_in_stream(const OpenMember *open, Error *error)
{
    return fail_as_libzip(open->zip, open->member, zip_file_get_error(open->stream), error);
}

static bool fail_in_size(const OpenMember *open, const char *how_much, Error *error)
{
    return FAIL(error, EDAMAGED, "%s: %s: it holds %s than the stated %" PRIu64 " bytes",
                open->zip->file->path, open->member->path, how_much, open->member->size);
}

static bool read_stream(const OpenMember *open, uint8_t *target, size_t size, Error *error)
{
    for (size_t done = 0; done < size;) {
        zip_int64_t got = zip_fread(open->stream, target + done, size - done);
        if (got <= 0)
            return got ? fail_in_stream(open, error) : fail_in_size(open, "less", error);
        done += (size_t)got;
    }
    return true;
}

/* libzip compares the checksum only when it is asked for more than there is. */
static bool check_end(const OpenMember *open, Error *error)
{
    uint8_t beyond;
    zip_int64_t got = zip_fread(open->stream, &beyond, 1);
    if (got < 0)
        return fail_in_stream(open, error);
    return !got || fail_in_size(open, "more", error);
}

Blob *zipfile_read(const ZipFile *zip, const ZipMember *member, size_t most, Error *error)
{
    SCOPED OpenMember *open = member_new(zip, member);
    if (!zipfile_check_size(zip, member, error) || !open_stream(open, error))
        return NULL;
    SCOPED Blob *content = blob_new();
    size_t size = (size_t)MIN(member->size, most);
    /* Memory is taken as the bytes come, since the size is only a claim. */
    while (content->size < size) {
        size_t part = MIN(size - content->size, MAX(content->size, READ_AT_ONCE));
        if (!read_stream(open, blob_extend(content, part), part, error))
            return NULL;
    }
    if (size == member->size && !check_end(open, error))
        return NULL;
    return hold(content);
}

static bool read_in_place(const File *file, uint64_t offset, void *target, size_t size,
                          Error *error)
{
    OpenMember *open = (OpenMember *)file;
    if (!open->stream && !open_stream(open, error))
        return false;
    if (zip_fseek(open->stream, (zip_int64_t)offset, SEEK_SET) != 0)
        fail_in_stream(open, error);
    else if (read_stream(open, target, size, error))
        return true;
    /* A stream that has failed once fails for good. */
    zip_fclose(open->stream);
    open->stream = NULL;
    return false;
}

static bool read_inflated(const File *file, uint64_t offset, void *target, size_t size,
                          Error *error)
{
    (void)error;
    memcpy(target, ((const OpenMember *)file)->content->data + offset, size);
    return true;
}

File *zipfile_open_member(const ZipFile *zip, const ZipMember *member, Error *error)
{
    SCOPED OpenMember *open = member_new(zip, member);
    const char *path = object_adopt(open, text_format("%s: %s", zip->file->path, member->path));
    open->file = (File){-1, member->size, path, member->is_stored ? read_in_place : read_inflated};
    if (member->is_stored && member->size > zip->file->size)
        return FAIL_NULL(error, EDAMAGED, "%s: it says that it is larger than the ZIP", path);
    if (member->is_stored)
        return hold(open);
    open->content = object_adopt(open, zipfile_read(zip, member, SIZE_MAX, error));
    return open->content ? hold(open) : NULL;
}
