"""Saving sequence.glb."""
import json
import shutil
import struct
import subprocess
from pathlib import Path

import numpy as np
import pytest

import rift_files as files
from driver import content, run, snapshot
from rift_scenes import Clip, Glb, Model, banner, clip
from test_rift_models import assert_valid

SLIDE, WAVE = "imp/unarmed/1/sequence.glb", "sentinel/unarmed/wave/sequence.glb"


@pytest.fixture
def game(tmp_path):
    busy = Clip().move("arm", {0: (0, 2, 0), 1: (4, 2, 0)}, scale=2).grow("holder", [1, 9, 17, 1]).show("holder",
                                                                                                        {0: 1})
    return files.write_folder(tmp_path / "game", {
        "imp.nif": banner(),
        "imp.kfb": files.kfb([(1, busy.done()), (2, Clip().hold("arm", scale=1).done(frequency=2))])})


def about_z(degrees):
    return [(0, 0, np.sin(angle / 2), np.cos(angle / 2)) for angle in np.radians(degrees)]


def save(point, path, scene):
    """Returns what is served afterwards."""
    (point / path).write_bytes(bytes(scene))
    point.sync()
    return Glb(content(point / path))


def served(point, path=SLIDE):
    return Glb(content(point / path))


def assert_follows(scene, edited, name, times, distance=0.02):
    assert max(np.linalg.norm(scene.place(name, time) - edited.place(name, time)) for time in times) < distance


def test_an_unedited_file_changes_nothing(game, mount):
    before, point = snapshot(game), mount(game)
    for rate in (60, 24, 7):
        scene, times = served(point), np.arange(rate + 1 - (rate == 24)) / rate
        for (name, path), (old_times, values) in scene.channels().items():
            scene.animate(name, path, times, np.transpose([np.interp(times, old_times, column) for column in values.T]))
        save(point, SLIDE, scene)
    assert snapshot(game) == before


def test_only_the_changed_track_is_written(game, mount):
    before, point = snapshot(game), mount(game)
    old, gif = served(point), content(point / "imp/unarmed/1/s.gif")
    edited = served(point).animate("arm", "rotation", np.linspace(0, 1, 61), about_z(np.linspace(0, 300, 61)))
    new = save(point, SLIDE, edited)
    assert_follows(new, edited, "AP_r_hand", np.linspace(0, 1, 13))
    assert np.array_equal(new.channels()["holder", "scale"][1], old.channels()["holder", "scale"][1])
    assert content(point / "imp/unarmed/1/s.gif") != gif
    assert b"text-key-1=0.25" in content(point / "imp/unarmed/1/sequence.ini")
    assert b"NiBSplineCompTransformEvaluator" in files.read_kfb(content(game / "imp.kfb"))[0].clip
    run("undo", point.point)
    assert snapshot(game) == before


def test_saving_again_and_again_does_not_grow_the_clip(game, mount):
    point, sizes = mount(game), set()
    for height in range(3, 7):
        assert np.allclose(save(point, SLIDE, served(point).animate("arm", "translation", [0], [(0, height, 0)]))
                           .place("arm", 0.5), (0, height, 0), atol=1e-3)
        sizes.add(len(content(point / "imp/unarmed/1/sequence.nif")))
    assert len(sizes) == 1


def test_a_new_track_lengthens_a_fast_clip(game, mount):
    point, path = mount(game), "imp/unarmed/2/sequence.glb"
    edited = served(point, path).animate("leg", "translation", [0.5, 2], [(0, 0, 0), (0, 3, 0)])
    assert_follows(save(point, path, edited), edited, "leg", [0, 0.4, 1, 2])
    assert b"duration=4.0" in content(point / "imp/unarmed/2/sequence.ini")


def test_a_shorter_clip_is_warned_of(game, mount):
    point, path = mount(game), "imp/unarmed/2/sequence.glb"
    save(point, path, served(point, path).animate("arm", "scale", [0, 0.1, 0.2], [(1, 1, 1), (2, 2, 2), (1, 1, 1)]))
    assert b"duration=0.4" in content(point / "imp/unarmed/2/sequence.ini")
    assert "shortened from 0.500 to 0.200" in point.log()


def test_deleting_the_keys_between_two_is_an_edit(game, mount):
    point = mount(game)
    scene = served(point)
    for (name, path), (_, values) in scene.channels().items():
        scene.animate(name, path, [0, 1], values[[0, -1]])
    assert np.allclose(save(point, SLIDE, scene).channels()["holder", "scale"][1], 1, atol=1e-3)


@pytest.mark.parametrize("style, values, heights", [
    ("STEP", [0, 2, 1], [0, 2, 2]), ("CUBICSPLINE", [0, 0, 8, 0, 2, 0, 0, 1, 0], [1.5, 2, 1.5])])
def test_other_interpolations(game, mount, style, values, heights):
    point = mount(game)
    new = save(point, SLIDE,
               served(point).animate("leg", "translation", [0, 0.5, 1], [(0, y, 0) for y in values], style))
    assert np.allclose([new.place("leg", time)[1] for time in (0.25, 0.5, 0.75)], heights, atol=0.05)


