"""Small models and clips for the tests, and a reader that poses a .glb as a viewer would."""
import io
import json
import struct

import numpy as np
from PIL import Image

from rift_files import Nif, listed

NOT_SET = -3.4028234663852886e38
UNTURNED = (1, 0, 0, 0, 1, 0, 0, 0, 1)
FORMATS = {"H": 0x10215, "3f": 0x30437, "2f": 0x20436, "4B": 0x40108, "4e": 0x40234}
SQUARE = [(-1, 0, 0), (1, 0, 0), (1, 2, 0), (-1, 2, 0)]


def floats(*values):
    return listed("f", values)[4:]


class Model(Nif):
    def start(self, name, place=(0, 0, 0), hidden=False, extras=(), properties=(), matrix=UNTURNED):
        return (self.string(name) + listed("i", extras) + struct.pack("<iH", -1, hidden) + floats(*place, *matrix, 1)
                + listed("i", properties) + struct.pack("<i", -1))

    def node(self, name, *children, kind="NiNode", rest=b"", **options):
        return self.add(kind, self.start(name, **options) + listed("i", children) + listed("i", []) + rest)

    def unnamed(self, kind, body):
        """A property or a texture."""
        return self.add(kind, self.string(None) + struct.pack("<Ii", 0, -1) + body)

    def map(self, source, uv_set=0, repeat=3):
        """`source` is a file's name or a block of pixels."""
        is_file, old = isinstance(source, str), self.version < (20, 1)
        block = self.unnamed("NiSourceTexture", bytes([is_file]) + self.string(source if is_file else "label")
                             + struct.pack("<i", -1 if is_file else source) + bytes(14 if old else 15))
        return b"\1" + (struct.pack("<i3IB", block, repeat, 2, uv_set, 0) if old
                        else struct.pack("<iBBHB", block, uv_set, repeat << 4, 1, 0))

    def texturing(self, base=b"\0", decal=b"\0", shaders=()):
        old = self.version < (20, 1)
        slots = [base, *[b"\0"] * (5 if old else 7), decal]
        return self.unnamed("NiTexturingProperty", bytes(4 if old else 2) + struct.pack("<I", len(slots))
                            + b"".join(slots)
                            + struct.pack("<I", len(shaders))
                            + b"".join(each + bytes(4) if each else b"\0" for each in shaders))

    def stream(self, components, *regions):
        """`components` is {semantic: struct code}; a region is a list of tuples of all their numbers."""
        data = b"".join(struct.pack("<" + "".join(components.values()), *row) for region in regions for row in region)
        starts = np.cumsum([0] + [len(region) for region in regions])
        body = struct.pack("<III", len(data), 0, len(regions))
        body += b"".join(struct.pack("<II", start, len(region)) for start, region in zip(starts, regions))
        block = self.add("NiDataStream\x011\x0118", body + listed("I", [FORMATS[code] for code in components.values()])
                         + data + b"\1")
        return (struct.pack(f"<iBH{len(regions)}HI", block, 0, len(regions), *range(len(regions)), len(components))
                + b"".join(self.string(semantic) + bytes(4) for semantic in components))

    def skin(self, *bones):
        """Each bone is its block and its place when the mesh was bound."""
        return self.add("NiSkinningMeshModifier", bytes(10) + struct.pack("<i", 0) + floats(*UNTURNED, 0, 0, 0, 1)
                        + listed("i", [block for block, _ in bones])
                        + b"".join(floats(*UNTURNED, *np.negative(place), 1) for _, place in bones))

    def mesh(self, name, streams, submeshes=1, primitive=0, skin=None, material="cloth", **options):
        return self.add("NiMesh", self.start(name, **options) + struct.pack("<I", 1) + self.string(material)
                        + struct.pack("<iiBIHB16xI", 0, 0, 0, primitive, submeshes, 0, len(streams))
                        + b"".join(streams) + listed("i", [] if skin is None else [skin]))

    def square(self, name, **options):
        return self.mesh(name, [self.stream({"POSITION": "3f"}, SQUARE)], primitive=4, **options)


