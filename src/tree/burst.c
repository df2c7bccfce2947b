#include "internal.h"

#include "creaturefs/base/hash.h"
#include "creaturefs/base/limits.h"
#include "creaturefs/base/log.h"
#include "creaturefs/image/picture_file.h"
#include "creaturefs/tree/burst.h"

#define LARGEST_REHEARSAL (16 * MEBIBYTE)

/* An object: what the saves of the running burst have done. */
typedef struct Burst {
    Tree *before; /* what was shown before them */
    Map *edited;  /* the paths whose save changed something, by their hash */
    Map *editors; /* the processes that made those saves */
    Refit *refit; /* NULL unless a new sprite file has got pictures */
} Burst;

static void drop_refit(void *object)
{
    Burst *burst = object;
    drop(burst->refit);
    burst->refit = NULL;
}

/* Logs what the burst, which has ended, made go wrong in the game. Its saves are judged together,
 * since a creature is in pieces while its files are being copied in. */
static void close_burst(Tree *tree)
{
    SCOPED Burst *burst = tree->burst;
    tree->burst = NULL;
    if (!burst)
        return;
    Error error;
    SCOPED Strings *changed = store_written(burst->before->store), *warnings = NEW(Strings);
    if (!forecast_change(burst->before, tree, changed, warnings, &error))
        log_line(LOG_WARNING, "cannot tell whether the last saves will play: %s", error.text);
    for (size_t i = 0; i < warnings->count; i++)
        log_line(LOG_WARNING, "%s", warnings->items[i]);
}

/* NULL if none is running. An undo or another program may have ended it. Borrowed. */
static Burst *running_burst(Tree *tree)
{
    Store *before = store_before_burst(tree->store);
    if (tree->burst && tree->burst->before->store == before)
        return tree->burst;
    close_burst(tree);
    if (!before)
        return NULL;
    Burst *burst = tree->burst = NEW(Burst);
    object_on_destroy(burst, drop_refit);
    burst->before = object_adopt(burst, tree_view(tree, before, tree->latest));
    burst->edited = object_adopt(burst, map_new());
    burst->editors = object_adopt(burst, map_new());
    return burst;
}

static bool files_look_alike(Bytes one, Bytes other)
{
    Error damage;
    SCOPED Picture *first = picture_read(one, &damage), *second = picture_read(other, &damage);
    return first && second && pictures_look_alike(first, second);
}

/* FOUND if the content is what its path showed before the burst. That sets the request's node. */
static Answer find_unedited_copy(const Burst *burst, SaveRequest *request, Error *error)
{
    Answer answer = tree_find(burst->before, request->path, &request->node, error);
    if (answer != FOUND)
        return answer;
    if (request->node.kind->type != NODE_FILE)
        return ABSENT;
    Facts facts;
    if (!tree_stat(burst->before, &request->node, &facts, error))
        return UNREADABLE;
    /* A frame's canvas may have grown since. One that can be saved is compared by its save. */
    bool is_read_only_frame = !facts.writable && request->node.kind->style == SAVED_AS_PICTURE;
    if (facts.size != request->content.size && !is_read_only_frame)
        return ABSENT;
    SCOPED Blob *shown = tree_read(burst->before, &request->node, error);
    if (!shown)
        return error_answer(error);
    if (bytes_equal(bytes_of(shown), request->content))
        return FOUND;
    return is_read_only_frame && files_look_alike(bytes_of(shown), request->content) ? FOUND
                                                                                     : ABSENT;
}

static Change *save_against(Tree *shown, SaveRequest *request, Error *error)
{
    SCOPED Change *change = change_begin(shown);
    return change_save(change, request, error) ? hold(change) : NULL;
}

/* Gives a change's working copies what the game had before the burst. */
static bool turn_back(Change *change, Store *before, Error *error)
{
    SCOPED Strings *names = store_written(before);
    for (size_t i = 0; i < names->count; i++) {
        SCOPED Blob *content = store_read(before, names->items[i], error);
        if (!content && error_answer(error) != ABSENT)
            return false;
        if (!store_put(change->working->store, names->items[i], content, error))
            return false;
    }
    store_forget_marks(change->working->store);
    return true;
}

/* FOUND if saving a text before the burst would have changed nothing. Then it is an old copy,
 * whatever its comments and line ends. */
