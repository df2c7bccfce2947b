"""Writes and reads RIFT's containers for the tests, sharing no code with the product."""
import hashlib
import sqlite3
import struct
import zlib
from collections import namedtuple

SLOTS = 1489
Group = namedtuple("Group", "id clip triggers stored")


def sized(data):
    data = data.encode("latin-1") if isinstance(data, str) else data
    return struct.pack("<I", len(data)) + data


def listed(code, values):
    return struct.pack(f"<I{len(values)}{code}", len(values), *values)


class Nif:
    """Blocks are added with their bodies; `string` gives the bytes that name a string in one."""

    def __init__(self, version=(20, 6, 0, 0)):
        self.version, self.blocks, self.strings = version, [], []

    def string(self, text):
        if self.version < (20, 1, 0, 1):
            return sized(text or "")
        if text is not None and text not in self.strings:
            self.strings.append(text)
        return struct.pack("<i", -1 if text is None else self.strings.index(text))

    def add(self, kind, body):
        self.blocks.append((kind, body))
        return len(self.blocks) - 1

    def finish(self, *roots):
        kinds = sorted({kind for kind, _ in self.blocks})
        out = b"Gamebryo File Format, Version %d.%d.%d.%d\n" % self.version + bytes(self.version[::-1])
        out += struct.pack("<BII", 1, 0, len(self.blocks)) + (sized(b"thumbnail") if self.version >= (30,) else b"")
        out += struct.pack("<H", len(kinds)) + b"".join(map(sized, kinds))
        out += listed("H", [kinds.index(kind) for kind, _ in self.blocks])[4:]
        if self.version >= (20, 2, 0, 5):
            out += listed("I", [len(body) for _, body in self.blocks])[4:]
        if self.version >= (20, 1, 0, 1):
            out += struct.pack("<II", len(self.strings), max(map(len, self.strings), default=0))
            out += b"".join(map(sized, self.strings))
        return out + listed("I", []) + b"".join(body for _, body in self.blocks) + listed("i", roots)


def kfb(clips, level=6, version=(20, 6, 0, 0), pack=zlib.compress):
    """From (id, clip) pairs. Each has its id as its triggers."""
    nif = Nif(version)
    for key, clip in clips:
        nif.add("NiIntegerExtraData", nif.string("id") + struct.pack("<i", key))
        nif.add("NiIntegerExtraData", nif.string(None) + struct.pack("<I", len(clip)))
        nif.add("NiBinaryExtraData", nif.string("clip") + sized(pack(clip, level)))
        nif.add("NiBinaryExtraData", nif.string(None) + sized(str(key)))
    return nif.finish(0)


def read_kfb(data):
    at = data.index(b"\n") + 10

    def take(code):
        nonlocal at
        values = struct.unpack_from("<" + code, data, at)
        at += struct.calcsize("<" + code)
        return values

    count, kinds = take("IH")
    for _ in range(kinds):
        take("%ds" % take("I"))
    sizes = take(f"{count}H{count}I")[count:]
    for _ in range(take("II")[0]):
        take("%ds" % take("I"))
    take("%dI" % take("I"))
    values = [take(f"{size}s")[0][4:] for size in sizes]
    take("%di" % take("I"))
    assert at == len(data)
    groups = []
    for key, length, payload, triggers in (values[i:i + 4] for i in range(0, count, 4)):
        clip = zlib.decompress(payload[4:])
        assert (length, payload, triggers) == (sized(clip)[:4], sized(payload[4:]), sized(triggers[4:]))
        groups.append(Group(struct.unpack("<i", key)[0], clip, triggers[4:], payload[4:]))
    return groups


BLEND = struct.pack("<iIfI", 1, 0, 0.25, 1) + sized("end") + sized("start") + struct.pack("<Iif", 1, 2, 0.5)
TRANSITIONS = struct.pack("<IiI", 2, 1, 5) + BLEND
KFM_RECORDS = {
    "rift": lambda path, name: sized(path) + sized(name) + struct.pack("<ff", 1, 0.5) + TRANSITIONS,
    "rift-fixed": lambda path, name: sized(path) + sized(name) + struct.pack("<ffIiifii", 0, 0, 1, 1, 5, 1, 7, 7),
    "1.2.4b": lambda path, name: sized(name) + sized(path) + struct.pack("<i", 0) + TRANSITIONS,
    "2.2.0.0b": lambda path, name: sized(path) + struct.pack("<i", 1) + TRANSITIONS,
    "30.2.0.3b": lambda path, name: sized(path) + sized(name) + TRANSITIONS,
}
ONE_KFM_GROUP = struct.pack("<II", 1, 9) + sized("group") + struct.pack("<IIifffI", 1, 1, 0, 1, 0, 0, 0)


def kfm(model, names, variant="rift", ending=bytes(4)):
    """`names` is {id: name}."""
    out = b";Gamebryo KFM File Version 2.2.0.0b\n" + (b"" if variant == "1.2.4b" else b"\1")
    out += sized(model) + sized("Scene Root") + struct.pack("<IIffI", 1, 0, 0.1, 0.1, len(names))
    for key, name in names.items():
        out += struct.pack("<i", key) + KFM_RECORDS[variant](f".\\clips\\{name}.kf", name)
    return out + ending


def name_hash(name):
    value = 0x811C9DC5
    for byte in name.lower().encode():
        value = (value * 0x01000193 % 2 ** 32) ^ byte
    return value


