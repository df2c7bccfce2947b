"""A second reader and writer of Heroes II's files, so that tests do not take the product's word."""
import struct

BRUTE_FRAME = "tusk-brute/default/standing/forward/000.png"
STEP_TIME = slice(162, 166)
EFFECTS = {0x40: 4, 0x44: 3, 0x48: 2, 0x4C: 1, 0x80: 5, 0xC0: 6, 0xC4: 7}


def name_hash(name):
    value = total = 0
    for letter in name.upper()[::-1]:
        total += letter
        value = ((value << 5) + (value >> 25) + total + letter) % 2**32
    return value


def unpack_agg(path):
    """{name: content} in the table's order. Fails unless the archive is sound."""
    data = path.read_bytes()
    count = int.from_bytes(data[:2], "little")
    end = len(data) - 15 * count
    found = {}
    for number, (stated, start, size) in enumerate(struct.iter_unpack("<3I", data[2 : 2 + 12 * count])):
        name = data[end + 15 * number :][:15].partition(b"\0")[0]
        assert stated == name_hash(name) and start + size <= end, name
        found[name.decode("latin-1")] = data[start : start + size]
    return found


def pack_agg(path, entries):
    """`entries` is a dict or, for equal names, a list of pairs."""
    pairs = [
        (name.encode("latin-1"), data) for name, data in (entries.items() if isinstance(entries, dict) else entries)
    ]
    table, start = [len(pairs).to_bytes(2, "little")], 2 + 12 * len(pairs)
    for name, data in pairs:
        table.append(struct.pack("<3I", name_hash(name), start, len(data)))
        start += len(data)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(b"".join(table + [data for _, data in pairs] + [name.ljust(15, b"\0") for name, _ in pairs]))
    return path


def unpack_icn(data):
    """For each frame, {(x, y) from the ground point: index}. Knows only the codes that the product writes."""
    count, size = struct.unpack_from("<HI", data)
    assert size + 6 == len(data)
    result = []
    for left, top, width, height, _, start in struct.iter_unpack("<hhHHBI", data[6 : 6 + 13 * count]):
        stream, x, y, drawn = iter(data[6 + start :]), 0, 0, {}
        for code in iter(stream.__next__, 0x80):
            if code == 0xC0:
                effect = next(stream)
                run = [EFFECTS[effect & 0xFC]] * (effect & 3 or next(stream))
            else:
                assert code < 0xC0
                run = [next(stream) for _ in range(code)] if code < 0x80 else [0] * (code - 0x80)
            drawn.update({(left + x + step, top + y): index for step, index in enumerate(run) if index})
            assert x + len(run) <= width and (y < height or not run)
            x, y = (x + len(run), y) if code else (0, y + 1)
        result.append(drawn)
    return result


def archive_of(game):
    return game / "DATA/HEROES2.AGG"


def brute_frames(game):
    return unpack_icn(unpack_agg(archive_of(game))["BRUTE.ICN"])


def step_time(game, frm="BRUTEFRM.BIN"):
    return int.from_bytes(unpack_agg(archive_of(game))[frm][STEP_TIME], "little")


def a_coloured_place(frame):
    return sorted(place for place, index in frame.items() if index >= 10)[len(frame) // 3]


def with_line(text, key, value):
    """An INI's text with one key's line replaced."""
    lines = [f"{key}={value}" if line.startswith(key + "=") else line for line in text.split("\n")]
    assert lines != text.split("\n") or f"{key}={value}" in lines
    return "\n".join(lines)


def set_keys(path, **values):
    text = path.read_text()
    for key, value in values.items():
        text = with_line(text, key.replace("_", "-"), value)
    path.write_text(text)
