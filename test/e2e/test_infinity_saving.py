"""Saving into an Infinity Engine game, judged by the files on disk."""
import re
import shutil
import struct

import pytest

from driver import content, frames, pixels, repaint, run, snapshot
from infinity_files import (FILLER, Bam, bif_members, drawing, folders, make_bam, make_ini, make_plt, numbered_bam,
                            plain_bif, read_ini, write_files, write_game)

BASILISK = {"MBASG1.BAM": numbered_bam(48, compressed=True), "7100.INI": make_ini("monster_old", resref="MBAS"),
            "MBASG2.BAM": numbered_bam(24)}


def stored(path):
    return Bam(path.read_bytes())


def refusal(path, save):
    with pytest.raises(OSError):
        save(path)
    return path.with_name(path.name + ".error.txt").read_text()


def with_frames(path, numbers):
    path.write_text(re.sub(r"(?m)^frames=.*", "frames=" + ",".join(map(str, numbers)), path.read_text()))


def test_a_save_goes_to_override_and_undo_removes_it(mount, tmp_path):
    game = write_game(tmp_path / "game", BASILISK)
    before = snapshot(game)
    tree = mount(game)
    repaint(tree / "mbas/default/walk/w/001.png", {(-2, 0): 77})
    tree.sync()
    after = snapshot(game)
    saved = after.pop("override/mbasg1.bam")
    assert after == before and saved.startswith(b"BAMC")
    assert Bam(saved).cycle(2) == [drawing(2), drawing(2, 1) | {(-2, 0): 77}]
    run("undo", tree.point)
    assert snapshot(game) == before


@pytest.mark.parametrize("container", ["BIFF", "BIFC", "CBF"])
def test_repack_keeps_the_container_and_the_key_follows(container, mount, tmp_path):
    game = write_game(tmp_path / "game", BASILISK, container)
    archive, = (game / "data").iterdir()
    old, old_key = archive.read_bytes(), (game / "chitin.key").read_bytes()
    tree = mount(game, options="repack")
    for path in ("attack-1/s/000.png", "walk/s/000.png", "walk/n/000.png"):
        repaint(tree / "mbas/default" / path, {(-3, 2): 77})
    tree.close()
    new = archive.read_bytes()
    walk, ini, attack = bif_members(new)
    assert new[:8] == old[:8] and ini == BASILISK["7100.INI"] and not (game / "override").exists()
    assert Bam(walk).cycle(4)[0][-3, 2] == Bam(attack).cycle(0)[0][-3, 2] == 77
    assert (game / "chitin.key").read_bytes() == old_key[:24] + struct.pack("<I", len(plain_bif(new))) + old_key[28:]
    run("undo", "--all", game)
    assert plain_bif(archive.read_bytes()) == plain_bif(old) and (game / "chitin.key").read_bytes() == old_key


def test_mirrored_and_layer_frames_reach_their_own_files(mount, tmp_path):
    mod = write_files(tmp_path / "mod", {"MSKAWK.BAM": numbered_bam(5), "MSKAAWK.BAM": numbered_bam(5, x=-9)})
    tree = mount(mod)
    with pytest.raises(OSError):
        repaint(tree / "mska/axe/walk/e/000.png", {(0, 0): 77})
    repaint(tree / "mska/axe/walk/e/layer/000.png", {(4, -1): 77})
    tree.sync()
    assert stored(mod / "MSKAAWK.BAM").cycle(2)[0] == drawing(2, x=-9) | {(-5, -1): 77}
    assert (mod / "MSKAWK.BAM").read_bytes() == numbered_bam(5)
    assert pixels(tree / "mska/axe/walk/w/000.png")[-5, -1] == 77


