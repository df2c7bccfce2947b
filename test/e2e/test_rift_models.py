"""RIFT's models and clips as glTF and as rendered frames."""
import os
import struct
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import rift_files as files
from driver import TIMEOUT, content, frames, names, pixels, run
from rift_scenes import SQUARE, Clip, Glb, Model, banner, clip

SIDES = ["s", "sw", "w", "nw", "n", "ne", "e", "se"]
BODY = "imp_chest_000_GEO"
VALIDATE = """
const validator = require("gltf-validator"), fs = require("fs");
for (const path of process.argv.slice(1))
    validator.validateBytes(new Uint8Array(fs.readFileSync(path))).then(report => {
        for (const issue of report.issues.messages.filter(issue => issue.severity < 2))
            console.log(path, issue.code, issue.pointer);
    });
"""


def helmet():
    """It follows `arm`, and a bone of its own below that."""
    part = Model()
    plume = part.node("plume", place=(0, 5, 0))
    arm = part.node("arm", plume, place=(9, 9, 9))
    vertices = part.stream({"POSITION_BP": "4e", "BLENDINDICES": "4B"},
                           [(*corner, 1, number // 2, 0, 0, 0) for number, corner in enumerate(SQUARE)])
    skin = part.skin((plume, (0, 0, 0)), (arm, (0, 0, 0)), (arm, (1, 1, 1)))
    mesh = part.mesh("helm", [vertices], primitive=4, skin=skin)
    return part.finish(part.node("root", mesh, arm))


def sword():
    part = Model((30, 0, 0, 2))
    return part.finish(part.node("root", part.square("blade \xff\"")))


@pytest.fixture
def game(tmp_path):
    clips = {
        "slide": clip(4),
        "posed": Clip().hold("arm", turn=(0, 0, 0, 2)).move("leg", {}, place=(0, 0, 7)).hold("nobody", scale=2)
        .evaluator("NiLookAtEvaluator", "arm", b"?").done(seconds=0),
        "grow": Clip().grow("holder", [1, 9, 17, 1]).done(frequency=2, cycle=1),
        "blink": Clip().show("holder", {0: 1, 0.5: 0}).show(BODY, {0: 0}).done(),
        "travel": Clip().move("root", {0: (0, 0, 0), 1: (0, 0, 50)}).done(cycle=0, traveller="root"),
    }
    return files.write_folder(tmp_path / "game", {
        "imp.kfm": files.kfm("imp.nif", dict(enumerate(clips))), "imp.kfb": files.kfb(enumerate(clips.values())),
        "imp.nif": banner(), "iron_chest.nif": helmet(), "sword.nif": sword(), "ghost.kfb": files.kfb([(1, clip())])})


def glb(point, action, creature="imp"):
    return Glb(content(point / creature / "unarmed" / action / "sequence.glb"))


def test_a_skinned_mesh_follows_its_clip(game, mount):
    scene = glb(mount(game), "slide")
    assert np.allclose(scene.vertices(BODY, 0.5), np.concatenate([SQUARE, np.add(SQUARE, (0.5, 2, 0))]), atol=1e-4)
    (times, _), = scene.channels().values()
    assert times[-1] == 1 and np.diff(times).max() <= 1 / 30
    assert {"name": "cloth", "extras": {"tex0ScrollRate": [0.5, -2]}}.items() <= scene.json["materials"][0].items()


def test_the_up_axis(game, mount):
    scene = Glb(content(mount(game, options="up=z") / "imp/model.glb"))
    assert np.allclose(scene.vertices("spare"), [(x, 0, -y) for x, y, _ in SQUARE], atol=1e-4)
    assert "animations" not in scene.json


def test_each_kind_of_track(game, mount):
    point = mount(game)
    assert {key: values.tolist() for key, (_, values) in glb(point, "posed").channels().items()} == {
        ("arm", "rotation"): [[0, 0, 1, 0]], ("leg", "translation"): [[0, 0, 7]]}
    assert np.allclose(glb(point, "grow").vertices("spare", 0.25), np.multiply(SQUARE, 10), atol=1e-3)
    blink = glb(point, "blink")
    assert blink.meshes() == ["spare"] and blink.vertices("spare", 0.4).any() and not blink.vertices("spare", 0.6).any()
    assert pixels(point / "imp/unarmed/blink/s/007.png") and not pixels(point / "imp/unarmed/blink/s/008.png")
    alone = glb(point, "1", "ghost")
    assert alone.meshes() == [] and list(alone.channels()) == [("arm", "translation")]


def test_grafting(game, mount):
    point = mount(game)
    scene = glb(point, "slide", "imp+iron_chest+sword")
    assert scene.meshes() == ["spare", "helm", "blade \xff\""]
    assert np.allclose(scene.vertices("helm", 1), np.add(SQUARE, [(4, 7, 0)] * 2 + [(4, 2, 0)] * 2), atol=1e-4)
    assert np.allclose(scene.vertices("blade \xff\"", 1), np.add(SQUARE, (7, 2, 0)), atol=1e-4)
    bare, armed = (pixels(point / name / "unarmed/slide/s/000.png") for name in ("imp", "imp+sword"))
    assert bare.keys() < armed.keys()
    assert names(point.point) == ["_files", "_log.txt", "ghost", "imp"]
    assert not any((point / name).exists() for name in ("imp+nothing", "imp+", "+sword", "ghost+sword"))
    (point / "imp+sword/unarmed/slide/sequence.nif").write_bytes(clip(5))
    assert content(point / "imp/unarmed/slide/sequence.nif") == clip(5)


def test_frames_keep_time_and_stay_on_the_spot(game, mount):
    actions = mount(game) / "imp/unarmed"
    assert [len(frames(actions / name / "s")) for name in ("slide", "travel", "posed", "grow")] == [16, 15, 1, 9]
    with Image.open(actions / "grow/s.gif") as there_and_back:
        assert there_and_back.n_frames == 16
    assert len({content(path) for path in frames(actions / "travel/sw")}) == 1
    with pytest.raises(OSError):
        (actions / "slide/s/000.png").write_bytes(content(actions / "slide/s/001.png"))


def test_the_demo_from_eight_sides(demo, mount):
    creature = mount(demo("rift")) / "sentinel"
    running = creature / "unarmed/run"
    assert len({content(running / side / name) for side in SIDES for name in ("000.png", "003.png")}) == 16
    assert len({Image.open(path).size for path in frames(running / "w")}) == 1
    standing = {side: np.array(list(pixels(creature / "unarmed/idle" / side / "000.png"))) for side in SIDES}
    assert 110 < np.ptp(standing["s"][:, 1]) < 146 and 0 < standing["s"][:, 1].max() < 15
    # Its tail is on the side that it does not face.
    assert standing["w"][:, 0].max() > 40 > -standing["w"][:, 0].min()
    assert standing["e"][:, 0].max() < 40 < -standing["e"][:, 0].min()
    assert pixels(creature / "folder.png")


def looped():
    model = Model()
    return model.finish(model.node("a", model.node("b", 1)))


def deep():
    model = Model()
    for _ in range(300):
        model.node("n", len(model.blocks) - 1)
    return model.finish(299)


def stray_index():
    model = Model()
    streams = [model.stream({"POSITION": "3f"}, SQUARE), model.stream({"INDEX": "H"}, [(0,), (1,), (4,)])]
    return model.finish(model.mesh("m", streams))


@pytest.mark.parametrize("name, data, cause", [
    ("x.nif", looped(), "its own descendant"), ("x.nif", deep(), "nested over the limit of 256"),
    ("x.nif", stray_index(), "uses vertex 4 of 4"),
    ("x.nif", banner().replace(struct.pack("<3f", 3, 0, 0), struct.pack("<3f", np.nan, 0, 0)), "finite"),
    ("x.kfb", files.kfb([(1, Clip().done(seconds=1e9))]), "over the limit of 600"),
    ("x.kfb", files.kfb([(1, Clip().grow("n", [1, 2, 3]).done())]), "no spline of 3 control points")],
    ids=["cycle", "deep", "index", "nan", "long", "spline"])
def test_check_names_the_fault(tmp_path, name, data, cause):
    result = run("check", files.write_folder(tmp_path / "game", {name: data}), status=1)
    assert cause in result.stdout + result.stderr


def assert_valid(paths):
    if not os.environ.get("GLTF_VALIDATOR"):
        assert os.environ.get("CI") != "true", "GLTF_VALIDATOR is not set, and CI may not skip the validator"
        pytest.skip("GLTF_VALIDATOR is not set")
    modules = Path(os.environ["GLTF_VALIDATOR"]).resolve() / "node_modules"
    result = subprocess.run(["node", "-e", VALIDATE, *map(str, paths)], env={**os.environ, "NODE_PATH": str(modules)},
                            capture_output=True, text=True, timeout=TIMEOUT)
    assert paths and (result.returncode, result.stdout, result.stderr) == (0, "", "")


def gltf_files(*creatures):
    return [path for creature in creatures for pattern in ("*.glb", "*/*/*.glb") for path in creature.glob(pattern)]


def test_the_khronos_validator_finds_nothing(game, demo, mount):
    point = mount(game, demo("rift"))
    assert_valid(gltf_files(*(point / name for name in ("imp", "ghost", "imp+iron_chest+sword", "sentinel",
                                                        "sentinel+pauldrons"))))


def test_real_files_are_valid_too(corpus, mount):
    real = corpus / "rift/corpus"
    archer, others = mount(real / "assembled/loose", options="ro,up=z"), mount(real / "nimesh", options="ro")
    paths = gltf_files(archer / "archer", *others.point.glob("[a-z]*"))
    assert len(paths) == 51 + 3 and "damaged" not in archer.log() + others.log()
    assert_valid(paths)


def test_old_and_new_wrappings_of_real_clips_agree(corpus, mount):
    archer = mount(corpus / "rift/corpus/assembled/loose", options="ro") / "archer"
    for action in (archer / "unarmed").iterdir():
        new, old = (Glb(content(folder / "sequence.glb")).channels()
                    for folder in (action, archer / "verbatim" / f"unarmed_{action.name}"))
        assert new.keys() == old.keys() and all(np.allclose(new[key][1], old[key][1], atol=1e-4) for key in new)