Entry = namedtuple("Entry", "name id size stored packed language")


def entry(name, content, packed=True, language=0):
    return Entry(name, hashlib.sha1(content).digest()[:8], len(content),
                 zlib.compress(content, 1) if packed else content, packed, language)


def archive(entries, slots=SLOTS):
    offset, table = 20 + 44 * slots, []
    entries = list({each.id: each for each in entries}.values())
    for number, each in enumerate(entries):
        table.append(struct.pack("<8sIIIHH20s", each.id, offset, len(each.stored), len(each.stored), number,
                                 each.packed, hashlib.sha1(each.stored).digest()))
        offset += len(each.stored)
    return (struct.pack("<4s4I", b"TWAD", 1, 20, slots, len(table)) + b"".join(table).ljust(44 * slots, b"\0")
            + b"".join(each.stored for each in entries))


def manifest(entries, version=3):
    """Its rows are wider than their fields, and their package sizes are not those of the slots."""
    stride, package = 64 if version == 3 else 56, struct.pack("<I49x", 133) + b"assets/character.pak\0"
    rows = b"".join(struct.pack("<8s4IH5sB20sIH6x", each.id, name_hash(each.name), 77, len(each.stored) + 3, each.size,
                                0, b"extra", each.language, hashlib.sha1(each.stored).digest(), 5,
                                len(each.name))[:stride] for each in entries)
    header = struct.pack("<4sHH10I32x", b"TWAM", version, 3 - version, 80, 0, 80, len(package), 1, 53,
                         80 + len(package), len(rows), len(entries), stride)
    return header + package + rows


def write_install(folder, archives, version=3, manifest_name="assets64.manifest", assets="assets"):
    """`archives` holds a list of entries for each."""
    (folder / assets).mkdir(parents=True)
    everything = []
    for number, entries in enumerate(archives, 1):
        (folder / assets / f"assets.{number:03}").write_bytes(archive(entries))
        everything += entries
    (folder / manifest_name).write_bytes(manifest(everything, version))
    return folder


def read_asset(folder, name):
    """As the game would, by the chains. Checks the id, the sizes and the digests."""
    data = next(folder.glob("*.manifest")).read_bytes()
    start, _, count, stride = struct.unpack_from("<4I", data, 32)
    rows = {struct.unpack_from("<8sI8xI8x20s", data, start + stride * i) for i in range(count)}
    (wanted, _, size, row_digest), = (row for row in rows if row[1] == name_hash(name))
    found = []
    for data in (path.read_bytes() for path in folder.glob("[Aa]ssets/assets.*")):
        number, = struct.unpack_from("<I", data, 16)
        while number:
            slot = struct.unpack_from("<8s3I2H20s", data, 20 + 44 * (number - 1))
            key, offset, length, again, number, packed, digest = slot
            stored = data[offset:offset + length]
            if key == wanted:
                assert length == again and digest == row_digest == hashlib.sha1(stored).digest()
                found.append(zlib.decompress(stored) if packed else stored)
    content, = found
    assert (len(content), hashlib.sha1(content).digest()[:8]) == (size, wanted)
    return content


def varint(value):
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + varint(value >> 7)


def record(kind, texts):
    """`texts` is {member: text}."""
    return varint(kind) + b"".join(varint(number << 3 | 6) + varint(len(text)) + text.encode()
                                   for number, text in texts.items()) + b"\7"


def huffman_codes(weights):
    heap = [None] + [(weight, {byte: ""}) for byte, weight in enumerate(weights)]

    def sink(item, place):
        while 2 * place < len(heap):
            child = min(range(2 * place, min(2 * place + 2, len(heap))), key=lambda at: heap[at][0])
            if item[0] <= heap[child][0]:
                break
            heap[place], place = heap[child], child
        heap[place] = item

    for place in range(128, 0, -1):
        sink(heap[place], place)
    while len(heap) > 2:
        first = heap[1]
        sink(heap.pop(), 1)
        pair = first, heap[1]
        codes = {byte: f"{bit}{code}" for bit in (0, 1) for byte, code in pair[bit][1].items()}
        sink((first[0] + heap[1][0], codes), 1)
    return heap[1][1]


def write_database(path, datasets):
    """`datasets` is {id: [record, ...]}."""
    database = sqlite3.connect(path)
    database.executescript("CREATE TABLE dataset (datasetId, datasetKey, name, value);"
                           "CREATE TABLE dataset_compression (datasetId, frequencies)")
    for dataset, records in datasets.items():
        weights = [b"".join(records).count(byte) for byte in range(256)]
        codes = huffman_codes(weights)
        database.execute("INSERT INTO dataset_compression VALUES (?, ?)", (dataset, listed("i", weights)[4:]))
        for key, plain in enumerate(records):
            bits = "".join(codes[byte] for byte in plain)
            packed = bytes(int(bits[at:at + 8].ljust(8, "0"), 2) for at in range(0, len(bits), 8))
            database.execute("INSERT INTO dataset VALUES (?, ?, '', ?)", (dataset, key, varint(len(plain)) + packed))
    database.commit()
    database.close()
    return path


def write_folder(folder, files):
    folder.mkdir(parents=True, exist_ok=True)
    for name, data in files.items():
        (folder / name).write_bytes(data)
    return folder
