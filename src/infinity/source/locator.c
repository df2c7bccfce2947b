#include "locator.h"
#include "install.h"

#include "creaturefs/base/hash.h"
#include "creaturefs/base/map.h"
#include "creaturefs/base/path.h"
#include "creaturefs/base/text.h"

#include <string.h>

#define SEPARATORS "\\/:"

static const char *const game_inis[] = {"baldur.ini", "icewind.ini", "icewind2.ini", "torment.ini"};
/* The cache comes last: the game empties it, and a repack there would be lost. */
static const char *const disc_folders[] = {"CD1", "CD2", "CD3",   "CD4",  "CD5",
                                           "CD6", "CD7", "CDALL", "cache"};

struct Locator {
    Source *source;
    const char *game;
    const char **bases; /* the folders that a KEY's paths may start from, in order */
    size_t base_count;
    Map *folders; /* by the hash of a path, a Map of its entries by the hash of their lower case */
};

static uint64_t caseless_key(const char *name)
{
    SCOPED char *lower = text_lower(name);
    return hash_text(0, lower);
}

/* Each folder is read once, however many archives are looked for in it. */
static const Map *entries_of(Locator *locator, const char *folder)
{
    Map *entries = map_get(locator->folders, hash_text(0, folder));
    if (entries)
        return entries;
    source_watch(locator->source, folder);
    entries = object_adopt(locator, map_new());
    const Strings *names = object_adopt(locator, folder_names(folder));
    for (size_t i = names->count; i--;)
        map_put(entries, caseless_key(names->items[i]), names->items[i]);
    map_put(locator->folders, hash_text(0, folder), entries);
    return entries;
}

static char *descend(Locator *locator, const char *folder, const char *path)
{
    path += strspn(path, SEPARATORS);
    if (!*path)
        return text_format("%s", folder);
    size_t length = strcspn(path, SEPARATORS);
    SCOPED char *wanted = text_copy((Bytes){(const uint8_t *)path, length});
    if (strcmp(wanted, ".") == 0)
        return descend(locator, folder, path + length);
    const char *name = map_get(entries_of(locator, folder), caseless_key(wanted));
    SCOPED char *next = name ? path_join(folder, name) : NULL;
    return next ? descend(locator, next, path + length) : NULL;
}

static bool add_base(Locator *locator, const char *relative)
{
    const char *folder = object_adopt(locator, descend(locator, locator->game, relative));
    for (size_t i = 0; folder && i < locator->base_count; i++)
        if (strcmp(locator->bases[i], folder) == 0)
            return true;
    if (folder)
        APPEND(locator, locator->bases, locator->base_count) = folder;
    return folder;
}

/* Lines such as CD2:=C:\Games\BG2\CD2\ have the paths of another machine. The longest end of each
 * that exists in the game's folder is taken. */
static void add_aliases(Locator *locator, const char *ini_name)
{
    SCOPED char *text = install_read_settings(locator->game, ini_name);
    for (char *rest = text, *line; (line = text_split(&rest, '\n'));) {
        char *mark = strstr(line, ":=");
        for (char *list = mark ? mark + 2 : NULL, *path; (path = text_split(&list, ';'));)
            for (path = text_trim(path); *path && !add_base(locator, path);) {
                path += strspn(path, SEPARATORS);
                path += strcspn(path, SEPARATORS);
            }
    }
}

Locator *locator_new(Source *source)
{
    Locator *locator = NEW(Locator);
    locator->source = source;
    locator->game = object_adopt(locator, path_parent(source->path));
    locator->folders = object_adopt(locator, map_new());
    SCOPED char *language = install_language_folder(locator->game);
    if (language)
        APPEND(locator, locator->bases, locator->base_count) =
            object_adopt(locator, hold(language));
    add_base(locator, "");
    add_base(locator, "data");
    for (size_t i = 0; i < COUNT_OF(game_inis); i++)
        add_aliases(locator, game_inis[i]);
    for (size_t i = 0; i < COUNT_OF(disc_folders); i++)
        add_base(locator, disc_folders[i]);
    return locator;
}

char *locator_find(Locator *locator, Bytes stored_path)
{
    SCOPED char *plain = text_copy(stored_path);
    const char *dot = strrchr(plain, '.');
    int stem_length = (int)(dot ? (size_t)(dot - plain) : strlen(plain));
    SCOPED char *compressed = text_format("%.*s.cbf", stem_length, plain);
    const char *spellings[] = {plain, compressed};
    for (size_t i = 0; i < locator->base_count; i++) {
        for (size_t j = 0; j < COUNT_OF(spellings); j++) {
            SCOPED char *path = descend(locator, locator->bases[i], spellings[j]);
            if (path && file_facts(path).is_file)
                return hold(path);
        }
    }
    return NULL;
}
