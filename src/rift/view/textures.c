#include "textures.h"

#include "creaturefs/base/hash.h"
#include "creaturefs/base/log.h"
#include "rift/texture/dds.h"
#include "rift/texture/pixel_block.h"

/* A model can name thousands of textures, and each is held for as long as the model is. */
#define MOST_TEXTURE_BYTES ((size_t)128 << 20)

typedef struct {
    Tree *tree;
    ModelName name;
} ModelRequest;

typedef struct {
    Tree *tree;
    Name file; /* of the model */
    RiftModel *model;
    Map *held; /* the textures that the model holds, by name */
    size_t held_bytes;
} Dressing;

void *parse_texture(Name name, const Blob *content, Error *error)
{
    Bytes bytes = bytes_of(content);
    Texture *texture =
        has_extension(name, "NIF") ? pixel_file_read(bytes, error) : dds_read(bytes, error);
    if (texture)
        object_adopt(texture, hold(content));
    return texture;
}

static void *list_texture_names(const void *context, Error *error)
{
    const ModelRequest *request = context;
    SCOPED RiftModel *model = decoded_model(request->tree, request->name, error);
    if (!model)
        return NULL;
    SCOPED Map *seen = map_new();
    Strings *names = NEW(Strings);
    for (size_t i = 0; i < model->mesh_count * MAP_COUNT; i++) {
        const SurfaceMap *map = &model->meshes[i / MAP_COUNT].surface.maps[i % MAP_COUNT];
        Name name = map_is_in_file(map) ? name_of_resource(map->name) : NULL;
        if (name && !map_get(seen, key_of(name))) {
            map_put(seen, key_of(name), name);
            APPEND(names, names->items, names->count) = name;
        }
    }
    return names;
}

bool textured_version(Tree *tree, ModelName name, uint64_t *version, Error *error)
{
    static const CacheType lists = {.build = list_texture_names, .remembers_damage = true};
    *version = model_version(tree, name);
    if (!*version)
        return true;
    SCOPED Strings *names =
        cache_obtain(tree->cache, &lists, *version, &(ModelRequest){tree, name}, error);
    if (!names)
        return !is_unreadable(error);
    for (size_t i = 0; i < names->count; i++)
        *version = hash_mix(*version, store_version(tree->store, names->items[i]));
    return true;
}

/* Borrowed from the model. */
static const Texture *load_texture(Dressing *dressing, Name name, Error *error)
{
    const Texture *known = map_get(dressing->held, key_of(name));
    if (known)
        return known;
    if (!has_extension(name, "DDS") && !has_extension(name, "NIF"))
        return FAIL_NULL(error, ENOTSUP, "%s: only DDS and NIF files are read as textures", name);
    if (!store_version(dressing->tree->store, name))
        return FAIL_NULL(error, ENOENT, "%s: it is in none of the sources", name);
    if (dressing->held_bytes > MOST_TEXTURE_BYTES)
        return FAIL_NULL(error, ENOTSUP, "%s: the model's textures are over the limit of 128 MiB",
                         name);
    Texture *texture = store_parse(dressing->tree->store, name, parse_texture, error);
    if (!texture)
        return NULL;
    dressing->held_bytes += object_weight(texture);
    map_put(dressing->held, key_of(name), texture);
    return object_adopt(dressing->model, texture);
}

static const Texture *texture_of_map(Dressing *dressing, const Mesh *mesh, MapRole role,
                                     Error *error)
{
    const SurfaceMap *map = &mesh->surface.maps[role];
    if (map->fault) {
        *error = *map->fault;
        return NULL;
    }
    for (size_t i = 0; i < mesh->submesh_count; i++)
        if (!mesh->submeshes[i].has_uvs[role])
            return FAIL_NULL(error, ENOTSUP, "%s: the mesh has no UV set %u to place it by",
                             name_of_resource(map->name), map->uv_set);
    if (map->embedded)
        return map->embedded;
    return load_texture(dressing, name_of_resource(map->name), error);
}

static bool dress_mesh(Dressing *dressing, Mesh *mesh, Error *error)
{
    const SurfaceMap *maps = mesh->surface.maps;
    for (MapRole role = 0; role < MAP_COUNT; role++) {
        if (map_is_empty(&maps[role]))
            continue;
        mesh->texture = texture_of_map(dressing, mesh, role, error);
        if (mesh->texture) {
            mesh->worn = role;
            return true;
        }
        if (is_unreadable(error))
            return false;
        bool is_team_colour = role == MAP_BASE && !map_is_empty(&maps[MAP_DECAL]);
        bool is_damaged = error->code != ENOENT && error->code != ENOTSUP;
        if (!is_team_colour)
            log_once(is_damaged ? LOG_DAMAGE : LOG_WARNING, "%s is shown without a texture: %s",
                     dressing->file, error->text);
    }
    return true;
}

static void *build_textured(const void *context, Error *error)
{
    const ModelRequest *request = context;
    SCOPED RiftModel *bare = decoded_model(request->tree, request->name, error);
    if (!bare)
        return NULL;
    SCOPED RiftModel *model = model_copy(bare);
    SCOPED Map *held = map_new();
    Dressing dressing = {request->tree, request->name.file, model, held, 0};
    for (size_t i = 0; i < model->mesh_count; i++)
        if (!dress_mesh(&dressing, &model->meshes[i], error))
            return NULL;
    return hold(model);
}

RiftModel *textured_model(Tree *tree, ModelName name, Error *error)
{
    static const CacheType models = {.build = build_textured};
    uint64_t version;
    if (!textured_version(tree, name, &version, error))
        return NULL;
    return cache_obtain(tree->cache, &models, version, &(ModelRequest){tree, name}, error);
}
