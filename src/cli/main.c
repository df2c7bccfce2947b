#include "cli.h"

#include "creaturefs/base/path.h"
#include "creaturefs/base/text.h"
#include "creaturefs/mount/control.h"
#include "creaturefs/mount/mount.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define HELP_COLUMN 56

enum {
    TAKES_FUSE_OPTIONS = 1,
    TAKES_ONLY = 2,
    TAKES_ALL = 4,
    TAKES_DRY_RUN = 16,
    TAKES_NAME = 32,
    TAKES_STRICT = 64,
    /* The first release took this command's word for a SOURCE. */
    YIELDS_TO_SOURCE = 256,
};

typedef struct {
    const char *name, *usage, *help;
    size_t fewest_words, most_words;
    unsigned takes;
    bool (*run)(Arguments *arguments, Error *error);
} Command;

/* The first is chosen when no other is named. */
static const Command commands[] = {
    {"", "[-f] [-o OPTION,...] SOURCE... MOUNTPOINT", "mount; -f stays in the foreground", 2,
     SIZE_MAX, TAKES_FUSE_OPTIONS, command_mount},
    {"open", "open SOURCE", "mount in ~/Creatures and show it", 1, 1,
     TAKES_FUSE_OPTIONS | YIELDS_TO_SOURCE, command_open},
    {"unmount", "unmount MOUNTPOINT", "finish pending repacks and unmount", 1, 1, 0,
     command_unmount},
    {"sync", "sync MOUNTPOINT", "finish pending repacks", 1, 1, 0, command_sync},
    {"export", "export [--only GLOB] SOURCE... DIR", "write the tree as plain files", 2, SIZE_MAX,
     TAKES_ONLY, command_export},
    {"import", "import [--dry-run] DIR MOUNTPOINT|SOURCE...", "make the game match a plain tree", 2,
     SIZE_MAX, TAKES_DRY_RUN | YIELDS_TO_SOURCE, command_import},
    {"clone", "clone [--name NAME] OLD NEW-ID MOUNTPOINT|SOURCE...", "copy a creature", 3, SIZE_MAX,
     TAKES_NAME | YIELDS_TO_SOURCE, command_clone},
    {"check", "check [--strict] SOURCE...", "name what is damaged, or would not play", 1, SIZE_MAX,
     TAKES_STRICT, command_check},
    {"log", "log MOUNTPOINT|SOURCE", "list the changes made, newest first", 1, SIZE_MAX, 0,
     command_log},
    {"undo", "undo [NUMBER | --all] MOUNTPOINT|SOURCE", "take back a change, or all", 1, SIZE_MAX,
     TAKES_ALL, command_undo},
    {"redo", "redo MOUNTPOINT|SOURCE", "bring back what the last undo took", 1, SIZE_MAX,
     YIELDS_TO_SOURCE, command_redo},
    {"remove", "remove RESOURCE MOUNTPOINT|SOURCE...", "take a resource out of the game", 2,
     SIZE_MAX, YIELDS_TO_SOURCE, command_remove},
    {"demo", "demo DIR", "write small invented games into DIR", 1, 1, 0, command_demo},
};

static void print_help(void)
{
    puts("Mounts a game's archives as folders of PNG, INI and NIF files. Saving one repacks the "
         "archive.\n\nUsage:");
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        int width = printf("  creaturefs %s", commands[i].usage);
        if (width >= HELP_COLUMN) {
            putchar('\n');
            width = 0;
        }
        printf("%*s%s\n", HELP_COLUMN - width, "", commands[i].help);
    }
    puts("\nA SOURCE is a game's folder, one archive, a mod's folder or ZIP, or one loose file.\n"
         "A later one hides an earlier one's resources.\n\n"
         "Options after -o, besides FUSE's own:\n"
         "  ro          read only\n"
         "  edits=DIR   never touch the sources: changes become loose files in DIR\n"
         "  sheets      list each action's sheet.png, which can always be opened by name\n"
         "  repack      rewrite archives that are left alone by default\n"
         "  quiet       show no desktop notifications\n"
         "  cache=MB    bound on decoded data in memory; default 128");
    for (const KnownGame *known = known_games; known->game; known++)
        for (const GameOption *option = known->game->options; option && option->name; option++)
            printf("  %s=%-*s %s\n", option->name, 10 - (int)strlen(option->name), option->values,
                   option->help);
    puts("\nGames:");
    for (const KnownGame *known = known_games; known->game; known++)
        printf("  %s\n", known->game->title);
    puts(
        "\nExit status: 0 done, 1 failed or found damage, 2 wrong usage. See also: man creaturefs");
}