static Answer find_same_meaning(Tree *tree, const Burst *burst, SaveRequest request, Error *error)
{
    SCOPED Change *change = change_begin(tree);
    if (!turn_back(change, burst->before->store, error))
        return error_answer(error);
    change_compare_with(change, burst->before);
    if (!change_save(change, &request, error))
        return error_answer(error);
    return request.changed ? ABSENT : FOUND;
}

static bool is_picture(const SaveRequest *request)
{
    return request->node.kind && request->node.kind->style == SAVED_AS_PICTURE;
}

/* For a save that was tried against what is shown now. */
static bool may_be_from_before(const SaveRequest *request)
{
    if (!request->changed || !holds_pictures(request->node.kind))
        return false;
    /* A document reads back as it was saved, so its next save is made from that. */
    return !request->repeated || (is_picture(request) && request->difference);
}

/* An INI amid the pictures has changed what is shown. A picture may have been made before that or
 * since, and is taken for an edit of the one from which it differs less. */
static Change *save_against_closer(Tree *tree, Tree *before, SaveRequest *request, Error *error)
{
    SaveRequest earlier = *request;
    SCOPED Change *against_now = save_against(tree, request, error);
    if (!against_now && is_unreadable(error))
        return NULL;
    if (against_now && !may_be_from_before(request))
        return hold(against_now);
    Error failure;
    Node node;
    Answer answer = tree_find(before, request->path, &node, &failure);
    if (answer != FOUND && answer != UNREADABLE)
        return hold(against_now);
    if (answer == FOUND && !holds_pictures(node.kind))
        return hold(against_now);
    SCOPED Change *against_before = save_against(before, &earlier, &failure);
    if (!against_before && is_unreadable(&failure)) {
        *error = failure;
        return NULL;
    }
    bool is_closer_to_now =
        against_now && earlier.changed && request->difference <= earlier.difference;
    if (!against_before || is_closer_to_now)
        return hold(against_now);
    *request = earlier;
    request->is_old_copy = true;
    return hold(against_before);
}

static Change *save_in_burst(Tree *tree, const Burst *burst, SaveRequest *request, Error *error)
{
    if (store_generation(burst->before->store) == store_generation(tree->store))
        return save_against(tree, request, error);
    return save_against_closer(tree, burst->before, request, error);
}

/* A program that copies a tree back brings its edits and the old files around them. */
static Change *save_unless_old_copy(Tree *tree, const Burst *burst, SaveRequest *request,
                                    Error *error)
{
    Answer is_old = find_unedited_copy(burst, request, error);
    if (is_old != FOUND && is_old != UNREADABLE) {
        SCOPED Change *change = save_in_burst(tree, burst, request, error);
        if (!change || !request->changed || request->node.kind->style != SAVED_AS_TEXT)
            return hold(change);
        is_old = find_same_meaning(tree, burst, *request, error);
        if (is_old != FOUND && is_old != UNREADABLE)
            return hold(change);
    }
    if (is_old == UNREADABLE)
        return FAIL_IN_NULL(error, "%s", request->path);
    request->changed = false;
    request->is_old_copy = true;
    return change_begin(tree);
}

/* The change that a save makes, which may be none. */
static Change *judge(Tree *tree, SaveRequest *request, int process, Error *error)
{
    const Burst *burst = running_burst(tree);
    request->node = (Node){0};
    request->changed = request->is_old_copy = request->is_worth_keeping = false;
    request->repeated = burst && map_get(burst->edited, hash_text(0, request->path));
    if (!burst)
        return save_against(tree, request, error);
    if (!request->repeated && process && map_get(burst->editors, (uint64_t)process))
        return save_unless_old_copy(tree, burst, request, error);
    return save_in_burst(tree, burst, request, error);
}

Answer tree_find_before_burst(Tree *tree, const char *path, Node *found, Error *error)
{
    const Burst *burst = running_burst(tree);
    if (!burst)
        return ABSENT;
    Answer answer = tree_find(burst->before, path, found, error);
    return answer == FOUND && found->kind->type != NODE_FILE ? ABSENT : answer;
}

/* An object: the outcome of a rehearsal. A file is judged when its last byte is written and saved
 * when it is closed, and matching a picture twice would be most of that work. */
typedef struct Rehearsal {
    uint64_t situation;
    const Blob *content;
    SaveRequest outcome;
    Change *change;
} Rehearsal;

