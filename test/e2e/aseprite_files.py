"""A second reader and writer of Aseprite's files. A cel is {(x, y) from the ground point: index or RGBA}."""
import struct
import zlib
from dataclasses import dataclass, field

LAYER, CEL, TAGS, PALETTE = 0x2004, 0x2005, 0x2018, 0x2019


@dataclass
class Layer:
    name: str = "layer"
    flags: int = 3
    kind: int = 0
    level: int = 0
    blend: int = 0
    opacity: int = 255


@dataclass
class Drawing:
    """`tags` has the frames of each name, or of None for those in no tag. A frame is a cel, or one a layer."""
    size: tuple
    palette: list
    tags: dict
    depth: int = 8
    milliseconds: dict = field(default_factory=dict)
    layers: list = field(default_factory=lambda: [Layer()])

    def as_rgba(self):
        def convert(cel):
            return {place: self.palette[index] for place, index in cel.items()}
        self.tags = {name: [convert(cel) for cel in frames] for name, frames in self.tags.items()}
        self.depth = 32
        return self


def sized_pieces(data, at, count):
    for _ in range(count):
        end = at + int.from_bytes(data[at:at + 4], "little")
        yield data[at:end]
        at = end


def read_cel(body, earlier, size, depth):
    x, y, kind = struct.unpack_from("<2xhhxH", body)
    if kind == 1:
        return earlier[int.from_bytes(body[16:18], "little")]
    width = int.from_bytes(body[16:18], "little")
    values = body[20:] if depth == 8 else struct.iter_unpack("4B", body[20:])
    return {(x - size[0] // 2 + at % width, y - size[1] // 2 + at // width): value
            for at, value in enumerate(values) if (value if depth == 8 else value[3])}


def read_tags(body):
    at = 10
    while at < len(body):
        first, last, length = struct.unpack_from("<HH13xH", body, at)
        yield body[at + 19:at + 19 + length].decode(), first, last
        at += 19 + length


def unpack(data):
    """Reads a file as it is served: one layer of raw cels, whose transparent index is 0. Links give one object."""
    length, magic, count, *size, depth = struct.unpack_from("<I5H", data)
    assert (length, magic) == (len(data), 0xA5E0)
    cels, durations, tags, palette = [], [], [], []
    for frame in sized_pieces(data, 128, count):
        chunks, milliseconds = struct.unpack_from("<HH", frame, 6)
        bodies = {int.from_bytes(chunk[4:6], "little"): chunk[6:] for chunk in sized_pieces(frame, 16, chunks)}
        cels.append(read_cel(bodies[CEL], cels, size, depth) if CEL in bodies else {})
        durations.append(milliseconds)
        tags += read_tags(bodies.get(TAGS, b""))
        palette += struct.iter_unpack("2x4B", bodies.get(PALETTE, b"")[20:])
    return Drawing(tuple(size), palette, {name: cels[first:last + 1] for name, first, last in tags}, depth,
                   {name: durations[first] for name, first, _ in tags})


def text(name):
    return struct.pack("<H", len(name.encode())) + name.encode()


def cel_body(drawing, layer, cel):
    xs, ys = (range(min(axis), max(axis) + 1) for axis in zip(*cel))
    if drawing.depth == 8:
        pixels = bytes(cel.get((x, y), 0) for y in ys for x in xs)
    else:
        pixels = b"".join(bytes(cel.get((x, y), 4)) for y in ys for x in xs)
    return struct.pack("<HhhBH7xHH", layer, xs[0] + drawing.size[0] // 2, ys[0] + drawing.size[1] // 2, 255, 2,
                       len(xs), len(ys)) + zlib.compress(pixels)


def pack(drawing):
    frames, tags = [], []
    for name, run in drawing.tags.items():
        if name is not None:
            tags.append(struct.pack("<HH13x", len(frames), len(frames) + len(run) - 1) + text(name.rstrip()))
        milliseconds = drawing.milliseconds.get(name, 100)
        frames += [(frame if isinstance(frame, list) else [frame], milliseconds) for frame in run]
    colours = b"".join(struct.pack("2x4B", *colour) for colour in drawing.palette)
    chunks = [(PALETTE, struct.pack("<III8x", len(drawing.palette), 0, len(drawing.palette) - 1) + colours),
              (TAGS, struct.pack("<H8x", len(tags)) + b"".join(tags))]
    chunks += [(LAYER, struct.pack("<3H4xHB3x", each.flags, each.kind, each.level, each.blend, each.opacity)
                + text(each.name)) for each in drawing.layers]
    packed = []
    for cels, milliseconds in frames:
        chunks += [(CEL, cel_body(drawing, layer, cel)) for layer, cel in enumerate(cels) if cel]
        body = b"".join(struct.pack("<IH", 6 + len(data), kind) + data for kind, data in chunks)
        packed.append(struct.pack("<IHHH6x", 16 + len(body), 0xF1FA, len(chunks), milliseconds) + body)
        chunks = []
    header = struct.pack("<I5HI", 128 + sum(map(len, packed)), 0xA5E0, len(frames), *drawing.size, drawing.depth, 1)
    return b"".join([header.ljust(128, b"\0"), *packed])


def write_as_aseprite_does(path, data):
    """In place, with the size last."""
    with open(path, "wb", buffering=0) as file:
        file.write(bytes(4) + data[4:44])
        file.seek(128)
        file.write(data[128:])
        file.seek(0)
        file.write(data[:4])
