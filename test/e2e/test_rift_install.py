"""A RIFT install: finding names, and saving into it."""
import gzip
import random
import shutil

import pytest

import rift_files as files
from driver import content, names, run, snapshot, wait_until
from rift_files import entry
from rift_scenes import banner, clip

UNARMED, DUAL = files.kfb([(1, clip(1)), (2, clip(2))]), files.kfb([(3, clip(3))])
IDLE = "imp/unarmed/idle/sequence.nif"


def imp(stem="imp", model="imp.nif"):
    return [entry(f"{stem}.kfm", files.kfm(model, {1: "idle", 2: "run", 3: "dual_attack"})),
            entry(f"{stem}.kfb", UNARMED), entry(f"{stem}_dual.kfb", DUAL, packed=False), entry(model, banner())]


@pytest.fixture
def install(tmp_path):
    return files.write_install(tmp_path / "game", [imp()[:2] + [entry("sky.dds", b"DDS sky")], imp()[2:]])


def weapons(point):
    return {creature.name: sorted(path.name for path in creature.iterdir() if path.is_dir())
            for creature in point.point.iterdir() if not creature.name.startswith("_")}


@pytest.mark.parametrize("version, manifest, assets", [(3, "assets64.manifest", "assets"),
                                                       (2, "ASSETS.MANIFEST", "Assets")])
def test_names_come_from_the_content(tmp_path, mount, version, manifest, assets):
    game = files.write_install(tmp_path / "game", [imp(), imp("elf", "elf_refbare.nif")], version, manifest, assets)
    for source in (game, game / manifest):
        point = mount(source)
        assert weapons(point) == {"elf": ["dual", "unarmed"], "imp": ["dual", "unarmed"]}
        assert content(point / "elf/dual/attack/sequence.nif") == clip(3)
        assert content(point / "elf/model.nif") == banner()
        with pytest.raises(OSError):
            (point / IDLE).write_bytes(clip(9))
        point.close()


def test_a_guess_must_be_borne_out_by_the_content(tmp_path, mount):
    extra = [entry("imp_mount.kfb", banner()), entry("ox_whip.kfb", DUAL), entry("ox_whip_crack.kfb", b"DDS "),
             entry("ox.kfm", files.kfm("", {3: "ox_whip_crack"}))]
    point = mount(files.write_install(tmp_path / "game", [imp() + extra], version=2))
    assert weapons(point) == {"imp": ["dual", "unarmed"], "ox": ["whip"]} and "damaged" not in point.log()


def test_a_stem_that_cannot_be_guessed_is_named_after_its_model(tmp_path, mount):
    game = files.write_install(tmp_path / "game", [imp("secret") + [entry("stray.kfb", files.kfb([(7, clip())]))]])
    before, point = snapshot(game), mount(game, options="repack")
    (stray, stray_weapons), named = sorted(weapons(point).items())
    assert stray.startswith("hash-") and stray_weapons == ["unarmed"] and named == ("imp", ["dual", "unarmed"])
    (point / IDLE).write_bytes(clip(9))
    assert files.read_kfb(files.read_asset(game, "secret.kfb"))[0].clip == clip(9)
    point.close()
    run("undo", game)
    assert snapshot(game) == before


@pytest.mark.parametrize("text", [
    b"secret.kfm\n", gzip.compress(b"00000001:\r\n%08x:Secret.KFM\r\n" % files.name_hash("secret.kfm")),
    '# mine\n\n "C:\\art\\secret_dual.kfb" '.encode("utf-16")], ids=["plain", "gzip", "windows"])
def test_a_list_of_names(tmp_path, mount, text):
    game = files.write_install(tmp_path / "game", [imp("secret"), imp("unlisted", "other.nif")])
    (tmp_path / "names").write_bytes(text)
    point = mount(game, options=f"names={tmp_path}/names")
    assert weapons(point) == {"secret": ["dual", "unarmed"]}
    assert names(point / "_files") == ["IMP.NIF", "SECRET.KFB", "SECRET.KFM", "SECRET_DUAL.KFB"]
    assert content(point / "_files/unlisted.kfb") == UNARMED


def test_a_database_gives_names_sets_and_models(tmp_path, mount):
    game = files.write_install(tmp_path / "game", [imp("secret", "gone.nif")[:3] + [
        entry("skin.nif", banner()), entry("secret_whip.kfb", DUAL), entry("secret_crossbow.kfb", DUAL)]])
    database = files.write_database(tmp_path / "telara.db", {
        7305: [files.record(7305, {1: "art\\secret.kfm", 2: "art\\skin.max", 33: "_whip"}), b"\1\16\177"],
        230: [files.record(230, {7: "crossbow"})]})
    point = mount(game, options=f"db={database}")
    assert weapons(point) == {"secret": ["crossbow", "dual", "unarmed", "whip"]}
    assert content(point / "secret/model.nif") == banner()
    assert "dataset 7305: record 1" in point.log()


@pytest.mark.parametrize("option, data, message", [
    ("db", bytes(range(256)), "encrypted"), ("db", b"SQLite format 3\0" + bytes(200), "cannot be read as a telara.db"),
    ("names", gzip.compress(b"imp.kfm\n" * 99)[:-9], "unexpected end"), ("names", b"imp.kfm\n\0\0\0", ":2: a NUL")],
    ids=["encrypted", "broken", "cut", "binary"])
