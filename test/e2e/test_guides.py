"""Runs the commands of the manual, and looks at what they leave."""
import re
import zipfile

import pytest
from PIL import Image

from driver import ROOT, content, frames, names, pixels, run, sh, snapshot
from heroes2_files import archive_of, brute_frames, step_time, unpack_agg
from infinity_files import Bam


def commands_in(text):
    return "".join(re.findall(r"```sh\n(.*?)```", text, re.S))


SET_UP, *SECTIONS = (ROOT / "docs/guides.md").read_text().split("\n## ")
GUIDES = {section.partition("\n")[0]: commands_in(section) for section in SECTIONS}


def retimed(folder, pristine, output):
    assert (
        step_time(folder / "games/heroes2") == 320 and "frame-ms=40\n" in output and "is not a whole number" in output
    )


def repainted(folder, pristine, output):
    old, new = brute_frames(pristine / "heroes2"), brute_frames(folder / "games/heroes2")
    assert [number for number in range(len(old)) if old[number] != new[number]] == [1]


def reworked(folder, pristine, output):
    dying = folder / "mnt/hooded-ranger/default/dying"
    steps = [pixels(path) for path in frames(dying / "forward")]
    assert "frames=21,21,22,23,69,24,25,26\n" in output and Image.open(dying / "forward.gif").n_frames == 8
    assert steps[4] == {(x, y - 6): index for (x, y), index in steps[3].items()}


def recoloured(folder, pristine, output):
    for old, new in list(zip(brute_frames(pristine / "heroes2"), brute_frames(folder / "games/heroes2")))[1:]:
        assert old.keys() == new.keys() and old != new
    assert names(folder / "games/infinity/override") == ["mdrkg1.bam", "mdrkg2.bam"]


def filmed(folder, pristine, output):
    width, height = Image.open(folder / "mnt/ember-drake/default/walk/forward/000.png").size
    assert (
        Image.open(folder / "drake-sheet.png").size == (8 * width, height)
        and Image.open(folder / "drake.gif").n_frames == 8
    )
    assert (
        sh("ffprobe -v error -count_frames -show_entries stream=nb_read_frames -of csv=p=0 drake.webm", folder).stdout
        == "8\n"
    )
    assert len(snapshot(folder / "walks")) == 3


def added(folder, pristine, output):
    assert len(list(folder.glob("games/infinity/override/mwsp*.bam"))) == 28
    steps = Bam(content(folder / "games/infinity/override/mwspdee.bam")).cycle(7)
    assert len(steps) == 4 and all(frame[0, 0] == 1 and frame[0, -22] > 1 for frame in steps)
    run("check", "--strict", folder / "games/infinity")
    walk = [pixels(path) for path in frames(folder / "mnt/blue-wisp/default/walk/forward")]
    assert len(walk) == 12 and all(frame[0, 0] == 4 and frame[0, -22] >= 10 for frame in walk)
    assert len(unpack_agg(archive_of(folder / "games/heroes2"))["WISPATTK.82M"]) == 6615
    run("check", "--strict", folder / "games/heroes2")


def varied(folder, pristine, output):
    old, new = (unpack_agg(archive_of(game / "heroes2")) for game in (pristine, folder / "games"))
    assert [new[name] == old[name] for name in ("BRUTE.ICN", "BRUTEFRM.BIN")] == [True, True]
    was, now = (pixels(folder / f"mnt/{name}-brute/default/standing/forward/000.png") for name in ("tusk", "frost"))
    assert was.keys() == now.keys() and was != now and (folder / "games/infinity/override/micewk.bam").exists()


def kept_in_git(folder, pristine, output):
    assert output.count("changed DRAKE.ICN\nchanged DRAKEFRM.BIN\n") == 3
    assert snapshot(folder / "their-games/heroes2") == snapshot(folder / "games/heroes2")
    assert sh("git status --short", folder / "their-copy").stdout == ""


def swapped(folder, pristine, output):
    assert snapshot(folder / "games/rift") != snapshot(pristine / "rift") and content(folder / "waving.glb").startswith(
        b"glTF"
    )


def previewed(folder, pristine, output):
    """test_rift_editing.py does the steps in Blender."""
    assert Image.open(folder / "before.gif").n_frames == 25


def shipped(folder, pristine, output):
    packed = (folder / "my-mod.zip").read_bytes()
    assert b"RANGRFRM.BIN" in packed and b".creaturefs" not in packed
    assert unpack_agg(archive_of(folder / "games/heroes2"))["RANGRFRM.BIN"][166:168] == (300).to_bytes(2, "little")


