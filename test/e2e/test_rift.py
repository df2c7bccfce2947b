"""RIFT's loose files: names, reading and saving."""
import os

import pytest

import rift_files as files
from driver import content, names, run, sh, snapshot
from rift_scenes import banner, clip

ACTIONS = {1: "imp_unarmed_idle", 2: "imp_unarmed_run", 3: "imp_dual_attack"}


def folders(folder):
    return [name for name in names(folder) if (folder / name).is_dir() and name != "_files"]


@pytest.fixture
def game(tmp_path):
    return files.write_folder(tmp_path / "game", {
        "imp.kfm": files.kfm("art\\imp.nif", ACTIONS), "imp.nif": banner(),
        "Imp.KFB": files.kfb([(2, clip(2)), (1, clip(1))], level=1), "imp_dual.kfb": files.kfb([(3, clip(3))])})


def test_the_tree(game, mount):
    point = mount(game)
    assert names(point.point) == ["_files", "_log.txt", "imp"]
    assert names(point / "imp") == [".directory", "creature.ini", "dual", "folder.png", "model.glb", "model.nif",
                                    "unarmed"]
    assert names(point / "imp/unarmed") == ["idle", "run"]
    assert content(point / "imp/dual/attack/sequence.nif") == clip(3)
    assert content(point / "imp/dual/attack/triggers.bin") == b"3"
    assert content(point / "IMP/model.nif") == banner()
    lines = (point / "imp/unarmed/run/sequence.ini").read_text().splitlines()
    assert {"[sequence]", "id=2", "name=imp_unarmed_run", "file=IMP.KFB", "duration=1.000000", "cycle=clamp",
            "text-key-1=0.250000 start"} <= set(lines)
    assert point.log() == ""


def test_every_kfm_variant(tmp_path, mount):
    endings = {"none": b"", "empty": bytes(4), "group": files.ONE_KFM_GROUP}
    cases = [(variant, ending) for variant in files.KFM_RECORDS for ending in endings.values()] + [("rift", b"?" * 7)]
    for number, (variant, ending) in enumerate(cases):
        files.write_folder(tmp_path / "game", {
            f"c{number}.kfm": files.kfm("x.nif", {1: f"c{number}_idle", 2: "run"}, variant, ending),
            f"c{number}.kfb": files.kfb([(1, clip()), (2, clip())])})
    point = mount(tmp_path / "game")
    for number, case in enumerate(cases):
        assert names(point / f"c{number}/unarmed") == ["idle", "run"], case


def test_names_of_creatures_weapons_and_actions(tmp_path, mount):
    one = files.kfb([(1, clip())])
    labels = {1: "Elf_Idle", 2: "elf_unarmed_idle", 3: "elf_", 4: "../a/b\n\xe9", 5: "run"}
    point = mount(files.write_folder(tmp_path / "game", {
        "elf.kfm": files.kfm("", labels), "elf.kfb": files.kfb([(key, clip(key)) for key in (1, 2, 3, 4, 5, 5, 77)]),
        "elf_crossbow.kfb": one, "elf_unarmed.kfb": one, "elf_medium_dual.kfb": one, "elf_empty.kfb": files.kfb([]),
        "elf_king.kfm": files.kfm("", {}), "elf_king_mount.kfb": one, "lone_wolf.kfb": one, "ox_2h_staff.kfb": one}))
    assert {name: folders(point / name) for name in folders(point.point)} == {
        "elf": ["crossbow", "unarmed", "unarmed-2"], "elf_king": ["mount"], "elf_medium": ["dual"],
        "lone_wolf": ["unarmed"], "ox": ["2h_staff"]}
    assert names(point / "elf/unarmed") == ["%2fa%2fb%0a\xe9", "3", "77", "idle-1", "idle-2", "run", "run-2"]
    assert names(point / "ox/2h_staff/1") == ["sequence.glb", "sequence.ini", "sequence.nif", "triggers.bin"]
    assert len((point / "elf/unarmed/%2fa%2fb%0a\xe9/sequence.ini").read_bytes().splitlines()) == \
        len((point / "elf/unarmed/run/sequence.ini").read_bytes().splitlines())


def test_a_save_changes_one_group_and_undo_takes_it_back(game, mount):
    before, point = snapshot(game), mount(game)
    neighbour = (point / "imp/unarmed/run/sequence.nif").stat().st_mtime_ns
    picture = content(point / "imp/unarmed/idle/s/010.png")
    (point / "imp/unarmed/idle/sequence.nif").write_bytes(clip(9))
    (point / "imp/unarmed/idle/triggers.bin").write_bytes(b"\0new")
    run_group, idle = files.read_kfb((game / "Imp.KFB").read_bytes())
    assert run_group == files.read_kfb(before["Imp.KFB"])[0]
    assert idle[:3] == (1, clip(9), b"\0new") and idle.stored[:2] == run_group.stored[:2]
    assert content(point / "imp/unarmed/idle/sequence.nif") == clip(9)
    assert content(point / "imp/unarmed/idle/s/010.png") != picture
    assert (point / "imp/unarmed/run/sequence.nif").stat().st_mtime_ns == neighbour
    run("undo", "--all", point.point)
    assert snapshot(game) == before and content(point / "imp/unarmed/idle/sequence.nif") == clip(1)


