/* The command line. */
#include "cli.h"

#include "creaturefs/base/limits.h"
#include "creaturefs/base/path.h"
#include "creaturefs/base/text.h"
#include "creaturefs/tree/animation_files.h"

#include <stdlib.h>
#include <string.h>

#define DEFAULT_CACHE_MB 128
#define LARGEST_CACHE_MB (1 << 20)

/* Meant for mount(8), which passes them on. */
static const char *const ignored_options[] = {"rw",      "defaults", "auto",     "noauto",
                                              "user",    "users",    "nouser",   "nofail",
                                              "_netdev", "relatime", "nonempty", ""};

static const GameOption *game_option(const char *name)
{
    for (const KnownGame *known = known_games; known->game; known++)
        for (const GameOption *option = known->game->options; option && option->name; option++)
            if (strcmp(option->name, name) == 0)
                return option;
    return NULL;
}

static bool is_choice(const char *choices, const char *value)
{
    SCOPED char *all = text_format("|%s|", choices), *one = text_format("|%s|", value);
    return !strchr(value, '|') && strstr(all, one);
}

/* A shell leaves the tilde in edits=~/mod alone. */
static const char *path_value(Arguments *arguments, const char *value, Error *error)
{
    const char *home = getenv("HOME");
    SCOPED char *expanded =
        home && strncmp(value, "~/", 2) == 0 ? path_join(home, value + 2) : NULL;
    return object_adopt(arguments, path_resolve(expanded ? expanded : value, error));
}

void arguments_add_setting(Arguments *arguments, const char *name, const char *value)
{
    APPEND(arguments, arguments->settings, arguments->store.setting_count) = (Setting){name, value};
    arguments->store.settings = arguments->settings;
}

static bool set_game_option(Arguments *arguments, const GameOption *option, const char *value,
                            Error *error)
{
    bool is_file = strcmp(option->values, "FILE") == 0;
    if (!value || !*value || (!is_file && !is_choice(option->values, value)))
        return FAIL(error, EINVAL, "the option is written %s=%s", option->name, option->values);
    if (is_file && !(value = path_value(arguments, value, error)))
        return false;
    arguments_add_setting(arguments, option->name, value);
    return true;
}

static bool set_option(Arguments *arguments, char *name, Error *error)
{
    StoreOptions *store = &arguments->store;
    char *value = name;
    text_split(&value, '=');
    long long megabytes;
    for (size_t i = 0; i < COUNT_OF(ignored_options); i++)
        if (strcmp(name, ignored_options[i]) == 0)
            return true;
    if (strcmp(name, "ro") == 0 && !value) {
        store->read_only = true;
    } else if (strcmp(name, "quiet") == 0 && !value) {
        arguments->quiet = true;
    } else if (strcmp(name, "repack") == 0 && !value) {
        store->repack = true;
    } else if (strcmp(name, SHEETS_OPTION) == 0 && !value) {
        arguments_add_setting(arguments, SHEETS_OPTION, "");
    } else if (strcmp(name, "edits") == 0) {
        if (!value || !*value)
            return FAIL(error, EINVAL, "the option is written edits=DIR");
        return (store->edits = path_value(arguments, value, error)) != NULL;
    } else if (strcmp(name, "cache") == 0) {
        if (!value || !text_to_integer(value, &megabytes) || megabytes < 0 ||
            megabytes > LARGEST_CACHE_MB)
            return FAIL(error, EINVAL,
                        "the option is written cache=MB, with a whole number of megabytes");
        store->cache_bytes = (size_t)megabytes * MEBIBYTE;
    } else if (game_option(name)) {
        return set_game_option(arguments, game_option(name), value, error);
    } else {
        arguments->foreground |= strcmp(name, "debug") == 0;
        blob_printf(arguments->fuse_options, "%s%s%s", arguments->fuse_options->size ? "," : "",
                    name, value ? "=" : "");
        for (; value && *value; value++)
            blob_printf(arguments->fuse_options, *value == ',' || *value == '\\' ? "\\%c" : "%c",
                        *value);
    }
    return true;
}

/* As in libfuse, a backslash protects a comma. */
static bool set_options(Arguments *arguments, const char *list, Error *error)
{
    for (const char *at = list; *at; at += *at == ',') {
        Blob *option = object_adopt(arguments, blob_new());
        for (; *at && *at != ','; at++) {
            at += at[0] == '\\' && at[1];
            blob_u8(option, (uint8_t)*at);
        }
        if (!set_option(arguments, blob_text(option), error))
            return false;
    }
    return true;
}

