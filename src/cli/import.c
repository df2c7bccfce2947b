/* The commands import and clone. */
#include "cli.h"

#include "creaturefs/base/path.h"
#include "creaturefs/import/import.h"

#include <string.h>

#define DRY_RUN "dry-run"

enum { IMPORT_FOLDER, IMPORT_MODE, IMPORT_WORDS };
enum { CLONE_OLD, CLONE_ID, CLONE_NAME, CLONE_WORDS };

static bool run_import(Tree *tree, const JobCall *call, Error *error)
{
    const char **words = call->words->items;
    ImportOptions options = {strcmp(words[IMPORT_MODE], DRY_RUN) == 0, call->report,
                             call->terminal};
    return import_folder(tree, words[IMPORT_FOLDER], &options, error);
}

static bool run_clone(Tree *tree, const JobCall *call, Error *error)
{
    const char **words = call->words->items;
    ImportOptions options = {false, call->report, call->terminal};
    return import_clone(tree, words[CLONE_OLD], words[CLONE_ID], words[CLONE_NAME], &options,
                        error);
}

const Job import_job = {"import", IMPORT_WORDS, run_import};
const Job clone_job = {"clone", CLONE_WORDS, run_clone};

bool command_import(Arguments *arguments, Error *error)
{
    SCOPED char *folder = path_resolve(arguments->words[0], error);
    Subject subject;
    if (!folder || !subject_find(arguments, 1, &subject, error) ||
        !subject_follow_edits(arguments, &subject, error))
        return false;
    if (subject.point && path_is_within(folder, subject.point))
        return FAIL(error, EINVAL, "%s lies in the mount of this very game; import a plain copy",
                    arguments->words[0]);
    arguments->store.is_rehearsal = arguments->dry_run;
    SCOPED NewSource *made = subject.point ? NULL : new_source_if_needed(arguments, folder, error);
    if (!subject.point && !made)
        return false;
    const char *words[] = {
        [IMPORT_FOLDER] = folder, [IMPORT_MODE] = arguments->dry_run ? DRY_RUN : ""};
    return job_run(arguments, &subject, &import_job, &(Strings){words, COUNT_OF(words)}, error);
}

bool command_clone(Arguments *arguments, Error *error)
{
    const char *words[] = {[CLONE_OLD] = arguments->words[0],
                           [CLONE_ID] = arguments->words[1],
                           [CLONE_NAME] = arguments->name ? arguments->name : arguments->words[1]};
    Subject subject;
    return subject_find(arguments, 2, &subject, error) &&
           subject_follow_edits(arguments, &subject, error) &&
           job_run(arguments, &subject, &clone_job, &(Strings){words, COUNT_OF(words)}, error);
}