@pytest.mark.parametrize("data, cause", [(clip(9)[:-1], "root blocks"), (clip(9) + b"\0", "follow the end"),
                                         (b"hello\n", "not a NIF")], ids=["short", "long", "text"])
def test_what_is_not_one_nif_is_refused(game, mount, tmp_path, data, cause):
    before, point = snapshot(game), mount(game)
    (tmp_path / "bad").write_bytes(data)
    for target in ("imp/unarmed/idle/sequence.nif", "imp/model.nif"):
        assert sh(f'cp "$BAD" {target}', point.point, BAD=tmp_path / "bad").returncode != 0
        point.sync()
        told = (point / f"{target}.error.txt").read_text()
        assert cause in told or "cut short" in told
    assert snapshot(game) == before


def test_saving_a_clip_unchanged_keeps_its_compressed_bytes(tmp_path, mount):
    game = files.write_folder(tmp_path / "game", {"ox.kfb": files.kfb([(1, clip())], level=0)})
    before = snapshot(game)
    (mount(game) / "ox/unarmed/1/sequence.nif").write_bytes(clip())
    assert snapshot(game) == before


def test_versions_with_no_size_table(tmp_path, mount):
    known, unknown = files.Nif((20, 0, 0, 4)), files.Nif((20, 0, 0, 4))
    known = known.finish(known.add("NiFloatsExtraData", known.string("x") + files.listed("i", [1, 0, 5, 5])))
    unknown = unknown.finish(unknown.add("NiCamera", b"anything at all"))
    game = files.write_folder(tmp_path / "game", {"ox.kfb": files.kfb([(1, clip())], version=(20, 0, 0, 4))})
    point = mount(game)
    target = point / "ox/unarmed/1/sequence.nif"
    for data in (known, unknown):
        target.write_bytes(data)
        assert content(target) == data
    assert "only the file's end was checked" in point.log()
    # The first of these ends as a footer would.
    for data in (known[:-16], unknown[:-3]):
        with pytest.raises(OSError):
            target.write_bytes(data)
    point.close()
    assert (game / "ox.kfb").read_bytes() == files.kfb([(1, unknown)], version=(20, 0, 0, 4))


def test_damage_stays_where_it_is(game, mount):
    def spoil_one(data, level):
        return files.zlib.compress(data, level)[:-9 if data == clip(1) else None]
    files.write_folder(game, {"Imp.KFB": files.kfb([(1, clip(1)), (2, clip(2)), (5, clip(2)[:-20])], pack=spoil_one),
                              "imp_dual.kfb": files.kfb([(3, clip())])[:-30], "imp.nif": banner()[:500]})
    result = run("check", game, status=1)
    for part in ("IMP.KFB: animation 1", "IMP_DUAL.KFB: block", "IMP.NIF", "Version 20.6.0.0", "NiBinaryExtraData"):
        assert part in result.stdout + result.stderr
    point = mount(game)
    assert names(point / "imp") == ["creature.ini", "model.nif", "unarmed"]
    assert names(point / "imp/unarmed/run") == ["sequence.glb", "sequence.ini", "sequence.nif", "triggers.bin"]
    assert names(point / "imp/unarmed/5") == ["sequence.ini", "sequence.nif", "triggers.bin"]
    assert content(point / "imp/unarmed/5/sequence.nif") == clip(2)[:-20]
    assert all(name in point.log() for name in ("IMP.NIF", "IMP_DUAL.KFB", "IMP.KFB: animation 5"))
    (point / "imp/unarmed/idle/sequence.nif").write_bytes(clip(1))
    (point / "imp/model.nif").write_bytes(banner())
    assert "s.gif" in names(point / "imp/unarmed/idle")


def test_a_new_kfb_becomes_a_weapon(game, mount):
    point = mount(game)
    (point / "_files/IMP_MOUNT.KFB").write_bytes(files.kfb([(8, clip())]))
    assert names(point / "imp/mount") == ["8"] and "imp_mount.kfb" in os.listdir(game)


def test_the_demo_is_sound(demo, mount):
    game = demo("rift")
    run("check", game)
    point = mount(game)
    assert {name: names(point / "sentinel" / name) for name in folders(point / "sentinel")} == {
        "2h_staff": ["attack", "idle"], "unarmed": ["die", "idle", "run", "wave"]}


def test_real_clips_survive_a_round_of_swaps(corpus, tmp_path, mount):
    real = corpus / "rift/corpus"
    game = files.write_folder(tmp_path / "game", {"a.kfb": (real / "assembled/loose/archer_verbatim.kfb").read_bytes()})
    point = mount(game)
    actions = sorted((point / "a/unarmed").iterdir())
    clips = [content(action / "sequence.nif") for action in actions]
    assert set(clips) == {path.read_bytes() for path in (real / "civ4-archer").glob("*.kf")}
    for action, other in zip(actions, clips[1:] + clips):
        (action / "sequence.nif").write_bytes(other)
    saved = {str(group.id): group.clip for group in files.read_kfb((game / "a.kfb").read_bytes())}
    assert [saved[action.name] for action in actions] == clips[1:] + clips[:1]
    assert point.log() == ""