static bool is_either(const char *word, const char *one, const char *other)
{
    return strcmp(word, one) == 0 || strcmp(word, other) == 0;
}

/* Takes the option at `*next`, with its value if it has one. */
static bool take_option(Arguments *arguments, char ***next, Error *error)
{
    const char *word = *(*next)++;
    if ((is_either(word, "-o", "--only") || strcmp(word, "--name") == 0) && !**next)
        return FAIL(error, EINVAL, "%s needs a value", word);
    if (strncmp(word, "-o", 2) == 0)
        return set_options(arguments, word[2] ? word + 2 : *(*next)++, error);
    if (strcmp(word, "--only") == 0 || strncmp(word, "--only=", 7) == 0)
        APPEND(arguments, arguments->globs, arguments->glob_count) =
            word[6] ? word + 7 : *(*next)++;
    else if (strcmp(word, "--name") == 0 || strncmp(word, "--name=", 7) == 0)
        arguments->name = word[6] ? word + 7 : *(*next)++;
    else if (strcmp(word, "--dry-run") == 0)
        arguments->dry_run = true;
    else if (is_either(word, "-d", "--debug"))
        return set_options(arguments, "debug", error);
    else if (is_either(word, "-f", "--foreground"))
        arguments->foreground = true;
    else if (is_either(word, "-h", "--help"))
        arguments->help = true;
    else if (is_either(word, "-V", "--version"))
        arguments->version = true;
    else if (strcmp(word, "-r") == 0)
        arguments->store.read_only = true;
    else if (strcmp(word, "--all") == 0)
        arguments->all = true;
    else if (strcmp(word, "--strict") == 0)
        arguments->strict = true;
    else if (strcmp(word, "-s") != 0) /* single-threaded, as we always are */
        return FAIL(error, EINVAL, "unknown option %s", word);
    return true;
}

Arguments *arguments_parse(char **words, Error *error)
{
    SCOPED Arguments *arguments = NEW(Arguments);
    arguments->fuse_options = object_adopt(arguments, blob_new());
    arguments->store.cache_bytes = DEFAULT_CACHE_MB * MEBIBYTE;
    for (bool options_ended = false; *words;) {
        if (options_ended || **words != '-' || !(*words)[1]) {
            APPEND(arguments, arguments->words, arguments->word_count) = *words++;
        } else if (strcmp(*words, "--") == 0) {
            options_ended = true;
            words++;
        } else if (!take_option(arguments, &words, error)) {
            return NULL;
        }
    }
    if (arguments->store.edits && arguments->store.repack)
        return FAIL_NULL(error, EINVAL,
                         "edits= never touches the sources and repack rewrites them; choose one");
    return hold(arguments);
}

Tree *arguments_open_tree(Arguments *arguments, size_t count, Error *error)
{
    arguments->store.sources = arguments->words;
    arguments->store.source_count = count;
    const Game *game = game_of_sources(&arguments->store, error);
    return game ? tree_open(game, &arguments->store, error) : NULL;
}

static bool check_apart(const char *destination, const char *what, const char *source, Error *error)
{
    SCOPED char *resolved = path_resolve(source, error);
    if (!resolved)
        return false;
    bool is_inside = path_is_within(destination, resolved);
    return (!is_inside && !path_is_within(resolved, destination)) ||
           FAIL(error, EINVAL, "the %s %s lies %s %s; choose a folder apart from it", what,
                destination, is_inside ? "inside" : "above", resolved);
}

char *arguments_destination(const Arguments *arguments, const char *what, Error *error)
{
    SCOPED char *destination = path_resolve(arguments->words[arguments->word_count - 1], error);
    bool is_apart = destination != NULL;
    for (size_t i = 0; is_apart && i + 1 < arguments->word_count; i++) {
        const char *source = arguments->words[i];
        /* A symlinked file's companions are looked for beside the link. */
        SCOPED char *folder = path_parent(source), *beside = path_resolve(folder, error);
        is_apart = beside && check_apart(destination, what, source, error) &&
                   (!file_guess(source).is_file || !path_is_within(beside, destination) ||
                    check_apart(destination, what, beside, error));
    }
    if (is_apart && arguments->store.edits)
        is_apart = check_apart(destination, what, arguments->store.edits, error);
    return is_apart ? hold(destination) : NULL;
}
