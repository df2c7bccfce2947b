/* Holds the readers to what other tools found in real files: rift/expected.tsv of the corpus. */
#include "support.h"

#include "creaturefs/base/path.h"
#include "creaturefs/base/text.h"
#include "rift/format/db_record.h"
#include "rift/format/huffman.h"
#include "rift/format/kfb.h"
#include "rift/format/kfm.h"
#include "rift/format/naming.h"
#include "rift/scene/clip.h"
#include "rift/scene/model.h"
#include "rift/source/install.h"

#include <inttypes.h>
#include <sha2.h>
#include <sqlite3.h>
#include <stdlib.h>

#define SPLINE_TOLERANCE 0.0001
#define WHOLE(bytes) (int)(bytes).size, (const char *)(bytes).data

typedef struct {
    const char *path, *key, *value;
} Row;

/* Prints what we find, in the form of the table. */
typedef void (*Finder)(const Row *row, Blob *found);

typedef struct {
    const char *name;
    Finder find;
    const char *except; /* a file whose rows do not apply */
} Fact;

static void test_fact(void **state)
{
    const Fact *fact = *state;
    SCOPED char *folder = corpus_path("rift");
    SCOPED char *table_path = path_join(folder, "expected.tsv");
    SCOPED Blob *table = must_load(table_path);
    size_t compared = 0;
    for (char *rest = blob_text(table), *line; (line = text_split(&rest, '\n')) && *line;) {
        char *cells[5];
        for (size_t i = 0; i < COUNT_OF(cells); i++)
            cells[i] = text_split(&line, '\t');
        SCOPED char *path = text_format("%s/corpus/%s", folder, cells[0]);
        SCOPED Blob *found = blob_new();
        if (strcmp(cells[2], fact->name) != 0 || (fact->except && strstr(path, fact->except)))
            continue;
        fact->find(&(Row){path, cells[3], cells[4]}, found);
        if (strcmp(blob_text(found), cells[4]) != 0)
            fail_msg("%s, %s: \"%s\" is not \"%s\"", path, cells[3], blob_text(found), cells[4]);
        compared++;
    }
    assert_true(compared > 0);
}

static void *must(void *object, const Error *error)
{
    if (!object)
        fail_msg("%s", error->text);
    return object;
}

static void print_digest(Blob *found, const Blob *content)
{
    char digest[SHA256_DIGEST_STRING_LENGTH];
    blob_printf(found, "%zu %s", content->size, SHA256Data(content->data, content->size, digest));
}

static Kfb *load_kfb(const Row *row, size_t *group)
{
    Error error;
    SCOPED Blob *content = must_load(row->path);
    Kfb *kfb = must(kfb_read(content, &error), &error);
    for (*group = 0; kfb->groups[*group].id != atoi(row->key); ++*group)
        assert_true(*group + 1 < kfb->count);
    return kfb;
}

/* The file itself or, in a KFB, the clip that the key names. */
static Blob *load_content(const Row *row)
{
    if (!has_extension(row->path, "kfb") || !*row->key)
        return must_load(row->path);
    Error error;
    size_t group;
    SCOPED Kfb *kfb = load_kfb(row, &group);
    return must(kfb_inflate(kfb, group, &error), &error);
}

static Nif *load_nif(const Row *row)
{
    Error error;
    Blob *content = load_content(row);
    Nif *nif = must(nif_read_whole(bytes_of(content), &error), &error);
    object_adopt(nif, content);
    return nif;
}

static Clip *load_clip(const Row *row)
{
    Error error;
    SCOPED Blob *content = load_content(row);
    return must(clip_read(content, 0, &error), &error);
}

static Kfm *load_kfm(const Row *row)
{
    Error error;
    SCOPED Blob *content = must_load(row->path);
    return must(kfm_read(content, &error), &error);
}

static void version(const Row *row, Blob *found)
{
    SCOPED Nif *nif = load_nif(row);
    blob_printf(found, "%08X", nif->version);
}