def shipped_with_weidu(folder, pristine, output):
    with zipfile.ZipFile(folder / "slowdrake.zip") as mod:
        files = {name: mod.read(name) for name in mod.namelist() if not name.endswith("/")}
    assert sorted(files) == ["slowdrake/files/7f91.ini", "slowdrake/slowdrake.tp2"]
    assert b"move_scale=4" in files["slowdrake/files/7f91.ini"]
    assert snapshot(folder / "games/infinity") == snapshot(pristine / "infinity")


def undone(folder, pristine, output):
    assert snapshot(folder / "games") == snapshot(pristine) and output.count("undid change") == 4
    assert "redid change 2 " in output


OUTCOMES = {
    "Retime a creature": retimed,
    "Repaint a frame": repainted,
    "Rework an animation": reworked,
    "Recolour a creature": recoloured,
    "Make a GIF, a video or a sprite sheet": filmed,
    "Add a creature": added,
    "Make a variant": varied,
    "Swap a RIFT clip": swapped,
    "Change a clip in Blender": previewed,
    "Ship a mod": shipped,
    "Ship a mod with WeiDU": shipped_with_weidu,
    "Keep a mod in git": kept_in_git,
    "Undo": undone,
}


def follow(commands, folder):
    author = {f"GIT_{role}_{part}": "test" for role in ("AUTHOR", "COMMITTER") for part in ("NAME", "EMAIL")}
    result = sh(f"set -e\n{commands}", folder, **author)
    assert result.returncode == 0, result.stderr
    return result.stdout


@pytest.mark.parametrize("title", GUIDES)
def test_guide(title, tmp_path, pristine_demo):
    OUTCOMES[title](tmp_path, pristine_demo, follow(commands_in(SET_UP) + GUIDES[title], tmp_path))


def test_the_guides_follow_one_another(tmp_path, pristine_demo):
    # After the other guides the changes have other numbers.
    follow(commands_in(SET_UP) + "".join(GUIDES.values()).replace("creaturefs undo 2 ", "creaturefs undo "), tmp_path)
    assert snapshot(tmp_path / "games/heroes2") == snapshot(pristine_demo / "heroes2")


# How the first release's manual added a creature. Scripts may have been made of it.
ADDING_BY_HAND = r"""
for n in 0 1 2 3; do
    convert -size 64x96 xc:none -fill '#0008' -draw 'ellipse 32,48 12,4 0,360' \
        -fill royalblue -draw "circle 32,$((22 + 3 * n)) 42,$((22 + 3 * n))" PNG32:00$n.png
done
mkdir mnt/_sprites/WISP.ICN
cp 00?.png mnt/_sprites/WISP.ICN/
head -c 821 /dev/zero > mnt/_files/WISP.BIN
{
    echo step-time=400
    for action in standing main-move full-move wince dying melee-attack-{up,forward,down}; do
        echo "$action-animation-length=4"
        echo "$action-animation=0,1,2,3"
    done
} > wisp.ini
cp wisp.ini mnt/wisp/frm.ini
sed -i 's|</creatures>|<creature id="3" name-singular="blue wisp" icn="wisp.icn" frm="wisp.bin"/>\n&|' \
    mnt/_files/creatures.xml
ls mnt/blue-wisp/default/walk/forward.gif
"""


def test_a_creature_can_still_be_added_by_hand(tmp_path):
    follow(commands_in(SET_UP) + ADDING_BY_HAND, tmp_path)
    shown = [pixels(path) for path in frames(tmp_path / "mnt/blue-wisp/default/dying/forward")]
    assert len(shown) == 4 and all(frame[0, 0] == 4 and frame[0, -22] >= 10 for frame in shown)
    assert {"WISP.ICN", "WISP.BIN"} <= unpack_agg(archive_of(tmp_path / "games/heroes2")).keys()


def test_the_man_pages_example(tmp_path):
    page = sh(f"MANWIDTH=200 LC_ALL=C man --warnings -l {ROOT}/packaging/creaturefs.1", tmp_path)
    assert page.stderr == ""
    assert "undid change 1" in follow(page.stdout.split("EXAMPLE")[1].split("CAVEATS")[0], tmp_path)


def test_links_between_pages_lead_somewhere():
    for page in (ROOT / "README.md", *(ROOT / "docs").glob("*.md")):
        for target in re.findall(r"\]\(([^):#]+)", page.read_text()):
            assert (page.parent / target).exists(), f"{page.name}: {target}"
    assert all(f"docs/{page.name}" in (ROOT / "README.md").read_text() for page in (ROOT / "docs").glob("*.md"))