def old_clip(version):
    """A NiControllerSequence that holds `arm` in place from 2 to 3 seconds."""
    nif, has_palette = files.Nif(version), version < (20, 1)
    still = nif.add("NiTransformInterpolator", Clip.pose(place=(0, 2, 0)) + struct.pack("<i", -1))
    if has_palette:
        palette = nif.add("NiStringPalette", files.sized("arm\0") + struct.pack("<I", 4))
    names = struct.pack("<6i", palette, 0, -1, -1, -1, -1) if has_palette else nif.string("arm") + nif.string(None) * 4
    return nif.finish(nif.add("NiControllerSequence", nif.string("old") + struct.pack("<IIii", 1, 0, still, -1) + names
                              + struct.pack("<fiI3fi", 1, -1, 2, 1, 2, 3, -1) + nif.string(None)
                              + struct.pack("<i", palette if has_palette else 0)))


@pytest.mark.parametrize("version", [(20, 0, 0, 4), (20, 3, 0, 9), (30, 0, 0, 2)], ids=str)
def test_a_loose_clip_keeps_its_version(tmp_path, mount, version):
    game = files.write_folder(tmp_path / "game", {"imp.kfm": files.kfm("imp.nif", {1: "walk"}), "imp.nif": banner(),
                                                  "walk.kf": old_clip(version)})
    point, path = mount(game), "imp/unarmed/walk/sequence.glb"
    edited = served(point, path).animate("arm", "translation", [0, 1.5], [(0, 2, 0), (3, 2, 0)])
    new = save(point, path, edited.animate("leg", "translation", [0, 1.5], [(0, 0, 0), (0, 0, 3)]))
    assert np.allclose([new.place("arm", 1), new.place("leg", 1.5)], [(2, 2, 0), (0, 0, 3)], atol=0.01)
    assert content(game / "walk.kf")[:43] == old_clip(version)[:43]
    assert b"Evaluator" not in content(game / "walk.kf")


def test_repeated_and_long_names(tmp_path, mount):
    model, long = Model(), "bone" * 20
    below = model.node("twin", model.node("", model.node(long)))
    game = files.write_folder(tmp_path / "game", {"imp.kfb": files.kfb([(1, clip())]),
                                                  "imp.nif": model.finish(model.node("arm", model.node("twin"),
                                                                                     below))})
    before, point = snapshot(game), mount(game)
    names = [node["name"] for node in served(point).nodes]
    assert len(set(names)) == len(names) and all(0 < len(name) < 64 for name in names)
    assert names[1] == "twin"
    assert_valid([point / SLIDE])
    save(point, SLIDE, served(point).animate(names[2], "translation", [0], [(0, 5, 0)]))
    assert snapshot(game) == before and f'"{names[2]}" was left out' in point.log()
    edited = served(point).animate(names[4], "translation", [0], [(0, 5, 0)])
    assert_follows(save(point, SLIDE, edited), edited, names[4], [0, 1])


def test_what_hangs_on_a_vanished_node_is_not_compared(game, mount):
    """Blender gives such a node no usable place."""
    files.write_folder(game, {"imp.kfb": files.kfb([(1, Clip().grow("arm", [1, 0, 0, 0, 0, 0, 1]).done())])})
    before, point = snapshot(game), mount(game)
    save(point, SLIDE,
         served(point).animate("AP_r_hand", "translation", [0, 0.3, 0.7], [(3, 0, 0), (0, 0, 0), (3, 0, 0)], "STEP"))
    assert snapshot(game) == before


def test_a_mesh_that_moves_by_itself_is_left_alone(game, mount):
    files.write_folder(game, {"imp.kfb": files.kfb([(1, Clip().move("spare", {0: (0, 0, 0), 1: (1, 0, 0)}).done())])})
    before, point = snapshot(game), mount(game)
    save(point, SLIDE, served(point))
    assert "left out" not in point.log()
    save(point, SLIDE, served(point).animate("spare", "translation", [0, 1], [(0, 0, 0), (0, 1, 0)]))
    assert snapshot(game) == before and '"spare" was left out' in point.log()


def renamed(scene):
    for number, node in enumerate(scene.nodes):
        node["name"] = f"Bone.{number}"


def rehung(scene):
    scene.nodes[scene.index("leg")]["children"] = scene.nodes[scene.index("arm")].pop("children")


