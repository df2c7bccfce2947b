#include "mount/saving/commit.h"

#include "creaturefs/base/log.h"
#include "creaturefs/base/text.h"
#include "mount/inodes/announcer.h"
#include "mount/inodes/content.h"
#include "mount/inodes/kernel_cache.h"
#include "mount/inodes/removal.h"
#include "mount/inodes/scratch.h"
#include "mount/saving/refresh.h"
#include "mount/saving/refusal.h"
#include "mount/saving/stray.h"

static int refuse_draft(Mount *mount, const Inode *inode, Draft *draft, const Error *cause)
{
    draft->refused =
        refuse(mount, inode->parent, inode->name, bytes_of(draft->bytes), cause, &draft->kept);
    return draft->refused;
}

typedef enum { WAIT, JUDGE, COMMIT } Action;

static bool is_finished_lines(const Node *node, Bytes content)
{
    if (node->kind->style != SAVED_AS_TEXT)
        return false;
    bool ends_in_utf16 = content.size > 1 && !content.data[content.size - 1];
    return content.data[content.size - 1 - ends_in_utf16] == '\n';
}

static Action action_for(const Target *target, const Inode *inode, Moment moment)
{
    if (moment == AT_OPENERS_CLOSE)
        return COMMIT;
    const Draft *draft = draft_of(inode);
    Bytes content = bytes_of(draft->bytes);
    bool is_lines = is_finished_lines(&target->node, content);
    if (draft->promised || (moment == AT_APPEND && !is_lines))
        return WAIT;
    Proof proof = tree_prove(&target->node, content);
    if (proof == PROOF_CUT_SHORT)
        return WAIT;
    if (proof == PROOF_WHOLE && moment != AT_APPEND)
        return COMMIT;
    if (moment == AT_SYNC)
        return inode->activity->writers > 1 ? WAIT : COMMIT;
    /* Finished lines can be judged before the rest arrives. That does not go for a palette, which
     * has no proof: its first half would be refused for lacking the second. */
    return is_lines && (target->node.kind->prove || moment == AT_APPEND) ? JUDGE : WAIT;
}

static int judge_and_commit(Mount *mount, Inode *inode, Target *target, Moment moment)
{
    Draft *draft = draft_of(inode);
    Bytes content = bytes_of(draft->bytes);
    Error error;
    Action action = action_for(target, inode, moment);
    if (action == WAIT)
        return 0;
    /* At a sync, a draft that is not valid may only be unfinished. */
    if (moment == AT_SYNC && !target_rehearse(mount, target, content, &error))
        return is_unreadable(&error) ? EIO : 0;
    bool is_good = action == JUDGE ? target_rehearse(mount, target, content, &error)
                                   : target_save(mount, target, content, &error);
    if (!is_good) {
        if (moment == AT_APPEND)
            draft_poison(inode, error.code, error.text);
        refresh_inodes(mount);
        return refuse_draft(mount, inode, draft, &error);
    }
    if (action == COMMIT)
        target_accept(mount, target, inode);
    return 0;
}

static int refuse_poisoned(Mount *mount, const Inode *inode, Draft *draft)
{
    SCOPED char *path = inode_path(inode->parent, inode->name);
    Error error = draft->poison;
    if (!bytes_begin_with(bytes_of_text(error.text), path))
        error_prefix(&error, "%s", path);
    return refuse_draft(mount, inode, draft, &error);
}

static int save_draft(Mount *mount, Inode *inode, Target *target, Moment moment)
{
    /* Held, since a refresh may take the whole folder away. */
    SCOPED Draft *draft = hold(draft_of(inode));
    if (moment != AT_APPEND)
        refresh_before_save(mount);
    if (draft->poisoned)
        return refuse_poisoned(mount, inode, draft);
    Error error;
    Answer answer = target_find(mount, target, &error);
    if (answer == FOUND && draft_of(inode))
        return judge_and_commit(mount, inode, target, moment);
    if (answer != UNREADABLE)
        error_set(&error, ENOENT, "it left the tree while it was being written");
    SCOPED char *path = inode_path(inode->parent, inode->name);
    error_prefix(&error, "%s", path);
    return refuse_draft(mount, inode, draft, &error);
}

static int commit_one(Mount *mount, Inode *inode, Moment moment)
{
    const Draft *draft = draft_of(inode);
    if (!draft || !draft->differs || inode->standing == UNLINKED || inode->state == FILE_NOTE)
        return 0;
    if (draft->refused || (!draft->bytes->size && !draft->poisoned))
        return draft->refused;
    Target target = {.folder = inode->parent, .name = inode->name, .writer = draft->writer};
    if (is_real(inode))
        return save_draft(mount, inode, &target, moment);

    /* A scratch file is saved only if its name would add something to the game. */
    Error error;
    Answer answer = moment == AT_APPEND ? ABSENT : target_find(mount, &target, &error);
    if (answer == FOUND)
        return save_draft(mount, inode, &target, moment);
    if (draft->poisoned)
        return draft->poison.code;
    return answer == UNREADABLE ? EIO : 0;
}

