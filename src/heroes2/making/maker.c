#include "maker.h"

#include "ironfist_sources.h"

static bool list_places(Tree *tree, const Recipe *recipe, Places *places, Error *error)
{
    (void)tree, (void)recipe, (void)places;
    return FAIL(error, ENOTSUP, "creatures and actions of Heroes II cannot be made here");
}

static Blob *empty_archive(void)
{
    Blob *archive = blob_new();
    blob_u16(archive, 0);
    return archive;
}

const Maker heroes2_maker = {
    .list_places = list_places,
    .formats = ironfist_formats,
    .creature_formats = creature_formats,
    .archive_extension = "AGG",
    .empty_archive = empty_archive,
};