def test_a_bad_hint_fails_the_mount(install, tmp_path, option, data, message):
    (tmp_path / "hint").write_bytes(data)
    assert message in run("-o", f"{option}={tmp_path}/hint", install, tmp_path / "mnt", status=1).stderr


def test_edits_and_loose_files_lie_on_top(install, tmp_path, mount):
    before, point = snapshot(install), mount(install, options=f"edits={tmp_path}/mod")
    (point / IDLE).write_bytes(clip(9))
    assert list(snapshot(tmp_path / "mod")) == ["imp.kfb"] and snapshot(install) == before
    point.close()
    point = mount(install, tmp_path / "mod/imp.kfb")
    assert content(point / IDLE) == clip(9) and weapons(point) == {"imp": ["dual", "unarmed"]}


def test_repack_keeps_to_one_archive_and_undoes_exactly(tmp_path, mount):
    game = files.write_install(tmp_path / "game", [imp() + imp("twin") + imp()[1:2]])
    states, point = [snapshot(game)], mount(game, options="repack")
    for path, distance in ((IDLE, 7), ("imp/dual/attack/sequence.nif", 8), (IDLE, 9)):
        (point / path).write_bytes(clip(distance))
        assert content(point / path) == clip(distance)
        states.append(snapshot(game))
    assert names(game / "assets") == ["assets.001", "assets.002"]
    assert states[-1]["assets/assets.001"] == states[0]["assets/assets.001"]
    assert states[-1]["assets/assets.002"][16] == 3, "the last replaced entry stays, for a crash"
    (point / IDLE).write_bytes(clip(10))
    assert snapshot(game)["assets/assets.002"][16] == 3, "the one before it is still there"
    run("undo", point.point)
    assert files.read_kfb(files.read_asset(game, "imp.kfb"))[0].clip == clip(9)
    assert files.read_asset(game, "twin.kfb") == UNARMED
    run("undo", point.point)
    assert files.read_kfb(files.read_asset(game, "imp.kfb"))[0].clip == clip(7)
    assert snapshot(game)["assets64.manifest"] == states[2]["assets64.manifest"]
    point.close()
    run("undo", "--all", game)
    assert snapshot(game) == states[0]


def test_repack_never_puts_an_id_in_two_archives(install, mount):
    (mount(install, options="repack") / "_files/IMP.KFB").write_bytes(DUAL)
    assert files.read_asset(install, "imp.kfb") == DUAL and names(install / "assets") == ["assets.001", "assets.002"]


def test_the_best_of_several_rows_counts(tmp_path, mount):
    absent, german = entry("imp.kfb", b"not downloaded"), entry("imp.kfb", DUAL, language=3)
    game = files.write_install(tmp_path / "game", [[absent], [german], imp()])
    (game / "assets/assets.001").unlink()
    assert content(mount(game) / IDLE) == clip(1)


def test_a_lost_archive_hides_only_its_own_files(install, mount):
    (install / "assets/assets.002").write_bytes(b"TWAD")
    point = mount(install)
    assert weapons(point) == {"imp": ["unarmed"]} and "IMP_DUAL.KFB" in names(point / "_files")
    assert "assets.002" in point.log() and "IMP_DUAL.KFB: no archive" in point.log()
    run("check", install, status=1)


def test_a_patch_by_the_launcher_shows_and_is_kept(install, mount):
    point = mount(install, options="repack")
    assert content(point / IDLE) == clip(1)
    patched = entry("imp.kfb", files.kfb([(1, clip(5)), (2, clip(6))]))
    (install / "assets/assets.003").write_bytes(files.archive([patched]))
    (install / "new").write_bytes(files.manifest([patched] + imp()[:1] + imp()[2:]))
    (install / "new").replace(install / "assets64.manifest")
    wait_until(lambda: (point / IDLE).read_bytes() == clip(5))
    (point / IDLE).write_bytes(clip(9))
    assert [group.clip for group in files.read_kfb(files.read_asset(install, "imp.kfb"))] == [clip(9), clip(6)]


def test_damaged_indexes_get_an_answer(install):
    chance, statuses = random.Random(1), set()
    for path in [install / "assets64.manifest", install / "assets/assets.001"] * 20:
        sound = path.read_bytes()
        data = bytearray(sound)
        for _ in range(4):
            data[chance.randrange(chance.choice((48, 400)))] = chance.choice((0, 1, 0x7F, 0xFF))
        path.write_bytes(data)
        statuses.add(run("check", install, status=None).returncode)
        path.write_bytes(sound)
    assert statuses == {0, 1}


def test_the_assembled_install_with_the_real_list(corpus, tmp_path, mount):
    real = corpus / "rift/corpus"
    game = shutil.copytree(real / "assembled/install", tmp_path / "game")
    point = mount(game, options=f"names={real}/rift/single-entries.dat,db={real}/assembled/telara-plain.db")
    assert weapons(point) == {"archer": ["ranged_bow", "unarmed"]} and "warning" not in point.log()
