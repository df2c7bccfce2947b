"""Textures, older models, loose .kf files and variants."""
import io
import shutil
import struct

import numpy as np
import pytest
from PIL import Image

import rift_files as files
from driver import content, frames, names, run, snapshot
from rift_files import listed
from rift_scenes import SQUARE, UNTURNED, Clip, Glb, Model, banner, clip, floats
from test_rift_models import assert_valid, gltf_files

RED, GREEN, BLUE, CLEAR = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255), (255, 255, 0, 0)
QUARTERS = np.array([[RED, GREEN], [BLUE, CLEAR]], np.uint8).repeat(32, 0).repeat(32, 1)
UVS = [(0, 1), (1, 1), (1, 0), (0, 0)]
FRAME = "prop/unarmed/1/s/000.png"


def dds_of(width, height, data, flags=0x41, letters=b"", bits=32, masks=(0xFF, 0xFF00, 0xFF0000, 0xFF000000)):
    return struct.pack("<4s7I44x2I4s6I16x", b"DDS ", 124, 0x1007, height, width, 0, 0, 0, 32, flags, letters, bits,
                       *masks,
                       0x1000) + data


def dds(rgba):
    return dds_of(rgba.shape[1], len(rgba), rgba.tobytes())


def plain(colour):
    return dds(np.full((4, 4, 4), colour, np.uint8))


