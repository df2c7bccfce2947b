#include "render.h"

#include "posture.h"
#include "raster.h"
#include "tint.h"

#define TALL 128.0F   /* pixels, for a model as it is stored */
#define WIDEST 256.0F /* from the ground point, for one that is long and low */
#define REACH 1024    /* what strays further than this from the ground point is cut off */
#define ELEVATION ((float)M_PI / 6)
#define MOST_WORK 100000000 /* frames times elements */
#define WORK_OF_NODE 50

const char *const side_names[SIDE_COUNT] = {"s", "sw", "w", "nw", "n", "ne", "e", "se"};

struct Rendering {
    const Rig *rig;
    UpAxis up;
    const Palette *palette; /* NULL for true colour */
    Matrix cameras[SIDE_COUNT];
    Frame *frames[SIDE_COUNT];
    size_t frame_count;
};

typedef struct {
    const Rendering *rendering;
    size_t side;
} RenderedSide;

typedef struct {
    Vector least, most;
} Bounds;

/* The end of a loop is its start again. Any other clip has a frame for where it comes to rest. */
static size_t count_frames(const Rig *rig)
{
    float steps = rig_seconds(rig) * FRAMES_PER_SECOND;
    if (rig->clip && rig->clip->cycle == CYCLE_LOOP)
        return (size_t)fmaxf(1, roundf(steps - 0.01F));
    return (size_t)ceilf(steps - 0.01F) + 1;
}

static float seconds_of(const Rendering *rendering, size_t frame)
{
    const Clip *clip = rendering->rig->clip;
    /* A loop is stretched over its whole frames, or it would limp where it starts again. */
    if (clip && clip->cycle == CYCLE_LOOP)
        return clip_seconds(clip) * (float)frame / (float)rendering->frame_count;
    return (float)frame / FRAMES_PER_SECOND;
}

bool render_check(const Rig *rig, Error *error)
{
    const RiftModel *model = rig->model;
    uint64_t work = model->element_count + (uint64_t)WORK_OF_NODE * model->node_count;
    return work * count_frames(rig) <= MOST_WORK ||
           FAIL(error, EFBIG, "%g seconds of so large a model are too much to draw",
                rig_seconds(rig));
}

/* The front of a model is +z, as in glTF. */
static void aim_cameras(Rendering *rendering, float scale)
{
    float level = scale * cosf(ELEVATION), steep = scale * sinf(ELEVATION);
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        float turn = 2 * (float)M_PI * (float)side / SIDE_COUNT, c = cosf(turn), s = sinf(turn);
        rendering->cameras[side] = (Matrix){{{scale * c, 0, -scale * s, 0},
                                             {steep * s, -level, steep * c, 0},
                                             {level * s, steep, level * c, 0}}};
    }
}

static void clear_bounds(Bounds bounds[SIDE_COUNT])
{
    for (size_t side = 0; side < SIDE_COUNT; side++)
        bounds[side] = (Bounds){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}

static void widen_bounds(const Rendering *rendering, Posture *posture, const Mesh *mesh,
                         Bounds bounds[SIDE_COUNT])
{
    posture_select(posture, mesh);
    for (size_t i = 0; i < mesh->submesh_count; i++) {
        const Submesh *submesh = &mesh->submeshes[i];
        for (size_t j = 0; j < submesh->vertex_count; j++) {
            Vector position = posture_position(posture, &submesh->vertices[j]);
            for (size_t side = 0; side < SIDE_COUNT; side++) {
                Vector seen = matrix_turn(&rendering->cameras[side], position);
                bounds[side].least = vector_least(bounds[side].least, seen);
                bounds[side].most = vector_most(bounds[side].most, seen);
            }
        }
    }
}

/* Each choice takes in the one before. */
typedef enum { MESHES_SKINNED, MESHES_OWN, MESHES_ALL } MeshChoice;

/* The bounds of the model as it is stored, from the first choice of meshes that has any. */
static void measure_stored(const Rendering *rendering, MeshChoice choice, Bounds bounds[SIDE_COUNT])
{
    const RiftModel *model = rendering->rig->model;
    SCOPED Rig *stored = rig_new(model, NULL);
    SCOPED Posture *posture = posture_new(stored, rendering->up, 0);
    clear_bounds(bounds);
    for (; choice <= MESHES_ALL && bounds[0].least.y > bounds[0].most.y; choice++) {
        for (size_t i = 0; i < model->mesh_count; i++) {
            Mesh bare = model->meshes[i];
            bare.replaced = false;
            bool is_own = !bare.grafted && rig_shows(stored, &bare, 0);
            if (choice == MESHES_ALL || (is_own && (choice == MESHES_OWN || bare.bone_count)))
                widen_bounds(rendering, posture, &model->meshes[i], bounds);
        }
    }
}

/* It depends on neither the clip nor the parts, so a creature has one size in all its pictures.
 * Its height is that of its skinned body, without the rigid things that it carries. */
static float find_scale(Rendering *rendering)
{
    Bounds body[SIDE_COUNT], whole[SIDE_COUNT];
    aim_cameras(rendering, 1);
    measure_stored(rendering, MESHES_SKINNED, body);
    measure_stored(rendering, MESHES_OWN, whole);
    float height = 0, reach = 0;
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        Vector least = whole[side].least, most = whole[side].most;
        height += (body[side].most.y - body[side].least.y) / SIDE_COUNT;
        reach = fmaxf(reach, fmaxf(most.x, fmaxf(most.y, -least.y)));
    }
    float scale = fminf(TALL / height, WIDEST / reach);
    return scale > 0 && is_usable(scale) ? scale : 1;
}