/* Whether the words are those of a mount: the first is a source, and the last is no game. */
static bool names_a_source(const Arguments *arguments)
{
    if (arguments->word_count < 2)
        return false;
    Error no;
    const char *const *last = &arguments->words[arguments->word_count - 1];
    SCOPED char *point = path_resolve(*last, &no);
    return point && !control_is_mount_point(point) &&
           game_of_sources(&(StoreOptions){arguments->words, .source_count = 1}, &no) &&
           !game_of_sources(&(StoreOptions){last, .source_count = 1}, &no);
}

static const Command *take_command(Arguments *arguments)
{
    for (size_t i = 1; arguments->word_count && i < COUNT_OF(commands); i++) {
        if (strcmp(arguments->words[0], commands[i].name) == 0) {
            if (commands[i].takes & YIELDS_TO_SOURCE && names_a_source(arguments))
                break;
            arguments->words++;
            arguments->word_count--;
            return &commands[i];
        }
    }
    return commands;
}

/* Adds the nearest command to an error, if the first word is neither a command nor a file. */
static void suggest_command(const Arguments *arguments, Error *error)
{
    const char *word = arguments->word_count ? arguments->words[0] : ".";
    if (strpbrk(word, "/.") || access(word, F_OK) == 0 || errno != ENOENT)
        return;
    const Command *nearest = &commands[1];
    for (size_t i = 2; i < COUNT_OF(commands); i++)
        if (text_distance(word, commands[i].name) < text_distance(word, nearest->name))
            nearest = &commands[i];
    error_set(error, error->code,
              "%s: No such file or directory, and no such command; the nearest is \"%s\"", word,
              nearest->name);
}

static void print_error(const Command *command, const Arguments *arguments, Error *error)
{
    if (command == commands)
        suggest_command(arguments, error);
    text_make_visible(error->text, "");
    fprintf(stderr, "creaturefs: %s\n", error->text);
}

static bool check_usage(const Command *command, Arguments *arguments, Error *error)
{
    const char *fuse_options = blob_text(arguments->fuse_options);
    if (*fuse_options &&
        !(command->takes & TAKES_FUSE_OPTIONS && mount_options_are_known(fuse_options)))
        return FAIL(error, EINVAL, "unknown option in -o %s", fuse_options);
    bool fits = arguments->word_count >= command->fewest_words &&
                arguments->word_count <= command->most_words &&
                (!arguments->foreground || command->takes & TAKES_FUSE_OPTIONS) &&
                (!arguments->glob_count || command->takes & TAKES_ONLY) &&
                (!arguments->strict || command->takes & TAKES_STRICT) &&
                (!arguments->dry_run || command->takes & TAKES_DRY_RUN) &&
                (!arguments->name || command->takes & TAKES_NAME) &&
                (!arguments->all || command->takes & TAKES_ALL);
    return fits || FAIL(error, EINVAL, "usage: creaturefs %s", command->usage);
}

/* Started with one of them closed, we would give its number to an archive, and then write to it. */
static void occupy_standard_descriptors(void)
{
    int descriptor;
    do
        descriptor = open("/dev/null", O_RDWR);
    while (descriptor >= 0 && descriptor <= STDERR_FILENO);
    if (descriptor >= 0)
        close(descriptor);
}

int main(int count, char **words)
{
    occupy_standard_descriptors();
    signal(SIGXFSZ, SIG_IGN); /* a file size limit is then an error like a full disk */
    Error error;
    SCOPED Arguments *arguments = arguments_parse(words + (count > 0), &error);
    if (arguments && (arguments->help || arguments->version)) {
        if (arguments->help)
            print_help();
        else
            puts("creaturefs " CREATUREFS_VERSION);
        return EXIT_DONE;
    }
    const Command *command = arguments ? take_command(arguments) : NULL;
    if (!command || !check_usage(command, arguments, &error)) {
        print_error(command, arguments, &error);
        fputs("See creaturefs --help.\n", stderr);
        return EXIT_USAGE;
    }
    if (command->run(arguments, &error) &&
        (fflush(stdout) == 0 || FAIL_ERRNO(&error, "standard output")))
        return EXIT_DONE;
    fflush(stdout);
    print_error(command, arguments, &error);
    return EXIT_FAILED;
}
