#include "mount/saving/commit.h"

#include "mount/inodes/content.h"
#include "mount/inodes/kernel_cache.h"
#include "mount/inodes/removal.h"
#include "mount/saving/refresh.h"
#include "mount/saving/refusal.h"

/* A file manager may copy frame 5 before frame 4, which makes it the next one. */
static void adopt_next_frame(Mount *mount, Inode *folder)
{
    SCOPED Inodes *children = inodes_in(folder);
    size_t number;
    for (size_t i = 0; i < children->count; i++) {
        Inode *child = children->items[i];
        Target target;
        if (is_scratch(child) && child->standing == ATTACHED && !has_writers(child) &&
            is_frame_name(child->name, &number) &&
            target_find(mount, folder, child->name, &target)) {
            draft_of(child)->differs = true;
            commit_and_end_draft(mount, child);
        }
    }
}

void commit_accept(Mount *mount, const Target *target, Inode *inode)
{
    bool was_scratch = !is_real(inode);
    target_accept(mount, target, inode);
    if (!was_scratch || inode->state != FILE_AWAITED || mount->adopting)
        return;
    mount->adopting = true;
    for (size_t before = SIZE_MAX; mount->scratch_names && mount->scratch_names < before;) {
        before = mount->scratch_names;
        adopt_next_frame(mount, inode->parent);
    }
    mount->adopting = false;
}

static int refuse_draft(Mount *mount, const Inode *inode, Draft *draft, const Error *cause)
{
    draft->refused =
        refuse(mount, inode->parent, inode->name, bytes_of(draft->bytes), cause, &draft->kept);
    return draft->refused;
}

typedef enum { WAIT, JUDGE, COMMIT } Action;

static Action action_for(const Target *target, Bytes content, Moment moment)
{
    if (moment == AT_OPENERS_CLOSE)
        return COMMIT;
    bool is_lines =
        target->node.kind->style == SAVED_AS_TEXT && content.data[content.size - 1] == '\n';
    if (moment == AT_APPEND && !is_lines)
        return WAIT;
    Proof proof = tree_prove(&target->node, content);
    if (proof == PROOF_CUT_SHORT)
        return WAIT;
    if (moment == AT_SYNC || (moment == AT_OTHERS_CLOSE && proof == PROOF_WHOLE))
        return COMMIT;
    /* Finished lines can be judged before the rest arrives. That does not go for a palette, which
     * has no proof: its first half would be refused for lacking the second. */
    return is_lines && (target->node.kind->prove || moment == AT_APPEND) ? JUDGE : WAIT;
}

static int judge_and_commit(Mount *mount, Inode *inode, Target *target, Moment moment)
{
    Draft *draft = draft_of(inode);
    Bytes content = bytes_of(draft->bytes);
    Error error;
    Action action = action_for(target, content, moment);
    if (action == WAIT || (moment == AT_SYNC && !target_save(mount, target, content, true, &error)))
        return 0;
    if (!target_save(mount, target, content, action == JUDGE, &error)) {
        if (moment == AT_APPEND)
            draft_poison(inode, error.code, error.text);
        refresh_inodes(mount);
        return refuse_draft(mount, inode, draft, &error);
    }
    if (action == COMMIT)
        commit_accept(mount, target, inode);
    return 0;
}

int commit_draft(Mount *mount, Inode *inode, Moment moment)
{
    /* Held, since a refresh may take the whole folder away. */
    SCOPED Draft *draft = hold(draft_of(inode));
    if (!draft || !draft->differs || inode->standing == UNLINKED || inode->state == FILE_NOTE)
        return 0;
    if (draft->refused || (!draft->bytes->size && !draft->poisoned))
        return draft->refused;
    Target target;
    size_t mishaps = file_mishaps();
    if (is_scratch(inode) &&
        (moment == AT_APPEND || !target_find(mount, inode->parent, inode->name, &target)))
        return draft->poisoned ? draft->poison.code : file_mishaps() == mishaps ? 0 : EIO;

    if (moment != AT_APPEND)
        refresh_before_save(mount);
    SCOPED char *path = inode_path(inode->parent, inode->name);
    Error error = draft->poison;
    if (draft->poisoned) {
        if (!bytes_begin_with(bytes_of_text(error.text), path))
            error_prefix(&error, "%s", path);
        return refuse_draft(mount, inode, draft, &error);
    }
    if (!target_find(mount, inode->parent, inode->name, &target)) {
        error_set(&error, ENOENT, "%s: it left the tree while it was being written", path);
        return refuse_draft(mount, inode, draft, &error);
    }
    return judge_and_commit(mount, inode, &target, moment);
}

static void end_scratch_draft(Mount *mount, Inode *inode)
{
    Draft *draft = draft_of(inode);
    bool is_fresh = draft->differs;
    draft->differs = false;
    /* A new resource that was refused must not stand there as if it had been added. */
    if (draft->refused && draft->kept)
        inode_remove(mount, inode);
    else if (is_fresh)
        note_if_stray_frame(mount, inode);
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
    reload_file(mount, shown);
}

void commit_and_end_draft(Mount *mount, Inode *inode)
{
    commit_draft(mount, inode, AT_OPENERS_CLOSE);
    if (!draft_of(inode) || inode->standing != ATTACHED)
        return;
    if (is_real(inode))
        end_real_draft(mount, inode);
    else
        end_scratch_draft(mount, inode);
}