/* A hash of all that a save's outcome depends on besides its content. */
static uint64_t situation_of(Tree *tree, const SaveRequest *request, int process)
{
    uint64_t views = hash_mix(store_generation(tree->store), store_generation(tree->latest));
    uint64_t save = hash_text(hash_mix((uint64_t)process, request->type), request->path);
    return hash_pointer(hash_mix(views, save), store_before_burst(tree->store));
}

static void forget_rehearsal(Tree *tree)
{
    drop(tree->rehearsal);
    tree->rehearsal = NULL;
}

bool tree_rehearse(Tree *tree, SaveRequest *request, int process, Error *error)
{
    forget_rehearsal(tree);
    SCOPED Change *change = judge(tree, request, process, error);
    if (change && request->content.size <= LARGEST_REHEARSAL) {
        Rehearsal *rehearsal = tree->rehearsal = NEW(Rehearsal);
        *rehearsal = (Rehearsal){situation_of(tree, request, process),
                                 object_adopt(rehearsal, blob_copy(request->content)), *request,
                                 object_adopt(rehearsal, hold(change))};
    }
    request->changed = false;
    return change != NULL;
}

static Change *judge_unless_rehearsed(Tree *tree, SaveRequest *request, int process, Error *error)
{
    SCOPED Rehearsal *rehearsal = hold(tree->rehearsal);
    forget_rehearsal(tree);
    if (!rehearsal || rehearsal->situation != situation_of(tree, request, process) ||
        !bytes_equal(bytes_of(rehearsal->content), request->content))
        return judge(tree, request, process, error);
    rehearsal->outcome.path = request->path;
    rehearsal->outcome.content = request->content;
    *request = rehearsal->outcome;
    return hold(rehearsal->change);
}

/* After a failure the new frames stay as they were stored. */
static void finish_refit(Tree *tree)
{
    Burst *burst = running_burst(tree);
    if (!burst || !burst->refit)
        return;
    Error error;
    if (!refit_finish(burst->refit, tree, &error))
        log_line(LOG_WARNING, "a new palette stays fitted to its first pictures: %s", error.text);
    drop_refit(burst);
}

static Change *judge_after_refit(Tree *tree, SaveRequest *request, int process, Error *error)
{
    SCOPED Change *change = judge_unless_rehearsed(tree, request, process, error);
    const Refit *refit = tree->burst ? tree->burst->refit : NULL;
    if (!change || !request->changed || !refit || !refit_must_finish(refit, request, change))
        return hold(change);
    finish_refit(tree);
    return judge(tree, request, process, error);
}

static void keep_for_refit(Burst *burst, const SaveRequest *request)
{
    if (!burst->refit)
        burst->refit = refit_new();
    refit_add(burst->refit, request);
}

/* The mount shows such a file as it was saved only for a while. */
static bool keep_file(Tree *tree, const SaveRequest *request, Error *error)
{
    SCOPED char *place =
        store_shelve(tree->store, "layers", request->path, request->content, error);
    if (!place)
        return FAIL_IN(error, "%s: its layers cannot be kept", request->path);
    log_line(LOG_NOTICE, "%s: the game takes it flattened; with its layers it is kept in %s",
             request->path, place);
    return true;
}

bool tree_save(Tree *tree, SaveRequest *request, int process, Error *error)
{
    SCOPED Change *change = judge_after_refit(tree, request, process, error);
    if (!change || (request->is_worth_keeping && !keep_file(tree, request, error)))
        return false;
    if (!request->changed) {
        change_log_warnings(change);
        return true;
    }
    bool is_kept = refit_wants(tree->burst ? tree->burst->refit : NULL, tree, request);
    /* A picture that will be refitted is warned of once it has its final colours. */
    if (is_kept)
        change->warning_count = 0;
    CommitMode mode = is_picture(request) ? COMMIT_IN_BATCH : COMMIT_IN_BURST;
    if (!change_store(change, request->path, mode, error)) {
        request->changed = false;
        return FAIL_IN(error, "%s", request->path);
    }
    Burst *burst = running_burst(tree);
    if (burst) {
        map_put(burst->edited, hash_text(0, request->path), burst);
        map_put(burst->editors, (uint64_t)process, burst);
        if (is_kept)
            keep_for_refit(burst, request);
    }
    return true;
}

bool tree_end_burst(Tree *tree, Error *error)
{
    forget_rehearsal(tree);
    finish_refit(tree);
    bool is_stored = store_end_burst(tree->store, error);
    close_burst(tree);
    return is_stored;
}