def banner():
    """Two squares in one skinned mesh, with interleaved streams. Their palettes differ, and only the second follows
    `arm`, with a quarter of its weight, which is the one that is not stored."""
    model = Model()
    arm = model.node("arm", model.node("AP_r_hand", place=(3, 0, 0)), place=(0, 2, 0))
    leg = model.node("leg")
    vertices = model.stream({"POSITION_BP": "3f", "TEXCOORD": "2f", "BLENDINDICES": "4B", "BLENDWEIGHT": "3f"},
                            [(*corner, 0, 0, 0, 0, 0, 0, 1, 0, 0) for corner in SQUARE],
                            [(x, y + 2, z, 0, 0, 1, 1, 0, 0, 0.5, 0.25, 0) for x, y, z in SQUARE])
    indices = model.stream({"INDEX": "H"}, *[[(0,), (1,), (3,), (2,)]] * 2)
    palettes = model.stream({"BONE_PALETTE": "H"}, [(0,)], [(1,), (0,)])
    scroll = model.add("NiFloatsExtraData", model.string("tex0ScrollRate") + listed("f", [0.5, -2]))
    body = model.mesh("imp_chest_000_GEO", [indices, vertices, palettes], submeshes=2, primitive=1, extras=[scroll],
                      skin=model.skin((leg, (0, 0, 0)), (arm, (0, 2, 0))))
    return model.finish(model.node("root", body, -1, arm, leg, model.node("holder", model.square("spare"))))


class Clip(Nif):
    def __init__(self):
        super().__init__()
        self.evaluators = []

    def evaluator(self, kind, node, body, controller="NiTransformController"):
        names = b"".join(map(self.string, (node, None, controller, None, None)))
        self.evaluators.append(self.add(kind, names + bytes(4) + body))
        return self

    @staticmethod
    def pose(place=(NOT_SET,) * 3, turn=(NOT_SET,) * 4, scale=NOT_SET):
        return floats(*place, *turn, scale)

    def hold(self, node, **pose):
        return self.evaluator("NiConstTransformEvaluator", node, self.pose(**pose))

    def move(self, node, keys, **pose):
        """`keys` is {time: place}."""
        data = self.add("NiTransformData", bytes(4) + (struct.pack("<II", len(keys), 1) if keys else bytes(4))
                        + b"".join(floats(time, *place) for time, place in keys.items()) + bytes(4))
        return self.evaluator("NiTransformEvaluator", node, self.pose(**pose) + struct.pack("<i", data))

    def grow(self, node, points):
        """A plain spline of its scale, over one second."""
        data = self.add("NiBSplineData", listed("f", [9, *points]) + listed("h", []))
        basis = self.add("NiBSplineBasisData", struct.pack("<I", len(points)))
        return self.evaluator("NiBSplineTransformEvaluator", node, struct.pack("<ffii", 0, 1, data, basis)
                              + self.pose() + struct.pack("<3I", 0xFFFF, 0xFFFFFFFF, 1))

    def show(self, node, keys):
        data = self.add("NiBoolData", struct.pack("<II", len(keys), 5)
                        + b"".join(struct.pack("<fB", *key) for key in keys.items()))
        return self.evaluator("NiBoolEvaluator", node, struct.pack("<i", data), "NiVisController")

    def done(self, seconds=1, cycle=2, frequency=1, text="start", traveller=None):
        keys = self.add("NiTextKeyExtraData", self.string(None) + struct.pack("<If", 1, 0.25) + self.string(text))
        return self.finish(self.add("NiSequenceData", self.string("Clip") + listed("i", self.evaluators)
                                    + struct.pack("<ifIf", keys, seconds, cycle, frequency) + self.string(traveller)
                                    + struct.pack("<I", 7)))


def clip(distance=1):
    return Clip().move("arm", {0: (0, 2, 0), 1: (distance, 2, 0)}).done()


