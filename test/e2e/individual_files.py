"""Makes the files of Infinity Engine individuals and mods for the tests."""
import io
import itertools
import struct
import zipfile

from PIL import Image

from infinity_files import make_bif, make_key

ROWS = (1, 2, 3, 4, 5, 6, 7)
# Where a version's tables are named, and how many places it has.
VERSIONS = {"V1.0": (0x2B8, 38), "V9.0": (0x320, 38), "V2.2": (0x612, 50), "V1.2": (0x35C, 46)}


def make_cre(slot, name=-1, rows=ROWS, places=None, chosen=0, version="V1.0"):
    """`places` gives an item for each of some places."""
    tables_at, count = VERSIONS[version]
    places = places or {}
    data = bytearray(f"CRE {version}".encode().ljust(tables_at + 20, b"\0"))
    struct.pack_into("<i", data, 8, name)
    struct.pack_into("<I", data, 0x28, slot)
    if version == "V1.2":
        data[0x2DF] = len(rows)
        struct.pack_into(f"<{len(rows)}H", data, 0x2E4, *rows)
    else:
        data[0x2C:0x33] = rows
    struct.pack_into("<III", data, tables_at, len(data) + 20 * len(places), len(data), len(places))
    numbers = [list(places).index(place) if place in places else -1 for place in range(count)]
    items = [item.encode().ljust(20, b"\0") for item in places.values()]
    return b"".join([data, *items, struct.pack(f"<{count + 2}h", *numbers, chosen, 0)])


def make_itm(appearance="  ", tints=None, kind=0, flags=0):
    """`tints` gives a row for each of some places, such as 0x15 for the weapon's armour range."""
    tints = tints or {}
    header = bytearray(b"ITM V1  ".ljust(0x72, b"\0"))
    struct.pack_into("<IH", header, 0x18, flags, kind)
    header[0x22:0x24] = appearance.encode()
    struct.pack_into("<IHH", header, 0x6A, len(header), 1, len(tints))
    on_hit = struct.pack("<HHII36x", 7, 0, 99, 0xFF)
    return b"".join([header, on_hit, *(struct.pack("<HHII36x", 7, 0, row, place) for place, row in tints.items())])


def make_tlk(*texts):
    starts = itertools.accumulate(map(len, texts), initial=0)
    entries = b"".join(struct.pack("<18xII", start, len(text)) for start, text in zip(starts, texts))
    return b"".join([b"TLK V1  \0\0", struct.pack("<II", len(texts), 18 + len(entries)), entries, *texts])


def make_ramps(width=12, form="BMP"):
    """A table of colours in which red tells the row, and green the column."""
    picture = Image.new("RGB", (width, 256))
    picture.putdata([(row, column, 50) for row in range(256) for column in range(width)])
    picture.save(stream := io.BytesIO(), form)
    return stream.getvalue()


def make_zip(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", method) as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), data, method)
    return stream.getvalue()


def make_dlc(archived, loose=None, container="BIFF", method=zipfile.ZIP_STORED):
    return make_zip({"mod.key": make_key({"data\\art.bif": archived}),
                     "DATA/Art.bif": make_bif(list(archived.values()), container), **(loose or {})}, method)