static bool find_node(Mount *mount, Inode *inode, Node *node)
{
    Target target = {.folder = inode->parent, .name = inode->name, .node = inode->node};
    Error error;
    bool is_found =
        is_real(inode) || (is_scratch(inode) && target_find(mount, &target, &error) == FOUND);
    *node = target.node;
    return is_found;
}

bool completes_file(Mount *mount, Inode *inode, Bytes written, size_t fresh)
{
    Node node;
    if (!written.size || inode->standing == UNLINKED || !find_node(mount, inode, &node) ||
        tree_prove(&node, written) != PROOF_WHOLE)
        return false;
    /* Junk counts as whole from its first bytes on, so the very last byte must be the proof's. A
     * text may go on to the end of a line. */
    size_t before = written.size - (is_finished_lines(&node, written) ? fresh : 1);
    return tree_prove(&node, (Bytes){written.data, before}) != PROOF_WHOLE;
}

int judge_written(Mount *mount, Inode *inode, size_t size)
{
    /* Held, since a refresh may take the whole folder away. */
    SCOPED Draft *draft = hold(draft_of(inode));
    refresh_before_save(mount);
    Target target = {.folder = inode->parent, .name = inode->name, .writer = draft->writer};
    Error error;
    if (target_rehearse(mount, &target, (Bytes){draft->bytes->data, size}, &error) ||
        is_unreadable(&error))
        return 0;
    /* What follows those bytes is the rest of the old content. */
    inode_resize_draft(mount, inode, size);
    draft->promised = 0;
    draft_poison(inode, error.code, error.text);
    return refuse_draft(mount, inode, draft, &error);
}

static void end_scratch_draft(Mount *mount, Inode *inode)
{
    Draft *draft = draft_of(inode);
    bool is_fresh = draft->differs;
    draft->differs = false;
    /* A new resource that was refused must not stand there as if it had been added. */
    if (draft->refused && draft->kept) {
        scratch_forget(inode);
        inode_remove(mount, inode);
    } else if (is_fresh) {
        stray_finished(mount, inode);
    }
}

static void end_real_draft(Mount *mount, Inode *inode)
{
    const Draft *draft = draft_of(inode);
    if (!draft->differs && inode->state != FILE_OUTDATED) {
        inode_set_draft(mount, inode, NULL);
        return;
    }
    /* Readers who saw the draft keep it, and the name then gets a new inode. */
    Inode *shown = inode_renew(mount, inode);
    if (shown == inode) {
        inode->modified = draft->modified_before;
        inode_set_draft(mount, inode, NULL);
    }
    announce(mount, shown);
    reload_file(mount, shown);
}

static void end_draft(Mount *mount, Inode *inode)
{
    if (!draft_of(inode) || inode->standing != ATTACHED)
        return;
    if (is_real(inode))
        end_real_draft(mount, inode);
    else
        end_scratch_draft(mount, inode);
}

static bool is_finished_scratch(const Inode *inode)
{
    return inode && is_scratch(inode) && !has_writers(inode);
}

static Strings *finished_scratch_names(const Inode *folder)
{
    Strings *names = NEW(Strings);
    for (const Inode *child = folder->children; child; child = child->next)
        if (is_finished_scratch(child))
            APPEND(names, names->items, names->count) =
                object_adopt(names, text_copy(bytes_of_text(child->name)));
    return names;
}

static void commit_waiting_frame(Mount *mount, const Inode *folder, const char *name)
{
    SCOPED Inode *frame = hold(inode_child(mount, folder, name));
    if (!is_finished_scratch(frame))
        return;
    draft_of(frame)->differs = true;
    commit_one(mount, frame, AT_OPENERS_CLOSE);
    end_draft(mount, frame);
    inode_tidy(mount, frame);
}

void commit_frames_after(Mount *mount, const Inode *saved)
{
    if (saved->state != FILE_AWAITED || !mount->scratch_names)
        return;
    const Inode *folder = saved->parent;
    SCOPED Strings *waiting = finished_scratch_names(folder);
    while (waiting->count && folder->standing == ATTACHED) {
        size_t next;
        Error error;
        Answer answer = tree_next_in_turn(mount->tree, &folder->node, waiting, &next, &error);
        if (answer == UNREADABLE)
            log_failure(&error);
        if (answer != FOUND)
            return;
        commit_waiting_frame(mount, folder, waiting->items[next]);
        waiting->items[next] = waiting->items[--waiting->count];
    }
}

int commit_draft(Mount *mount, Inode *inode, Moment moment)
{
    bool was_scratch = is_scratch(inode);
    int code = commit_one(mount, inode, moment);
    if (was_scratch)
        commit_frames_after(mount, inode);
    return code;
}

void commit_and_end_draft(Mount *mount, Inode *inode)
{
    commit_draft(mount, inode, AT_OPENERS_CLOSE);
    end_draft(mount, inode);
}