def test_a_whole_picture_is_cut_back_into_its_parts(mount, tmp_path):
    filler = make_bam([[FILLER, FILLER]] * 16, colours=[(9, 9, 9)] * 256)
    mod = write_files(tmp_path / "mod", {"MTANG11.BAM": numbered_bam(16, x=-20), "MTANG12.BAM": numbered_bam(16, x=20),
                                         "MTANG13.BAM": filler})
    tree = mount(mod)
    repaint(tree / "mtan/default/walk/e/000.png", {(15, 2): 77, (-21, -2): 0})
    tree.sync()
    assert stored(mod / "MTANG11.BAM").cycle(4)[0] == drawing(4, x=-20) | {(-16, 2): 77}
    assert stored(mod / "MTANG12.BAM").cycle(4)[0].keys() == drawing(4, x=20).keys() - {(20, -2)}
    assert (mod / "MTANG13.BAM").read_bytes() == filler


def test_shared_filler_is_never_painted_but_an_erased_frame_can_be(mount, tmp_path):
    mod = write_files(tmp_path / "mod", {
        "MBASG1.BAM": make_bam([[drawing(0), FILLER], [FILLER], [drawing(2), drawing(2, 1)]])})
    tree = mount(mod)
    assert "nothing here" in refusal(tree / "mbas/default/walk/s/001.png", lambda path: repaint(path, {(0, 0): 7}))
    frame = tree / "mbas/default/walk/w/001.png"
    for change, wanted in ((dict.fromkeys(drawing(2), 0), {}), (drawing(5), drawing(5))):
        repaint(frame, change)
        tree.sync()
        assert stored(mod / "MBASG1.BAM").cycle(2)[1] == pixels(frame) == wanted


def test_a_characters_get_hit_reaches_both_files(mount, tmp_path):
    hit = [[drawing(side, step) for step in range(2)] for side in range(9)]
    mod = write_files(tmp_path / "mod", {"CHMB1G14.BAM": make_bam([[]] * 36 + hit),
                                         "CHMB1G15.BAM": make_bam([[FILLER]] * 36 + hit + [[drawing(50)]] * 9)})
    tree = mount(mod)
    repaint(tree / "chmb1/default/get-hit/s/000.png", {(0, 0): 77})
    with_frames(tree / "chmb1/default/get-hit/s/sequence.ini", [1, 0, 0])
    for name in ("CHMB1G14.BAM", "CHMB1G15.BAM"):
        assert stored(mod / name).cycle(36) == [drawing(0, 1)] + [drawing(0) | {(0, 0): 77}] * 2


