"""Makes and reads Infinity Engine files for the tests. A frame is {(x, y) from the ground point: index}."""
import configparser
import itertools
import struct
import zlib

TYPES = {"BMP": 1, "PLT": 6, "BAM": 0x3E8, "IDS": 0x3F0, "PVRZ": 0x404, "INI": 0x802,
         "CRE": 0x3F1, "ITM": 0x3ED, "2DA": 0x3F4}
COLOURS = [(0, 255, 0), (0, 0, 0)] + [(n, n * 7 % 256, 255 - n) for n in range(2, 256)]
FILLER = {}


def make_bam(cycles, colours=COLOURS, compressed=False):
    """From lists of frames. Equal frames are stored once."""
    frames, lookup, table = {}, [], b""
    for cycle in cycles:
        table += struct.pack("<HH", len(cycle), len(lookup))
        lookup += [frames.setdefault(tuple(sorted(frame.items())), len(frames)) for frame in cycle]
    palette_at = 24 + 12 * len(frames) + len(table)
    records, data = b"", bytearray()
    for frame in map(dict, frames):
        xs, ys = (range(min(axis), max(axis) + 1) for axis in zip(*frame or [(0, 0)]))
        records += struct.pack("<HHhhI", len(xs), len(ys), -xs[0], -ys[0],
                               palette_at + 1024 + 2 * len(lookup) + len(data))
        for index, run in itertools.groupby(frame.get((x, y), 0) for y in ys for x in xs):
            whole, rest = divmod(length := len(list(run)), 256)
            data += bytes([index] * length if index else [0, 255] * whole + [0, rest - 1] * (rest > 0))
    header = struct.pack("<8sHBBIII", b"BAM V1  ", len(frames), len(cycles), 0, 24, palette_at, palette_at + 1024)
    palette = b"".join(bytes([b, g, r, 0]) for r, g, b in colours)
    plain = b"".join([header, records, table, palette, struct.pack(f"<{len(lookup)}H", *lookup), data])
    return b"BAMCV1  " + struct.pack("<I", len(plain)) + zlib.compress(plain) if compressed else plain