static void block_count(const Row *row, Blob *found)
{
    SCOPED Nif *nif = load_nif(row);
    blob_printf(found, "%zu", nif->block_count);
}

static void block_types(const Row *row, Blob *found)
{
    SCOPED Nif *nif = load_nif(row);
    SCOPED const char **types = object_new(nif->block_count * sizeof *types);
    for (size_t i = 0; i < nif->block_count; i++) {
        SCOPED char *type = text_copy(nif->blocks[i].type);
        types[i] = name_format("%.*s", (int)strcspn(type, "\1"), type);
    }
    names_sort(types, nif->block_count);
    for (size_t first = 0, i = 1; i <= nif->block_count; i++) {
        if (i == nif->block_count || types[i] != types[first]) {
            blob_printf(found, "%s%s:%zu", first ? " " : "", types[first], i - first);
            first = i;
        }
    }
}

static void integer_extra(const Row *row, Blob *found)
{
    SCOPED Nif *nif = load_nif(row);
    Reader reader = nif_open(nif, atoi(row->key));
    assert_bytes_equal(nif_string(nif, &reader), bytes_of_text(strchr(row->key, ':') + 1));
    blob_printf(found, "%d", reader_i32(&reader));
}

static void floats_extra(const Row *row, Blob *found)
{
    SCOPED Nif *nif = load_nif(row);
    Reader reader = nif_open(nif, atoi(row->key));
    nif_string(nif, &reader);
    for (Reader floats = nif_list(&reader, 4); reader_left(&floats);)
        blob_printf(found, "%s%.6f", found->size ? " " : "", reader_f32(&floats));
}

static void kfm_model_root(const Row *row, Blob *found)
{
    SCOPED Kfm *kfm = load_kfm(row);
    blob_printf(found, "%.*s|%.*s", WHOLE(kfm->model), WHOLE(kfm->root));
}

static const KfmSequence *sequence_in(const Kfm *kfm, const Row *row)
{
    /* Ids can repeat, so the path that the value begins with counts too. */
    Bytes path = {(const uint8_t *)row->value, strcspn(row->value, "|")};
    const KfmSequence *sequence = kfm->sequences;
    while (sequence->id != atoi(row->key) || !bytes_equal(sequence->path, path))
        assert_true(++sequence < kfm->sequences + kfm->count);
    return sequence;
}

static void kfm_file_transitions(const Row *row, Blob *found)
{
    SCOPED Kfm *kfm = load_kfm(row);
    const KfmSequence *sequence = sequence_in(kfm, row);
    blob_printf(found, "%.*s|%zu", WHOLE(sequence->path), sequence->transition_count);
}

static void kfm_sequence(const Row *row, Blob *found)
{
    SCOPED Kfm *kfm = load_kfm(row);
    const KfmSequence *sequence = sequence_in(kfm, row);
    Bytes label = kfm_label(kfm, sequence->id);
    blob_printf(found, "%.*s|%.*s", WHOLE(sequence->path), WHOLE(label));
}

static void kfb_group(const Row *row, Blob *found)
{
    size_t group;
    SCOPED Kfb *kfb = load_kfb(row, &group);
    SCOPED Blob *clip = load_content(row);
    print_digest(found, clip);
    blob_printf(found, " %zu", kfb->groups[group].triggers.size);
}

static void sequence_facts(const Row *row, Blob *found)
{
    SCOPED Clip *clip = load_clip(row);
    blob_printf(found, "%.*s|%.6f|%d|%zu", WHOLE(clip->name), clip->duration, (int)clip->cycle,
                clip->track_count + clip->skipped_count);
}

static void text_keys(const Row *row, Blob *found)
{
    SCOPED Clip *clip = load_clip(row);
    for (size_t i = 0; i < clip->text_key_count; i++) {
        SCOPED char *text = text_copy(clip->text_keys[i].text);
        blob_printf(found, "%s%.6f", i ? " ; " : "", clip->text_keys[i].time);
        for (char *rest = text, *word; (word = strsep(&rest, " \r\n"));)
            if (*word)
                blob_printf(found, " %s", word);
    }
}