def test_the_line_frames_changes_one_cycle_or_its_pair(mount, tmp_path):
    mod = write_files(tmp_path / "mod", {**BASILISK, "MCARG1.BAM": make_bam([[drawing(n // 2)] for n in range(16)])})
    tree = mount(mod)
    cycles = stored(mod / "MBASG1.BAM").cycles
    cycles[1] = [9, 2, 2]
    with_frames(tree / "mbas/default/walk/sw/sequence.ini", cycles[1])
    assert stored(mod / "MBASG1.BAM").cycles == cycles and len(frames(tree / "mbas/default/walk/sw")) == 3
    assert "96 is past the last" in refusal(tree / "mbas/default/walk/s/sequence.ini", lambda p: with_frames(p, [96]))
    with_frames(tree / "mcar/default/walk/sw/sequence.ini", [1, 0])
    assert stored(mod / "MCARG1.BAM").cycles[:5] == [[0], [0], [1, 0], [1, 0], [2]]


def test_parts_that_hold_only_filler_follow_the_line_frames(mount, tmp_path):
    mod = write_files(tmp_path / "mod", {"MDEMG111.BAM": numbered_bam(9), "MDEMG121.BAM": make_bam([[FILLER] * 2] * 9)})
    with_frames(mount(mod) / "mdem/default/walk/sse/sequence.ini", [3, 2, 3])
    assert stored(mod / "MDEMG111.BAM").cycles[:3] == [[0, 1], [3, 2, 3], [4, 5]]
    assert stored(mod / "MDEMG121.BAM").cycles[:3] == [[0, 0], [0, 0, 0], [0, 0]]


def test_a_slot_ini_is_stored_as_typed_and_the_tree_follows(mount, tmp_path):
    game = write_game(tmp_path / "game", {**BASILISK, "OTHERG1.BAM": numbered_bam(48)})
    tree = mount(game)
    typed = BASILISK["7100.INI"] + b"// slower\nmove_scale=3\n"
    (tree / "mbas/7100.ini").write_bytes(typed)
    tree.sync()
    assert (game / "override/7100.ini").read_bytes() == typed
    cause = refusal(tree / "mbas/7100.ini", lambda path: path.write_bytes(typed + b"false_color=yes\n"))
    assert "7100.ini:5: false_color" in cause
    (tree / "mbas/7100.ini").write_bytes(typed.replace(b"MBAS", b"OTHER"))
    tree.sync()
    assert read_ini(tree / "other/creature.ini")["slots"] == "7100"


def test_a_palette_edit_changes_that_colour_alone(mount, tmp_path):
    mod = write_files(tmp_path / "mod", BASILISK)
    tree = mount(mod)
    palette = tree / "_sprites/MBASG2.BAM/palette.gpl"
    palette.write_text(re.sub(r"(?m)^ *9 +63 +246\b", "1 2 30", palette.read_text()))
    tree.sync()
    old, new = Bam(BASILISK["MBASG2.BAM"]), stored(mod / "MBASG2.BAM")
    old.colours[9] = (1, 2, 30)
    assert (new.colours, new.cycles, new.cycle(3)) == (old.colours, old.cycles, old.cycle(3))


def test_a_new_bam_takes_its_palette_and_plays_its_frames(mount, tmp_path):
    game = write_game(tmp_path / "game", BASILISK)
    tree = mount(game)
    with pytest.raises(OSError):
        (tree / "_sprites/NINELETTR.BAM").mkdir()
    (tree / "_sprites/NEW.BAM").mkdir()
    for frame in frames(tree / "mbas/default/walk/w"):
        shutil.copyfile(frame, tree / "_sprites/NEW.BAM" / frame.name)
    shutil.copyfile(frame, tree / "_sprites/MBASG2.BAM/048.png")
    tree.sync()
    new, grown = stored(game / "override/new.bam"), stored(game / "override/mbasg2.bam")
    assert new.cycle(0) == [drawing(2), drawing(2, 1)] and new.colours[2:] == grown.colours[2:]
    assert content(tree / "_sprites/NEW.BAM/001.png") == content(frame)
    assert grown.frame(48) == drawing(2, 1) and grown.cycles == Bam(BASILISK["MBASG2.BAM"]).cycles


def test_files_copied_in_become_a_creature(mount, tmp_path):
    tree = mount(write_game(tmp_path / "game", BASILISK))
    (tree / "_files/µA#G1.BAM").write_bytes(numbered_bam(48))
    tree.sync()
    assert folders(tree.point) == ["mbas", "µa#"]
    assert "offset 24" in refusal(tree / "_files/CUT.BAM", lambda path: path.write_bytes(numbered_bam(48)[:99]))


def test_a_plt_is_painted_in_materials_and_shades(mount, tmp_path):
    rows = [[(100, 6), (255, 3)], [(9, 135), (99, 128)]]
    mod = write_files(tmp_path / "mod", {"DOLL.PLT": make_plt(rows)})
    tree = mount(mod)
    repaint(tree / "_sprites/DOLL.PLT/000.png", {(-1, -1): (0, 51, 0, 255)})
    tree.sync()
    rows[0][0] = (50, 1)
    assert (mod / "DOLL.PLT").read_bytes() == make_plt(rows)


def test_a_bam_v2_is_refused_with_the_reason(mount, demo):
    game = demo("infinity")
    before = snapshot(game)
    tree = mount(game)
    picture = content(tree / "_sprites/MTSKSD.BAM/000.png")
    with pytest.raises(OSError):
        (tree / "_sprites/BANNER.BAM/000.png").write_bytes(picture)
    assert "BAM V2" in tree.log() and snapshot(game) == before