def pixel_block(model, kind, channels, data, palette=-1):
    """Two pixels in a row."""
    head = struct.pack("<I", kind) + bytes(14 if model.version < (20, 1) else 15)
    head += b"".join(struct.pack("<IIBB", meaning, 0, 8 * (meaning != 19), 0) for meaning in channels)
    return model.add("NiPixelData", head + struct.pack("<i7I", palette, 1, len(data) // 2, 2, 1, 0, len(data), 1)
                     + data)


def poster(model, *properties, **options):
    """An upright square. The properties are its parent's."""
    streams = [model.stream({"POSITION": "3f"}, SQUARE), model.stream({"TEXCOORD": "2f"}, UVS)]
    return model.finish(model.node("root", model.mesh("sheet", streams, primitive=4, **options), properties=properties))


def rift_poster(name="art.dds", cut=True, scroll=None, material="cloth"):
    model = Model()
    extras = [model.add("NiIntegerExtraData", model.string("diffuseTexture") + struct.pack("<i", 2)),
              model.add("NiBooleanExtraData", model.string("doAlphaTest") + bytes([cut]))]
    if scroll:
        extras.append(model.add("NiFloatsExtraData", model.string("tex0ScrollRate") + listed("f", scroll)))
    return poster(model, model.texturing(shaders=[model.map("gloss.dds"), None, model.map(name)]), extras=extras,
                  material=material)


@pytest.fixture
def show(tmp_path, mount):
    """Mounts a model that stands still for a second, with other files beside it."""
    return lambda model, others=(): mount(files.write_folder(tmp_path / "game", {
        "prop.nif": model, "prop.kfb": files.kfb([(1, Clip().done())]), **dict(others)}))


def scene_of(point):
    return Glb(content(point / "prop/model.glb"))


def quarters_in(path):
    """Which channels are lit in each quarter of the square."""
    with Image.open(path) as image:
        rgba = image.convert("RGBA")
    rgba = rgba.crop(rgba.getbbox())
    found = [rgba.getpixel((rgba.width * x // 4, rgba.height * y // 4)) for y in (1, 3) for x in (1, 3)]
    return ["".join(letter for letter, level in zip("rgb", pixel) if level > 60 and pixel[3]) for pixel in found]


@pytest.mark.parametrize("letters", [b"DXT1", b"DXT3", b"DXT5"])
def test_compressed_textures_agree_with_pillow(show, letters):
    data = dds_of(10, 6, np.random.default_rng(1).bytes(6 * 16), 4, letters, 0, (0, 0, 0, 0))
    ours = scene_of(show(rift_poster(), {"art.dds": data})).texture("sheet")
    assert np.abs(ours.astype(int) - np.asarray(Image.open(io.BytesIO(data)).convert("RGBA"))).max() <= 1


@pytest.mark.parametrize("data, layout, colour", [
    (b"\1\2\3", dict(flags=0x40, bits=24, masks=(0xFF0000, 0xFF00, 0xFF, 0)), [3, 2, 1, 255]),
    (b"\1\2\3\4", dict(flags=0x40), [1, 2, 3, 255]),
    (b"\x1F\x80", dict(bits=16, masks=(0x7C00, 0x3E0, 0x1F, 0x8000)), [0, 0, 255, 255]),
    (b"\7", dict(flags=0x20000, bits=8, masks=(0xFF, 0, 0, 0)), [7, 7, 7, 255])], ids=["bgr", "no alpha", "16", "grey"])
def test_uncompressed_textures(show, data, layout, colour):
    point = show(rift_poster(), {"art.dds": dds_of(1, 1, data, **layout)})
    assert scene_of(point).texture("sheet").tolist() == [[colour]]


@pytest.mark.parametrize("kind, channels, data",
                         [(1, (2, 1, 0, 3), b"\3\2\1\4\7\6\5\0"), (3, (16, 19, 19, 19), b"\1\0")])
def test_embedded_pixels(show, kind, channels, data):
    model = Model()
    palette = model.add("NiPalette", b"\1\2\0\0\0" + b"\5\6\7\0\1\2\3\4")
    point = show(poster(model, model.texturing(model.map(pixel_block(model, kind, channels, data, palette)))))
    assert scene_of(point).texture("sheet").tolist() == [[[1, 2, 3, 4], [5, 6, 7, 0]]]


def test_a_nif_of_pixels_is_a_texture(show, tmp_path):
    pixels = Model()
    point = show(rift_poster("Pixels.NIF"),
                 {"pixels.nif": pixels.finish(pixel_block(pixels, 0, (0, 1, 2, 19), b"abcdef"))})
    assert scene_of(point).texture("sheet").tobytes() == b"abc\xffdef\xff"
    assert "PIXELS" not in run("check", tmp_path / "game").stderr


@pytest.mark.parametrize("options, last, mode", [({}, "", "MASK"), ({"cut": False}, "rg", None),
                                                 ({"cut": False, "material": "Two_Sided_Alpha"}, "", "BLEND")])
def test_a_texture_lies_the_right_way_up_and_is_cut_out(show, options, last, mode):
    point = show(rift_poster("C:\\Art\\ART.dds", **options), {"art.dds": dds(QUARTERS)})
    assert quarters_in(point / FRAME) == quarters_in(point / "prop/unarmed/1/s.gif") == ["r", "g", "b", last]
    assert scene_of(point).material("sheet").get("alphaMode") == mode and "gloss" not in point.log().lower()
    assert_valid(gltf_files(point / "prop"))


@pytest.mark.parametrize("slot, last", [("base", ""), ("decal", "rg")])
def test_fixed_slots_and_the_alpha_property(show, slot, last):
    model = Model()
    maps = {"base": model.map("teamcolor.bmp"), slot: model.map("art.dds")}
    point = show(poster(model, model.texturing(**maps), model.unnamed("NiAlphaProperty", struct.pack("<HB", 0xED, 0))),
                 {"art.dds": dds(QUARTERS)})
    assert quarters_in(point / FRAME) == ["r", "g", "b", last] and "TEAMCOLOR" not in point.log()


def test_a_mesh_with_no_texture_has_its_materials_colour(show):
    model = Model()
    point = show(poster(model, model.unnamed("NiMaterialProperty", floats(1, 1, 1, 0, 1, 0, *[0] * 8))))
    assert quarters_in(point / FRAME) == ["g"] * 4
    assert scene_of(point).material("sheet")["pbrMetallicRoughness"]["baseColorFactor"] == [0, 1, 0, 1]


def test_a_texture_scrolls(show):
    shown = frames(show(rift_poster(cut=False, scroll=[1.5, 0]), {"art.dds": dds(QUARTERS)}) / "prop/unarmed/1/s")
    assert [quarters_in(shown[step])[:2] for step in (0, 5, 10)] == [["r", "g"], ["g", "r"], ["r", "g"]]


@pytest.mark.parametrize("others, cause", [
    ({}, "in none of the sources"), ({"art.dds": dds(QUARTERS)[:-1]}, "cut short"),
    ({"art.dds": dds_of(5000, 1, b"")}, "over the limit"), ({"art.dds": dds_of(4, 4, bytes(99), 4, b"DX10")}, "DX10")],
    ids=["absent", "short", "huge", "newer"])
def test_a_texture_that_fails_is_named_and_the_mesh_is_tinted(show, others, cause):
    point = show(rift_poster(), others)
    assert scene_of(point).texture("sheet") is None and quarters_in(point / FRAME) == ["rgb"] * 4
    assert "ART.DDS" in point.log() and cause in point.log()


def test_frames_follow_a_saved_texture(show):
    point = show(rift_poster())
    assert quarters_in(point / FRAME) == ["rgb"] * 4
    for colour, lit in ((RED, "r"), (BLUE, "b")):
        (point / "_files/ART.DDS").write_bytes(plain(colour))
        point.sync()
        assert quarters_in(point / FRAME) == quarters_in(point / "prop/folder.png") == [lit] * 4
        assert Glb(content(point / "prop/unarmed/1/sequence.glb")).texture("sheet")[0, 0].tolist() == list(colour)
    with pytest.raises(OSError):
        (point / "_files/ART.DDS").write_bytes(plain(GREEN)[:-1])
    run("undo", point.point)
    assert quarters_in(point / FRAME) == ["r"] * 4


def test_an_install_finds_a_texture_by_its_hash(tmp_path, mount):
    stored = {"prop.kfm": files.kfm("prop.nif", {1: "1"}), "prop.kfb": files.kfb([(1, Clip().done())]),
              "prop.nif": rift_poster(), "art.dds": plain(RED)}
    game = files.write_install(tmp_path / "game", [[files.entry(*each) for each in stored.items()]])
    point = mount(game, options="repack")
    assert quarters_in(point / FRAME) == ["r"] * 4
    (point / "_files/art.dds").write_bytes(plain(BLUE))
    point.sync()
    assert quarters_in(point / FRAME) == ["b"] * 4 and files.read_asset(game, "art.dds") == plain(BLUE)


def test_a_model_named_alone_finds_the_textures_beside_it(tmp_path, mount):
    game = files.write_folder(tmp_path / "game",
                              {"prop.nif": rift_poster(), "art.dds": plain(RED), "other.nif": banner()})
    point = mount(game / "prop.nif")
    assert quarters_in(point / "prop/folder.png") == ["r"] * 4 and not (point / "other").exists()


def test_variants(show):
    point = show(rift_poster(), {"art.dds": plain(RED), "blue.dds": plain(BLUE), "imp.nif": banner(),
                                 "Prop_Blue.nif": rift_poster("blue.dds")})
    assert b"\nvariants=prop_blue\n" in content(point / "prop/creature.ini")
    assert quarters_in(point / "prop@prop_blue/unarmed/1/s/000.png") == ["b"] * 4
    assert content(point / "prop@imp/model.nif") == banner()
    assert Glb(content(point / "prop@imp+prop_blue/model.glb")).texture("sheet")[0, 0].tolist() == list(BLUE)
    assert names(point.point) == ["_files", "_log.txt", "prop"]
    assert not any((point / name).exists() for name in ("prop@", "prop@nothing", "prop@imp+nothing", "@imp"))


def old_banner(strips, partitioned):
    """A square of version 20.0.0.4 whose top follows `arm`. It wears a texture by its second UV set."""
    model = Model((20, 0, 0, 4))
    bones = [model.node("leg"), model.node("arm", place=(0, 2, 0), kind="NiBillboardNode", rest=bytes(2))]
    faces = struct.pack("<HHB4H", 1, 4, 1, 0, 1, 3, 2) if strips else struct.pack("<IB7H", 6, 1, 0, 1, 2, 0, 2, 3, 0)
    data = model.add("NiTriStripsData" if strips else "NiTriShapeData",
                     struct.pack("<iH2xB", 0, 4, 1) + floats(*np.ravel(SQUARE)) + struct.pack("<HB17x", 2, 0)
                     + floats(*[0] * 8, *np.ravel(UVS)) + struct.pack("<HiH", 0, -1, 2)
                     + (struct.pack("<IBH", 0, 0, 0) if partitioned else faces))
    skin = floats(*UNTURNED, 0, 0, 0, 1) + struct.pack("<IB", 2, not partitioned)
    for height, vertices in ((0, (0, 1)), (2, (2, 3))):
        skin += floats(*UNTURNED, 0, -height, 0, 1) + struct.pack("<16xH", 2)
        skin += b"" if partitioned else b"".join(struct.pack("<Hf", vertex, 1) for vertex in vertices)
    partition = model.add("NiSkinPartition", struct.pack("<I5H2HB4HB4fB6H5B", 1, 4, 2, 2, 0, 1, 1, 0, 1, 3, 2, 1, 0,
                                                         1, 1, 1, 1, 1, 1, 3, 2, 1, 3, 1, 0, 1, 0, 0, 1, 1))
    instance = model.add("NiSkinInstance", struct.pack("<3i", model.add("NiSkinData", skin), partition, 0)
                         + listed("i", bones))
    model.add("NiAlphaController", bytes(30))
    shape = model.add("NiTriStrips" if strips else "NiTriShape",
                      model.start("sheet", properties=[model.texturing(model.map("art.dds", uv_set=1))])
                      + struct.pack("<iiB", data, instance, 0))
    return model.finish(model.node("root", shape, *bones))


@pytest.mark.parametrize("strips, partitioned", [(False, False), (True, False), (False, True)])
def test_older_meshes(show, strips, partitioned):
    point = show(old_banner(strips, partitioned), {"art.dds": dds(QUARTERS), "prop.kfb": files.kfb([(1, clip(3))])})
    moved = Glb(content(point / "prop/unarmed/1/sequence.glb")).vertices("sheet", 1)
    assert np.allclose(moved, np.add(SQUARE, [(0, 0, 0)] * 2 + [(3, 0, 0)] * 2), atol=1e-4)
    assert quarters_in(point / FRAME) == ["r", "g", "b", "rg"]


def test_a_switch_shows_its_active_child_and_a_stretch_is_kept(show):
    model = Model()
    switch = model.node("switch", model.square("off"), -1, model.square("on"), kind="NiSwitchNode",
                        rest=struct.pack("<HI", 0, 2))
    scene = scene_of(show(model.finish(model.node("root", switch, kind="NiTerrainNode",
                                                  matrix=(0, -3, 0, 2, 0, 0, 0, 0, 1)))))
    assert np.allclose(scene.vertices("on"), [(-3 * y, 2 * x, 0) for x, y, _ in SQUARE], atol=1e-4)
    assert not scene.vertices("off").any()


def test_loose_clips(tmp_path, mount):
    game = files.write_folder(tmp_path / "game", {
        "imp.kfm": files.kfm("imp.nif", {1: "imp_walk", 2: "imp_run", 3: "imp_fly"}), "imp.nif": banner(),
        "Imp_Walk.kf": clip(1), "imp_run.kf": clip(2), "stray.kf": clip(3)})
    before, point = snapshot(game), mount(game)
    assert names(point / "imp/unarmed") == ["run", "walk"] and "triggers.bin" not in names(point / "imp/unarmed/run")
    assert "IMP_FLY.KF" in point.log() and "STRAY.KF: no KFM" in point.log()
    (point / "imp/unarmed/walk/sequence.nif").write_bytes(clip(2))
    assert content(game / "Imp_Walk.kf") == clip(2)
    assert content(point / "imp/unarmed/walk/s.gif") == content(point / "imp/unarmed/run/s.gif")
    run("undo", point.point)
    assert snapshot(game) == before


def test_real_textured_files_are_valid(corpus, tmp_path, mount):
    real = corpus / "rift/corpus"
    (tmp_path / "game").mkdir()
    for path in (*real.glob("textured/[ade]*/*.[dn]*"), *real.glob("civ4-archer/*.kf*")):
        shutil.copyfile(path, tmp_path / "game" / path.name)
    point = mount(tmp_path / "game", options="ro,up=z")
    paths = gltf_files(point / "archer_egyptian") + [point / f"archer_egyptian@{name}/model.glb"
                                                     for name in ("archer", "dragon", "box", "pin02", "scene2")]
    assert len(paths) == 31 and all(Glb(content(path)).json["images"] for path in paths)
    assert "damaged" not in point.log()
    assert_valid(paths)
