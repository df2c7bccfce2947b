#include "database.h"

#include "creaturefs/base/file.h"
#include "creaturefs/base/log.h"
#include "rift/format/db_record.h"
#include "rift/format/huffman.h"
#include "rift/format/naming.h"

#include <sqlite3.h>

#define SIGNATURE "SQLite format 3"

enum { MODEL_KFM = 1, MODEL_NIF = 2, MODEL_BY_RACE = 5, MODEL_KFB_SUFFIX = 33 };
enum { RACE_MALE_NIF = 0, RACE_FEMALE_NIF = 2 };
enum { EQUIPMENT_SET = 7 };

static void add_path(UserNames *user_names, Bytes path, Bytes suffix, const char *extension)
{
    SCOPED Blob *name = blob_copy(stem_of_path(path));
    if (!name->size)
        return;
    blob_append(name, suffix.data, suffix.size);
    blob_printf(name, "%s", extension);
    user_names_add_file(user_names, bytes_of(name));
}

static void take_model(UserNames *user_names, const DbMember *record)
{
    const Bytes none = bytes_of_text(""), kfm = db_member_text(record, MODEL_KFM),
                nif = db_member_text(record, MODEL_NIF),
                suffix = db_member_text(record, MODEL_KFB_SUFFIX);
    add_path(user_names, kfm, none, ".KFM");
    add_path(user_names, nif, none, ".NIF");
    if (bytes_begin_with(suffix, "_")) {
        add_path(user_names, kfm, suffix, ".KFB");
        user_names_add_set(user_names, (Bytes){suffix.data + 1, suffix.size - 1});
    }
    const DbMember *races = db_member_find(record, MODEL_BY_RACE);
    for (const DbMember *race = db_member_next(races, NULL); race;
         race = db_member_next(races, race)) {
        add_path(user_names, db_member_text(race, RACE_MALE_NIF), none, ".NIF");
        add_path(user_names, db_member_text(race, RACE_FEMALE_NIF), none, ".NIF");
    }
    Name animated = resource_of_path(kfm, ".KFM");
    if (animated && !map_get(user_names->models, key_of(animated)))
        map_put(user_names->models, key_of(animated), resource_of_path(nif, ".NIF"));
}

static void take_equipment(UserNames *user_names, const DbMember *record)
{
    user_names_add_set(user_names, db_member_text(record, EQUIPMENT_SET));
}

typedef struct {
    int id;
    void (*take)(UserNames *user_names, const DbMember *record);
} Dataset;

static const Dataset datasets[] = {{7305, take_model}, {230, take_equipment}};

static Bytes column_bytes(sqlite3_stmt *row, int column)
{
    const uint8_t *data = sqlite3_column_blob(row, column);
    return data ? (Bytes){data, (size_t)sqlite3_column_bytes(row, column)} : bytes_of_text("");
}

static bool take_record(const Dataset *dataset, const Huffman *code, Bytes packed,
                        UserNames *user_names, Error *error)
{
    SCOPED Blob *plain = huffman_decode(code, packed, error);
    if (!plain)
        return false;
    SCOPED DbRecord *record = db_record_read(bytes_of(plain), error);
    if (!record)
        return false;
    dataset->take(user_names, record->members);
    return true;
}

static bool take_records(const char *path, sqlite3_stmt *rows, const Dataset *dataset,
                         UserNames *user_names)
{
    Huffman code;
    Error error, first = {0};
    bool has_code = false;
    size_t damaged = 0;
    int status = sqlite3_step(rows);
    for (; status == SQLITE_ROW; status = sqlite3_step(rows)) {
        has_code = has_code || huffman_build(column_bytes(rows, 2), &code, &error);
        if (has_code && take_record(dataset, &code, column_bytes(rows, 1), user_names, &error))
            continue;
        damaged++;
        if (damaged > 1)
            continue;
        first = error;
        error_prefix(&first, "record %lld", sqlite3_column_int64(rows, 0));
    }
    if (damaged)
        log_once(LOG_WARNING, "%s: dataset %d: %s (%zu such records are passed over)", path,
                 dataset->id, first.text, damaged);
    return status == SQLITE_DONE;
}

static bool read_dataset(const char *path, sqlite3 *database, const Dataset *dataset,
                         UserNames *user_names)
{
    static const char query[] =
        "SELECT datasetKey, value, (SELECT frequencies FROM dataset_compression AS code"
        " WHERE code.datasetId = ?1) FROM dataset WHERE datasetId = ?1 ORDER BY datasetKey";
    sqlite3_stmt *rows = NULL;
    bool read = sqlite3_prepare_v2(database, query, -1, &rows, NULL) == SQLITE_OK &&
                sqlite3_bind_int(rows, 1, dataset->id) == SQLITE_OK &&
                take_records(path, rows, dataset, user_names);
    sqlite3_finalize(rows);
    return read;
}

static int code_of_failure(sqlite3 *database)
{
    switch (sqlite3_errcode(database)) {
    case SQLITE_BUSY:
    case SQLITE_CANTOPEN:
    case SQLITE_IOERR:
    case SQLITE_NOMEM:
        return EIO;
    default:
        return EDAMAGED;
    }
}

bool database_load(const char *path, UserNames *user_names, Error *error)
{
    SCOPED File *file = file_open(path, error);
    if (!file)
        return false;
    SCOPED Blob *head = file_read(file, 0, MIN(file->size, sizeof SIGNATURE), error);
    if (!head)
        return false;
    if (!bytes_equal(bytes_of(head), (Bytes){(const uint8_t *)SIGNATURE, sizeof SIGNATURE}))
        return FAIL(error, EINVAL,
                    "%s: not a plain SQLite database. The game's own telara.db is encrypted, and "
                    "creaturefs does not decrypt it: give a decrypted copy, or leave out db=",
                    path);
    sqlite3 *database = NULL;
    /* A view in a stranger's file could be a query that never ends. */
    bool read = sqlite3_open_v2(path, &database, SQLITE_OPEN_READONLY, NULL) == SQLITE_OK &&
                sqlite3_db_config(database, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL) == SQLITE_OK;
    for (size_t i = 0; read && i < COUNT_OF(datasets); i++)
        read = read_dataset(path, database, &datasets[i], user_names);
    if (!read)
        error_set(error, code_of_failure(database), "%s: cannot be read as a telara.db: %s", path,
                  sqlite3_errmsg(database));
    sqlite3_close(database);
    return read;
}