static void measure_frame(Rendering *rendering, size_t frame)
{
    const RiftModel *model = rendering->rig->model;
    float seconds = seconds_of(rendering, frame);
    SCOPED Posture *posture = posture_new(rendering->rig, rendering->up, seconds);
    Bounds bounds[SIDE_COUNT];
    clear_bounds(bounds);
    for (size_t i = 0; i < model->mesh_count; i++)
        if (rig_shows(rendering->rig, &model->meshes[i], seconds))
            widen_bounds(rendering, posture, &model->meshes[i], bounds);
    const Rect limit = {-REACH, -REACH, 2 * REACH, 2 * REACH};
    for (size_t side = 0; side < SIDE_COUNT; side++)
        rendering->frames[side][frame] =
            (Frame){raster_box(bounds[side].least, bounds[side].most, limit),
                    .palette = rendering->palette};
}

Rendering *rendering_new(const Rig *rig, UpAxis up, Error *error)
{
    if (!render_check(rig, error))
        return NULL;
    Rendering *rendering = NEW(Rendering);
    rendering->rig = object_adopt(rendering, hold(rig));
    rendering->up = up;
    if (is_only_tinted(rig->model))
        rendering->palette = object_adopt(rendering, tint_palette());
    rendering->frame_count = count_frames(rig);
    aim_cameras(rendering, find_scale(rendering));
    for (size_t side = 0; side < SIDE_COUNT; side++)
        rendering->frames[side] = object_alloc(rendering, rendering->frame_count, sizeof(Frame));
    for (size_t frame = 0; frame < rendering->frame_count; frame++)
        measure_frame(rendering, frame);
    return rendering;
}

static void shade_flat(RasterVertex corners[3])
{
    Vector normal = vector_cross(vector_add(corners[1].position, corners[0].position, -1),
                                 vector_add(corners[2].position, corners[0].position, -1));
    corners[0].normal = corners[1].normal = corners[2].normal = normal;
}

/* One mesh in one frame. */
typedef struct {
    Raster *raster;
    const Matrix *camera;
    const Posture *posture;
    Paint paint;
    MapRole map;
    float scrolled[2];
} MeshDrawing;

static bool draw_faces(const MeshDrawing *drawing, const Submesh *submesh, const RasterVertex *seen,
                       bool front, Error *error)
{
    for (const uint32_t *at = submesh->corners; at < submesh->corners + submesh->corner_count;
         at += 3) {
        if (raster_faces_viewer(seen[at[0]].position, seen[at[1]].position, seen[at[2]].position) !=
            front)
            continue;
        RasterVertex corners[3] = {seen[at[0]], seen[at[1]], seen[at[2]]};
        if (!submesh->has_normals)
            shade_flat(corners);
        if (!raster_draw(drawing->raster, corners, &drawing->paint, error))
            return false;
    }
    return true;
}

static bool draw_submesh(const MeshDrawing *drawing, const Submesh *submesh, Error *error)
{
    SCOPED RasterVertex *seen = object_new(submesh->vertex_count * sizeof *seen);
    for (size_t i = 0; i < submesh->vertex_count; i++) {
        const Vertex *vertex = &submesh->vertices[i];
        const float *uv = vertex->uvs[drawing->map];
        seen[i] =
            (RasterVertex){matrix_turn(drawing->camera, posture_position(drawing->posture, vertex)),
                           matrix_turn(drawing->camera, posture_normal(drawing->posture, vertex)),
                           uv[0] + drawing->scrolled[0], uv[1] + drawing->scrolled[1]};
    }
    /* Back faces come last, when most of them are hidden and need no colour. */
    return draw_faces(drawing, submesh, seen, true, error) &&
           draw_faces(drawing, submesh, seen, false, error);
}

static bool draw_frame(const Sprite *sprite, size_t frame, Bitmap *bitmap, Error *error)
{
    const RenderedSide *view = sprite->detail;
    const Rendering *rendering = view->rendering;
    float seconds = seconds_of(rendering, frame);
    SCOPED Posture *posture = posture_new(rendering->rig, rendering->up, seconds);
    SCOPED Raster *raster = raster_new(bitmap);
    for (size_t i = 0; i < rendering->rig->model->mesh_count; i++) {
        const Mesh *mesh = &rendering->rig->model->meshes[i];
        if (!rig_shows(rendering->rig, mesh, seconds))
            continue;
        posture_select(posture, mesh);
        MeshDrawing drawing = {raster, &rendering->cameras[view->side], posture,
                               paint_of(rendering->rig->model, i), .map = mesh->worn};
        for (size_t axis = 0; mesh->surface.scrolls && axis < 2; axis++)
            drawing.scrolled[axis] = fmodf(mesh->surface.scroll_rate[axis] * seconds, 1);
        for (size_t j = 0; j < mesh->submesh_count; j++)
            if (!draw_submesh(&drawing, &mesh->submeshes[j], error))
                return false;
    }
    return true;
}

static const SpriteKind rendered = {
    .decode = draw_frame,
    .is_slow = true,
    .why_read_only = "these frames are rendered from the model; save sequence.glb to change them",
};

Sprite *rendering_sprite(const Rendering *rendering, size_t side)
{
    Sprite *sprite = NEW(Sprite);
    RenderedSide *view = object_alloc(sprite, 1, sizeof *view);
    *view = (RenderedSide){object_adopt(sprite, hold(rendering)), side};
    *sprite = (Sprite){.kind = &rendered,
                       .frames = rendering->frames[side],
                       .frame_count = rendering->frame_count,
                       .palette = rendering->palette,
                       .detail = view};
    return sprite;
}
