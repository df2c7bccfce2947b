"""Copying an edited tree back into the mount: an unedited copy never takes an edit back."""
import itertools
import shutil

import pytest

from driver import content, frames, pixels, repaint, run, sh, snapshot

COPIERS = {
    "cp": 'cp -r "$TREE"/. .',
    "tar": 'tar -C "$TREE" -cf - . | tar -xf -',
    "tar backwards": 'cd "$TREE" && find . -type f | sort -r | tar -cf - -T - | tar -C "$OLDPWD" -xf -',
    "rsync": 'rsync -rlI "$TREE"/ .',
    "rsync in place": 'rsync -rlI --inplace "$TREE"/ .',
}


def paint(tree, path):
    place, index = next((place, index) for place, index in pixels(tree / path).items() if 10 < index < 200)
    repaint(tree / path, {place: index + 1})


def rewrite(tree, path, old, new):
    text = (tree / path).read_text()
    assert old in text
    (tree / path).write_text(text.replace(old, new, 1))


def setting(tree, path, key):
    return next(line for line in (tree / path).read_text().splitlines() if line.startswith(f"{key}="))


def edit_heroes2(tree):
    """Each of these returns the paths that it edited, and unedited paths that show the same resources."""
    frame = "tusk-brute/default/standing/forward/000.png"
    paint(tree, frame)
    rewrite(tree, "tusk-brute/frm.ini", "step-time=640", "step-time=321")
    twins = [path.relative_to(tree) for path in frames(tree / "_sprites/BRUTE.ICN")[:3]]
    return [[frame], ["tusk-brute/frm.ini"]], [twins, ["_files/BRUTE.ICN", "_files/BRUTEFRM.BIN"]]


def edit_infinity(tree):
    walk = "drake-mdrk/default/walk/s"
    file = setting(tree, f"{walk}/sequence.ini", "file").split("=")[1]
    listed = setting(tree, f"{walk}/sequence.ini", "frames")
    paint(tree, f"{walk}/001.png")
    backwards = listed.split("=")[1].split(",")[::-1]
    rewrite(tree, f"{walk}/sequence.ini", listed, "frames=" + ",".join(backwards[1:]))
    twins = [path.relative_to(tree) for path in frames(tree / walk) if path.name != "001.png"]
    twins.append(f"_sprites/{file}/{int(backwards[-2]):03}.png")
    return [[f"{walk}/001.png"], [f"{walk}/sequence.ini"]], [twins, [f"_files/{file}"]]


def edit_rift(tree):
    idle, wave = (f"sentinel/unarmed/{action}" for action in ("idle", "wave"))
    shutil.copyfile(tree / wave / "sequence.nif", tree / idle / "sequence.nif")
    (tree / wave / "triggers.bin").write_bytes(b"abc")
    resources = [path.relative_to(tree) for path in (tree / "_files").iterdir()]
    return [[f"{idle}/sequence.nif"], [f"{wave}/triggers.bin"]], [[f"{wave}/sequence.nif"], resources]


EDITS = {"heroes2": edit_heroes2, "infinity": edit_infinity, "rift": edit_rift}
CREATURES = {
    "heroes2": "tusk-brute",
    "infinity": "drake-mdrk/default/walk",
    "rift": "sentinel/unarmed/{idle/s,{idle,wave}/{s.gif,sequence.*,triggers.bin}}",
}


def copy(paths, tree, served):
    for path in paths:
        (served / path).write_bytes((tree / path).read_bytes())


def resources(served):
    served.sync()
    return {path.name: content(path) for path in (served / "_files").iterdir()}


@pytest.fixture(params=EDITS)
def scene(request, demo, mount, tmp_path):
    """A mount, an edited copy of its tree, that tree's groups of paths, and the resources with just the edits."""
    served, tree = mount(demo(request.param)), tmp_path / "tree"
    tree.mkdir()
    wanted = f"{CREATURES[request.param]} _files $(ls -d _sprites/{{BRUTE,MDRK}}* 2>/dev/null)"
    assert sh(f'cp -r --parents --no-preserve=mode {wanted} "$TREE"', served.point, TREE=tree).returncode == 0
    edited, unedited = EDITS[request.param](tree)
    original = resources(served)
    for paths in edited:
        copy(paths, tree, served)
        served.sync()
    expected = resources(served)
    assert expected != original
    run("undo", "--all", served.point)
    return served, tree, edited + unedited, expected


def test_every_order_keeps_both_edits(scene):
    served, tree, groups, expected = scene
    for order in itertools.permutations(groups):
        copy(itertools.chain(*order), tree, served)
        assert resources(served) == expected, order
        run("undo", "--all", served.point)
    assert "refused" not in served.log() and "scratch" not in served.log()


def test_every_copier_keeps_both_edits_and_leaves_no_note(scene):
    served, tree, _, expected = scene
    for name, command in COPIERS.items():
        sh(command, served.point, TREE=tree)  # They all complain of the files that are read only.
        assert resources(served) == expected, name
        assert not sh("find . -name '*.error.txt'", served.point).stdout, name
        run("undo", "--all", served.point)


def test_an_old_copy_does_not_stay_on_show(game, mount):
    served = mount(game)
    text, other = (served / "tusk-brute/frm.ini").read_text(), content(served / "_files/DRAKEFRM.BIN")
    (served / "_files/BRUTEFRM.BIN").write_bytes(other)
    (served / "tusk-brute/frm.ini").write_bytes(f"; from Notepad\n{text}".replace("\n", "\r\n").encode())
    assert resources(served)["BRUTEFRM.BIN"] == other
    assert setting(served, "tusk-brute/frm.ini", "step-time") == setting(served, "ember-drake/frm.ini", "step-time")


@pytest.mark.parametrize("path", ["animation.aseprite", "default/wince/animation.aseprite", "default/wince/sheet.png"])
@pytest.mark.parametrize("edit", ["larger frame", "other order"])
def test_an_old_copy_of_a_whole_animation_takes_nothing_back(game, mount, tmp_path, path, edit):
    served, wince = mount(game), "tusk-brute/default/wince/forward"
    old = content(served / f"tusk-brute/{path}")
    if edit == "larger frame":
        sh(f"convert {wince}/000.png -bordercolor red -border 20 {tmp_path}/new.png", served.point)
        (served / f"{wince}/000.png").write_bytes((tmp_path / "new.png").read_bytes())
    else:
        listed = setting(served, f"{wince}/sequence.ini", "frames")
        rewrite(served, f"{wince}/sequence.ini", listed, "frames=" + ",".join(listed[7:].split(",")[::-1]))
    rewrite(served, "tusk-brute/frm.ini", "step-time=640", "step-time=321")
    edited = snapshot(game)
    (served / f"tusk-brute/{path}").write_bytes(old)
    served.sync()
    assert snapshot(game) == edited and content(served / f"tusk-brute/{path}") != old


def test_another_process_restores_the_old_content(game, mount, tmp_path):
    served, before = mount(game), snapshot(game)
    shutil.copyfile(served / "_files/BRUTEFRM.BIN", tmp_path / "old")
    rewrite(served, "tusk-brute/frm.ini", "step-time=640", "step-time=321")
    assert sh(f"cp {tmp_path}/old _files/BRUTEFRM.BIN", served.point).returncode == 0
    assert snapshot(game) == before