static void assert_spline(const Row *row, bool is_rotation)
{
    SCOPED Clip *clip = load_clip(row);
    const char *node = strchr(row->key, '|') + 1, *end = strchr(node, '|');
    const ClipTrack *track = clip->tracks;
    while (track->kind != TRACK_TRANSFORM ||
           !bytes_equal(track->node, (Bytes){(const uint8_t *)node, (size_t)(end - node)}))
        assert_true(++track < clip->tracks + clip->track_count);
    const Curve *curve = is_rotation ? &track->rotation.curves[0] : &track->translation;
    float fraction = strtof(end + strlen("|u="), NULL), value[4];
    assert_true(curve_at(curve, curve->start + fraction * (curve->stop - curve->start), value));
    char *wanted = (char *)row->value;
    for (size_t i = 0; i < value_width(curve->value); i++)
        assert_true(fabs(value[i] - strtod(wanted, &wanted)) <= SPLINE_TOLERANCE);
}

/* These two compare for themselves, within the tolerance. */
static void spline_rotation(const Row *row, Blob *found)
{
    assert_spline(row, true);
    blob_printf(found, "%s", row->value);
}

static void spline_translation(const Row *row, Blob *found)
{
    assert_spline(row, false);
    blob_printf(found, "%s", row->value);
}

static void mesh_counts(const Row *row, Blob *found)
{
    Error error;
    SCOPED Blob *content = must_load(row->path);
    SCOPED RiftModel *model = must(model_read(content, &error), &error);
    Bytes name = bytes_of_text(strchr(row->key, ':') + 1);
    for (const Mesh *mesh = model->meshes; mesh < model->meshes + model->mesh_count; mesh++)
        if (bytes_equal(model->nodes[mesh->node].name, name))
            blob_printf(found, "%zu %zu %zu", mesh->submeshes->vertex_count,
                        mesh->submeshes->corner_count,
                        mesh->bone_count ? mesh->submeshes->vertex_count : 0);
}

static bool watch_nothing(void *context, const char *path, Error *error)
{
    (void)context, (void)path, (void)error;
    return true;
}

static void asset(const Row *row, Blob *found)
{
    Error error;
    SCOPED char *manifest = path_join(row->path, "assets64.manifest");
    SCOPED RiftInstall *install = must(install_open(manifest, watch_nothing, NULL, &error), &error);
    const RiftAsset *entry = install_find(install, row->key);
    assert_non_null(entry);
    SCOPED Blob *content = must(install_read(install, entry, &error), &error);
    assert_int_equal(archive_id_of(bytes_of(content)), entry->id);
    blob_printf(found, "%08x %016" PRIx64 " ", entry->hash, __builtin_bswap64(entry->id));
    print_digest(found, content);
}

static void name_hash(const Row *row, Blob *found)
{
    const char *verdict = strchr(row->value, ' ');
    blob_printf(found, "%08x%s", rift_hash(row->key), verdict ? verdict : "");
}

static Bytes column_of(sqlite3_stmt *statement, int column)
{
    const uint8_t *data = sqlite3_column_blob(statement, column);
    return (Bytes){data, (size_t)sqlite3_column_bytes(statement, column)};
}

static Blob *load_record(const Row *row)
{
    sqlite3 *database;
    sqlite3_stmt *statement;
    SCOPED char *query =
        text_format("SELECT frequencies, value FROM dataset JOIN dataset_compression"
                    " USING (datasetId) WHERE datasetId || '/' || datasetKey = '%s'",
                    row->key);
    assert_int_equal(sqlite3_open_v2(row->path, &database, SQLITE_OPEN_READONLY, NULL), SQLITE_OK);
    assert_int_equal(sqlite3_prepare_v2(database, query, -1, &statement, NULL), SQLITE_OK);
    assert_int_equal(sqlite3_step(statement), SQLITE_ROW);
    Huffman code;
    Error error;
    assert_true(huffman_build(column_of(statement, 0), &code, &error));
    Blob *plain = must(huffman_decode(&code, column_of(statement, 1), &error), &error);
    sqlite3_finalize(statement);
    sqlite3_close(database);
    return plain;
}