class Glb:
    def __init__(self, data):
        magic, version, size, text_size = struct.unpack_from("<4sIII", data)
        assert (magic, version, size) == (b"glTF", 2, len(data))
        self.json, self.buffer = json.loads(data[20:20 + text_size]), data[28 + text_size:]
        self.nodes = self.json["nodes"]
        self.parents = {child: index for index, node in enumerate(self.nodes) for child in node.get("children", [])}

    def __bytes__(self):
        self.json["buffers"] = [{**self.json["buffers"][0], "byteLength": len(self.buffer)}]
        text = json.dumps(self.json).encode()
        text += b" " * (-len(text) % 4)
        return (struct.pack("<4s3I4s", b"glTF", 2, 28 + len(text) + len(self.buffer), len(text), b"JSON") + text
                + struct.pack("<I4s", len(self.buffer), b"BIN") + self.buffer)

    def index(self, name):
        return [node["name"] for node in self.nodes].index(name)

    def add_array(self, rows):
        rows = np.array(rows, "<f4").reshape(len(rows), -1)
        self.json["bufferViews"].append({"buffer": 0, "byteOffset": len(self.buffer), "byteLength": rows.nbytes})
        self.json["accessors"].append({"bufferView": len(self.json["bufferViews"]) - 1, "componentType": 5126,
                                       "count": len(rows), "type": {1: "SCALAR", 3: "VEC3", 4: "VEC4"}[rows.shape[1]]})
        self.buffer += rows.tobytes()
        return len(self.json["accessors"]) - 1

    def animate(self, name, path, times, values, interpolation="LINEAR"):
        """Replaces or adds a channel."""
        animation, target = self.json["animations"][0], {"node": self.index(name), "path": path}
        animation["samplers"].append({"input": self.add_array(times), "output": self.add_array(values),
                                      "interpolation": interpolation})
        animation["channels"] = [channel for channel in animation["channels"] if channel["target"] != target]
        animation["channels"].append({"target": target, "sampler": len(animation["samplers"]) - 1})
        return self

    def place(self, name, time):
        return self.world(self.index(name), time)[:3, 3]

    def material(self, name):
        mesh = self.json["meshes"][self.nodes[self.index(name)]["mesh"]]
        return self.json["materials"][mesh["primitives"][0]["material"]]

    def texture(self, name):
        """What a mesh wears, as rows of RGBA, or None."""
        use = self.material(name)["pbrMetallicRoughness"].get("baseColorTexture")
        if use is None:
            return None
        image = self.json["images"][self.json["textures"][use["index"]]["source"]]
        view = self.json["bufferViews"][image["bufferView"]]
        return np.asarray(Image.open(io.BytesIO(self.buffer[view["byteOffset"]:][:view["byteLength"]])))

    def array(self, index):
        accessor = self.json["accessors"][index]
        view = self.json["bufferViews"][accessor["bufferView"]]
        kind = {5123: "<u2", 5125: "<u4", 5126: "<f4"}[accessor["componentType"]]
        return np.frombuffer(self.buffer[view["byteOffset"]:][:view["byteLength"]], kind).reshape(accessor["count"], -1)

    def channels(self):
        """{(node's name, path): (times, values)}"""
        return {(self.nodes[channel["target"]["node"]]["name"], channel["target"]["path"]):
                (self.array(sampler["input"])[:, 0], self.array(sampler["output"]))
                for animation in self.json.get("animations", []) for channel in animation["channels"]
                for sampler in [animation["samplers"][channel["sampler"]]]}

    def world(self, index, time):
        node = {"translation": (0, 0, 0), "rotation": (0, 0, 0, 1), "scale": (1, 1, 1), **self.nodes[index]}
        for (name, path), (times, values) in self.channels().items():
            if name == node["name"]:
                node[path] = [np.interp(time, times, column) for column in values.T]
        *axis, w = node["rotation"]
        across = np.cross(np.eye(3), axis)
        matrix = np.eye(4)
        matrix[:3, :3] = (np.eye(3) + 2 * w * across + 2 * across @ across) * node["scale"]
        matrix[:3, 3] = node["translation"]
        return self.world(self.parents[index], time) @ matrix if index in self.parents else matrix

    def meshes(self):
        return [node["name"] for node in self.nodes if "mesh" in node]

    def vertices(self, name, time=0):
        """A mesh's vertices in the world."""
        index, = (index for index, node in enumerate(self.nodes) if node["name"] == name and "mesh" in node)
        node, placed = self.nodes[index], []
        for primitive in self.json["meshes"][node["mesh"]]["primitives"]:
            arrays = {key: self.array(value) for key, value in primitive["attributes"].items()}
            points = np.pad(arrays["POSITION"], ((0, 0), (0, 1)), constant_values=1)
            if "skin" not in node:
                placed.append(points @ self.world(index, time).T)
                continue
            skin = self.json["skins"][node["skin"]]
            binds = self.array(skin["inverseBindMatrices"]).reshape(-1, 4, 4).transpose(0, 2, 1)
            bones = np.array([self.world(joint, time) for joint in skin["joints"]]) @ binds
            placed.append(np.einsum("vk,vkij,vj->vi", arrays["WEIGHTS_0"], bones[arrays["JOINTS_0"]], points))
        return np.concatenate(placed)[:, :3]