@pytest.mark.parametrize("spoil, cause", [
    (renamed, "none of its nodes"), (rehung, "cannot change the skeleton"),
    (lambda scene: scene.animate("arm", "scale", [0], [(1, 2, 1)]), "all three axes alike"),
    (lambda scene: scene.animate("arm", "scale", [1, 0], [(1, 1, 1)] * 2), "times must rise"),
    (lambda scene: scene.animate("arm", "scale", [0], [(1, np.nan, 1)]), "not finite"),
    (lambda scene: scene.animate("arm", "scale", [0, 1e6], [(1, 1, 1)] * 2), "over the limit of 600"),
    (lambda scene: scene.json["accessors"][-1].update(count=9999), "does not hold its 9999 elements"),
    (lambda scene: scene.json["buffers"][0].update(uri="other.bin"), "no URI is followed"),
    (lambda scene: scene.json.pop("animations"), "has no animation"),
    (lambda scene: scene.json.update(animations=[{"name": "a"}, {"name": "b"}]), 'none is called "imp_1"')],
    ids=["foreign", "parent", "uneven", "order", "nan", "long", "count", "uri", "still", "several"])
def test_refusals(game, mount, spoil, cause):
    before, point = snapshot(game), mount(game)
    scene = served(point)
    spoil(scene)
    with pytest.raises(OSError):
        (point / SLIDE).write_bytes(bytes(scene))
    assert snapshot(game) == before and cause in point.log()


def test_saves_into_one_kfb_compose_in_one_change(game, mount, tmp_path):
    before, point = snapshot(game), mount(game, options="ro")
    for action in (1, 2):
        edited = served(point, f"imp/unarmed/{action}/sequence.glb").animate("leg", "translation", [0],
                                                                             [(0, action, 0)])
        (tmp_path / f"edits/imp/unarmed/{action}").mkdir(parents=True)
        (tmp_path / f"edits/imp/unarmed/{action}/sequence.glb").write_bytes(bytes(edited))
    (tmp_path / "edits/imp/unarmed/1/triggers.bin").write_bytes(b"thud")
    point.close()
    run("import", tmp_path / "edits", game)
    point = mount(game)
    assert [round(served(point, f"imp/unarmed/{action}/sequence.glb").place("leg", 0)[1], 2)
            for action in (1, 2)] == [1, 2]
    assert content(point / "imp/unarmed/1/triggers.bin") == b"thud"
    run("undo", point.point)
    assert snapshot(game) == before


def test_two_files_that_change_one_clip_are_refused(game, mount, tmp_path):
    before, point = snapshot(game), mount(game, options="ro")
    (tmp_path / "edits/imp/unarmed/1").mkdir(parents=True)
    (tmp_path / "edits" / SLIDE).write_bytes(bytes(served(point).animate("leg", "translation", [0], [(0, 1, 0)])))
    point.close()
    (tmp_path / "edits/imp/unarmed/1/sequence.nif").write_bytes(clip(7))
    assert "in another way" in run("import", tmp_path / "edits", game, status=1).stderr
    assert snapshot(game) == before


def test_blenders_exports_of_a_real_clip(corpus, tmp_path, mount):
    real, path = corpus / "rift/corpus", "archer/unarmed/strikea/sequence.glb"
    point = mount(real / "assembled/loose", options=f"up=z,edits={tmp_path}/edits")
    before = content(point / path)
    for name in ("unchanged", "24fps", "alljoints_unchanged"):
        save(point, path, content(real / f"textured/blender/strikea_{name}.glb"))
        assert content(point / path) == before
    edited = Glb(content(real / "textured/blender/strikea_forearm45.glb"))
    assert_follows(save(point, path, edited), edited, "BIP R Hand", [0, 0.35, 0.7], 0.2)


def through_blender(*jobs):
    """Each job is a path, a frame rate, and a bone to turn or None."""
    if not shutil.which("blender"):
        pytest.skip("Blender is not installed")
    text = json.dumps([{"path": str(path), "fps": fps, "bone": bone} for path, fps, bone in jobs])
    result = subprocess.run(["blender", "-b", "--python-exit-code", "1", "--python",
                             Path(__file__).with_name("blender_edit.py"),
                             "--", text], capture_output=True, text=True, timeout=600)
    assert result.returncode == 0, result.stdout + result.stderr


def test_a_bone_is_turned_in_blender(demo, mount, tmp_path):
    game = demo("rift")
    before, point = snapshot(game), mount(game)
    old, gif = served(point, WAVE), content(point / "sentinel/unarmed/wave/s.gif")
    (tmp_path / "copy.glb").write_bytes(bytes(old))
    through_blender((point / "sentinel/unarmed/run/sequence.glb", 24, None),
                    (point / "sentinel/2h_staff/attack/sequence.glb", 60, None),
                    (tmp_path / "copy.glb", 60, "arm_l_JNT"), (point / WAVE, 60, "arm_l_JNT"))
    point.sync()
    new, times = served(point, WAVE), np.arange(5) / 5
    assert_follows(new, Glb(content(tmp_path / "copy.glb")), "forearm_l_JNT", times, 0.005)
    assert np.linalg.norm(new.place("forearm_l_JNT", 0) - old.place("forearm_l_JNT", 0)) > 0.1
    assert {name for name, path in new.channels() if not np.array_equal(new.channels()[name, path][1],
                                                                        old.channels()[name, path][1])} == {"arm_l_JNT"}
    assert content(point / "sentinel/unarmed/wave/s.gif") != gif
    run("undo", point.point)
    assert snapshot(game) == before