static void record_hex(const Row *row, Blob *found)
{
    SCOPED Blob *plain = load_record(row);
    for (size_t i = 0; i < plain->size; i++)
        blob_printf(found, "%02x", plain->data[i]);
}

static void print_member(Blob *found, const DbMember *member)
{
    static const char *const titles[] = {
        [MEMBER_FALSE] = "False",  [MEMBER_TRUE] = "True",   [MEMBER_STRUCTURE] = "struct",
        [MEMBER_OBJECT] = "class", [MEMBER_ARRAY] = "array", [MEMBER_MAP] = "map"};
    union {
        uint64_t bits;
        float single;
        double twice;
    } number = {member->value};
    if (titles[member->kind])
        blob_printf(found, "%s", titles[member->kind]);
    if (member->kind == MEMBER_UNSIGNED || member->kind == MEMBER_SIGNED ||
        member->kind == MEMBER_OBJECT)
        blob_printf(found, "%" PRId64, (int64_t)member->value);
    if (member->kind == MEMBER_FOUR_BYTES || member->kind == MEMBER_EIGHT_BYTES)
        blob_printf(found, "%g", member->kind == MEMBER_FOUR_BYTES ? number.single : number.twice);
    blob_append(found, member->text.data, member->text.size);
    for (const DbMember *inner = NULL; (inner = db_member_next(member, inner));) {
        blob_u8(found, inner == member + 1 ? '{' : ' ');
        if (member->kind == MEMBER_STRUCTURE || member->kind == MEMBER_OBJECT)
            blob_printf(found, "%" PRIu64 "=", inner->number);
        print_member(found, inner);
    }
    if (member->extent > 1)
        blob_u8(found, '}');
}

static void record_parsed(const Row *row, Blob *found)
{
    Error error;
    SCOPED Blob *plain = load_record(row);
    SCOPED DbRecord *record = must(db_record_read(bytes_of(plain), &error), &error);
    print_member(found, record->members);
}

static Fact facts[] = {
    {"version", version, NULL},
    {"block_count", block_count, NULL},
    {"block_types", block_types, NULL},
    {"payload_block_types", block_types, NULL},
    {"integer_extra", integer_extra, "legionary1_fx.nif"}, /* its blocks cannot be walked */
    {"floats_extra", floats_extra, NULL},
    {"kfm_model_root", kfm_model_root, NULL},
    {"kfm_file_transitions", kfm_file_transitions, NULL},
    {"kfm_sequence", kfm_sequence, NULL},
    {"kfb_size_sha256_triggerlen", kfb_group, NULL},
    {"sequence_name_duration_cycle_tracks", sequence_facts, NULL},
    {"text_keys", text_keys, NULL},
    {"spline_rotation_wxyz_raw", spline_rotation, NULL},
    {"spline_translation", spline_translation, NULL},
    {"mesh_vertices_indices_weights", mesh_counts, NULL},
    {"asset_hash_id_size_sha256", asset, NULL},
    {"name_hash", name_hash, NULL},
    {"name_hash_in_list", name_hash, NULL},
    {"record_hex", record_hex, NULL},
    {"record_parsed", record_parsed, NULL},
};

int main(void)
{
    struct CMUnitTest tests[COUNT_OF(facts)];
    for (size_t i = 0; i < COUNT_OF(facts); i++)
        tests[i] = (struct CMUnitTest){facts[i].name, test_fact, .initial_state = &facts[i]};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