class Bam:
    """Whose transparent index is 0."""

    def __init__(self, data):
        self.data = data = zlib.decompress(data[12:]) if data.startswith(b"BAMC") else data
        self.count, cycle_count, _, self.table, palette, lookup = struct.unpack_from("<HBBIII", data, 8)
        self.colours = [tuple(data[at:at + 3][::-1]) for at in range(palette, palette + 1024, 4)]
        spans = (struct.unpack_from("<HH", data, self.table + 12 * self.count + 4 * n) for n in range(cycle_count))
        self.cycles = [[n for n in struct.unpack_from(f"<{length}H", data, lookup + 2 * first) if n < self.count]
                       if length else [] for length, first in spans]

    def frame(self, number):
        width, height, x, y, word = struct.unpack_from("<HHhhI", self.data, self.table + 12 * number)
        at, place, frame = word % 2 ** 31, 0, {}
        while place < width * height:
            if self.data[at]:
                frame[place % width - x, place // width - y] = self.data[at]
            elif word < 2 ** 31:
                at += 1
                place += self.data[at]
            at, place = at + 1, place + 1
        return frame

    def cycle(self, number):
        return [self.frame(n) for n in self.cycles[number]]


def drawing(cycle, step=0, x=1, mark=9):
    """A small lopsided frame that says where it belongs."""
    return {(x, -3): 2 + cycle, (x + 1, -3): 2 + step, (x, -2): mark, (x + 2, -1): 200}


def numbered_bam(count, x=1, mark=9, **options):
    return make_bam([[drawing(cycle, step, x, mark) for step in range(2)] for cycle in range(count)], **options)


def flipped(frame):
    return {(-1 - x, y): index for (x, y), index in frame.items()}


def make_plt(rows):
    """From rows of (shade, material), the top one first."""
    return (b"PLT V1  reserved" + struct.pack("<II", len(rows[0]), len(rows))
            + b"".join(bytes(pixel) for row in reversed(rows) for pixel in row))


def make_ini(section, **keys):
    return "".join([f"[{section}]\r\n", *(f"{key}={value}\r\n" for key, value in keys.items())]).encode()


def make_bif(contents, container="BIFF"):
    offsets = itertools.accumulate(map(len, contents), initial=20 + 16 * len(contents))
    table = [struct.pack("<IIII", n, at, len(data), 0) for n, (at, data) in enumerate(zip(offsets, contents))]
    plain = b"".join([b"BIFFV1  ", struct.pack("<III", len(contents), 0, 20), *table, *contents])

    def sized(piece):
        packed = zlib.compress(piece, 1)
        return struct.pack("<II", len(piece), len(packed)) + packed
    if container == "BIFC":
        blocks = (sized(plain[at:at + 8192]) for at in range(0, len(plain), 8192))
        return b"".join([b"BIFCV1.0", struct.pack("<I", len(plain)), *blocks])
    return b"BIF V1.0\6\0\0\0a.bif\0" + sized(plain) if container == "CBF" else plain


def plain_bif(stored):
    if stored.startswith(b"BIF V1.0"):
        start = 20 + struct.unpack_from("<I", stored, 8)[0]
        plain = zlib.decompress(stored[start:])
        assert struct.unpack_from("<II", stored, start - 8) == (len(plain), len(stored) - start)
        return plain
    plain, at = b"", 12
    while stored.startswith(b"BIFC") and at < len(stored):
        end = at + 8 + struct.unpack_from("<I", stored, at + 4)[0]
        plain, at = plain + zlib.decompress(stored[at + 8:end]), end
    return plain or stored


def bif_members(stored):
    plain = plain_bif(stored)
    count, _, table = struct.unpack_from("<III", plain, 8)
    spans = (struct.unpack_from("<II", plain, table + 16 * n + 4) for n in range(count))
    return [plain[at:at + size] for at, size in spans]


def make_key(archives):
    """From {path as the KEY has it: {name: content}}."""
    assert all(len(files) <= 2 ** 14 for files in archives.values())
    paths = [path.encode() + b"\0" for path in archives]
    starts = list(itertools.accumulate(map(len, paths), initial=24 + 12 * len(paths)))
    table = [struct.pack("<IIHH", 20 + sum(16 + len(data) for data in files.values()), start, len(path), 1)
             for files, start, path in zip(archives.values(), starts, paths)]
    records = [struct.pack("<8sHI", stem.encode("latin-1"), TYPES.get(extension, 4), archive << 20 | number)
               for archive, files in enumerate(archives.values())
               for number, (stem, extension) in enumerate(name.rsplit(".", 1) for name in files)]
    header = b"KEY V1  " + struct.pack("<IIII", len(paths), len(records), 24, starts[-1])
    return b"".join([header, *table, *paths, *records])


def key_names(key):
    """(name, archive number) of each resource. Kinds that creaturefs does not read end in .WAV."""
    extensions = {code: extension for extension, code in TYPES.items()}
    count, _, table = struct.unpack_from("<III", key, 12)
    for stem, code, locator in struct.iter_unpack("<8sHI", key[table:table + 14 * count]):
        if stem[0]:
            yield f"{stem.split(bytes(1))[0].decode('latin-1').upper()}.{extensions.get(code, 'WAV')}", locator >> 20


def write_files(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder


def write_game(folder, files, container="BIFF"):
    """A game with one archive, which is data/art.bif or data/art.cbf."""
    archive = "data/art.cbf" if container == "CBF" else "data/art.bif"
    return write_files(folder, {"chitin.key": make_key({"data\\art.bif": files}),
                                archive: make_bif(list(files.values()), container)})


def read_ini(path):
    """The keys of its only section."""
    parser = configparser.ConfigParser(interpolation=None)
    parser.read_string(path.read_text())
    section, = parser.sections()
    return dict(parser[section])


def source_of(folder):
    """(files, cycle, mirrored) of a folder of frames."""
    keys = read_ini(folder / "sequence.ini")
    return keys["file"].replace(".BAM", ""), int(keys["cycle"]), keys["mirrored"] == "1"


def folders(folder):
    return sorted(path.name for path in folder.iterdir() if path.is_dir() and not path.name.startswith("_"))
