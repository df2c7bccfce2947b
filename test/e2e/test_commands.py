"""The command line: usage, sources of every kind, export and check."""
import os
import pty
import shutil
import subprocess

import pytest

from driver import PROGRAM, TIMEOUT, content, kept, mount_points, names, run, sh, snapshot, wait_until
from heroes2_files import archive_of, pack_agg, set_keys, step_time, unpack_agg

CREATURES = ["ember-drake", "hooded-ranger", "tusk-brute"]


def test_help_and_version():
    assert all(word in run("--help").stdout for word in ("unmount", "export", "edits=DIR", "up=y|z"))
    assert run("--version").stdout.startswith("creaturefs 1.")


@pytest.mark.parametrize(
    "words",
    [
        "",
        "only-one",
        "--nonsense a b",
        "-o nonsense a b",
        "-o cache=lots a b",
        "-o edits a b",
        "-o up=x a b",
        "sync",
        "sync a b",
        "export a",
        "check --all a",
        "a b -o",
        "-o edits=x,repack a b",
    ],
)
def test_wrong_usage_exits_2(words, tmp_path):
    assert "creaturefs --help" in run(*words.split(), status=2, cwd=tmp_path).stderr
    assert not names(tmp_path)


def test_plain_sentences_for_what_cannot_be_mounted(game, tmp_path):
    (tmp_path / "letters").mkdir()
    (tmp_path / "letters/dear.txt").write_text("no game here")
    for words, sentence in [
        (["letters", "mnt"], "letters is no game"),
        (["letters/dear.txt", "mnt"], "dear.txt is no game"),
        (["absent", "mnt"], "absent: No such file"),
        ([game, game / "mnt"], "lies inside"),
        ([game, "."], "lies above"),
        (["-o", "edits=mod", game, "mod/mnt"], "lies inside"),
        (["export", game, game / "out"], "lies inside"),
        ([game, "letters/dear.txt"], "is a file"),
        (["sync", "letters"], "not a creaturefs mount point"),
    ]:
        assert sentence in run(*words, status=1, cwd=tmp_path).stderr
    assert names(tmp_path) == ["heroes2", "letters"] and names(game) == ["DATA"]


def test_two_games_at_once_are_refused(demo, tmp_path):
    assert "one mount shows one game" in run(demo("heroes2"), demo("infinity"), tmp_path / "mnt", status=1).stderr


def test_a_missing_fuse_device_is_named(game, tmp_path):
    result = sh(
        "unshare -rm true || exit 77; unshare -rm sh -c 'mount -t tmpfs none /dev; creaturefs heroes2 mnt'", tmp_path
    )
    if result.returncode == 77:
        pytest.skip("no private mount namespace to hide the device in")
    assert result.returncode == 1 and "/dev/fuse is missing" in result.stderr


def test_the_daemon_detaches_and_unmount_waits_for_it(game, tmp_path):
    # With standard input closed, an archive must not end up as descriptor 0.
    assert sh("creaturefs heroes2 'new/my mount' -o noatime,cache=8 0<&-", tmp_path).returncode == 0
    point = tmp_path / "new/my mount"
    assert names(point) == ["_files", "_log.txt", "_sprites", *CREATURES]
    assert "already shows" in run(game, point, status=1).stderr
    (point / "notes.txt").write_text("mine")
    with open(point / "_log.txt"):
        assert "still in use" in run("unmount", point, status=1).stderr
    run("unmount", point)
    assert not names(point) and kept(game, "scratch") == [b"mine"]


def test_the_usual_fuse_options(game, mount):
    served = mount(game, options="gid=77,umask=027,max_read=8192,kernel_cache,attr_timeout=1,noexec,fsname=a\\,b")
    facts = (served / "tusk-brute/frm.ini").stat()
    assert (facts.st_gid, facts.st_mode & 0o777) == (77, 0o640) and len(content(served / "_files/BRUTE.ICN")) > 8192
    assert os.statvfs(served.point).f_flag & os.ST_NOEXEC


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can run mount")
def test_mount_by_type(game, tmp_path):
    result = sh(
        "mkdir mnt && mount.fuse3 heroes2 mnt -t creaturefs -o rw,nofail,cache=8 && ls mnt && umount mnt", tmp_path
    )
    assert result.returncode == 0 and "tusk-brute" in result.stdout, result.stderr


def test_a_dead_mount_is_cleared(game, mount):
    dead = mount(game)
    dead.daemon.kill()
    dead.daemon.wait()
    run(game, dead.point)
    assert "tusk-brute" in names(dead.point)
    run("unmount", dead.point)
    dead.close(status=None)


def test_a_signal_unmounts(game, mount):
    served = mount(game)
    served.daemon.terminate()
    assert served.daemon.wait(TIMEOUT) == 0 and str(served.point) not in mount_points()


def test_every_kind_of_source(game, mount, tmp_path):
    stored = unpack_agg(archive_of(game))
    loose = tmp_path / "far/mod"
    loose.mkdir(parents=True)
    (loose / "Goblin.icn").write_bytes(stored["BRUTE.ICN"])
    (loose / "goblnfrm.BIN").write_bytes(stored["BRUTEFRM.BIN"])
    renamed = shutil.copy(archive_of(game), game / "DATA/old.bak")
    for source, shown in [
        (game, CREATURES),
        (game / "DATA", CREATURES),
        (archive_of(game), CREATURES),
        (renamed, CREATURES),
        (loose, ["goblin"]),
        (loose / "goblnfrm.BIN", ["goblin"]),
    ]:
        assert names(mount(source, options="ro").point)[3:] == shown, source


def test_precedence_and_where_changes_go(game, mount, tmp_path):
    stored = unpack_agg(archive_of(game))
    pack_agg(game / "DATA/heroes2x.agg", {"A.82M": b"expansion", "B.82M": b"expansion"})
    top = pack_agg(game / "DATA/Ironfist.agg", {"a.82m": b"ironfist"})
    pack_agg(archive_of(game), stored | {"A.82M": b"base", "B.82M": b"base", "C.82M": b"base"})
    served = mount(game)
    assert [content(served / f"_files/{name}.82M") for name in "ABC"] == [b"ironfist", b"expansion", b"base"]
    for name in "abcd":
        (served / f"_files/{name}.82m").write_bytes(b"new")
    assert unpack_agg(top) == {"a.82m": b"new", "D.82M": b"new"}
    assert unpack_agg(game / "DATA/heroes2x.agg") == {"A.82M": b"expansion", "B.82M": b"new"}
    assert unpack_agg(archive_of(game)) == stored | {"A.82M": b"base", "B.82M": b"base", "C.82M": b"new"}
    assert "D.82M" in names(served / "_files") and "d.82m" not in names(served / "_files")


def test_a_later_source_hides_an_earlier_one(game, mount, tmp_path):
    mod = tmp_path / "mod"
    mod.mkdir()
    (mod / "brutefrm.bin").write_bytes(unpack_agg(archive_of(game))["RANGRFRM.BIN"])
    served = mount(game, mod)
    assert "step-time=480" in (served / "tusk-brute/frm.ini").read_text()
    set_keys(served / "tusk-brute/frm.ini", step_time=1)
    set_keys(served / "ember-drake/frm.ini", step_time=2)
    assert (
        (mod / "brutefrm.bin").read_bytes()[162] == 1
        and step_time(game) == 640
        and step_time(game, "DRAKEFRM.BIN") == 2
    )
    served.close()
    run("undo", mod)
    assert step_time(game, "DRAKEFRM.BIN") == 560


def test_export_is_the_tree(game, mount, tmp_path):
    run("export", game, tmp_path / "out")
    run("export", game, tmp_path / "out")
    served = mount(game)
    left_out = "-x _files -x _log.txt -x animation.aseprite"
    assert sh(f"diff -r --no-dereference {left_out} out {served.point}", tmp_path).returncode == 0
    assert os.readlink(tmp_path / "out/tusk-brute/_sprites/BRUTE.ICN") == "../../_sprites/BRUTE.ICN"
    assert names(tmp_path / "out") == ["_sprites", *CREATURES]


@pytest.mark.parametrize(
    "glob, wanted",
    [
        ("*/frm.ini", [f"{name}/frm.ini" for name in CREATURES]),
        (
            "BRUTE/default/standing/",
            [f"tusk-brute/default/standing/forward{end}" for end in (".gif", "/000.png", "/sequence.ini")],
        ),
        ("*drake*dying*.gif", ["ember-drake/default/dying/forward.gif"]),
    ],
)
def test_export_only(game, tmp_path, glob, wanted):
    run("export", "--only", glob, game, tmp_path / "out")
    assert sorted(snapshot(tmp_path / "out")) == wanted
    assert all(names(path) for path in (tmp_path / "out").rglob("*") if path.is_dir())


@pytest.mark.parametrize(
    "which, glob, wanted",
    [
        ("infinity", "CEFR1/long-sword+shield-d1/walk/s.gif", "ranger-cefr1/long-sword+shield-d1/walk/s.gif"),
        ("rift", "sentinel+pauldrons/*del.glb", "sentinel+pauldrons/model.glb"),
    ],
)
def test_export_only_reaches_unlisted_folders(demo, tmp_path, which, glob, wanted):
    run("export", "--only", glob, demo(which), tmp_path / "out")
    assert list(snapshot(tmp_path / "out")) == [wanted]


def test_export_that_matches_nothing_fails(game, tmp_path):
    assert (
        "no path in the tree matches dragon"
        in run("export", "--only", "dragon", game, tmp_path / "out", status=1).stderr
    )


def test_export_does_not_write_through_symlinks(game, tmp_path):
    (tmp_path / "out/ember-drake").mkdir(parents=True)
    (tmp_path / "precious").write_text("mine")
    (tmp_path / "out/ember-drake/frm.ini").symlink_to(tmp_path / "precious")
    run("export", game, tmp_path / "out")
    assert (tmp_path / "precious").read_text() == "mine"


@pytest.mark.parametrize("command, doing", [("check", b"checking: "), ("export", b"exporting: ")])
def test_progress_shows_only_on_a_terminal(game, tmp_path, command, doing):
    words = [command, game, *([tmp_path / "out"] if command == "export" else [])]
    assert run(*words).stderr == ""
    ours, theirs = pty.openpty()
    subprocess.run([PROGRAM, *words], stderr=theirs, stdout=subprocess.DEVNULL, timeout=TIMEOUT, check=True)
    assert doing in os.read(ours, 4096)
    os.close(ours)
    os.close(theirs)


def test_demo_does_not_overwrite(game, tmp_path):
    before = snapshot(game)
    assert "may hold your edits" in run("demo", tmp_path, status=1).stderr and snapshot(game) == before


def test_the_kernel_is_made_to_forget_paths(game, mount):
    """A walk over more paths than a small cache allows still sees them all, twice."""
    stored = unpack_agg(archive_of(game))
    pack_agg(archive_of(game), stored | {f"S{number}.ICN": stored["RANGER.ICN"] for number in range(1000)})
    served = mount(game, options="cache=1")
    counts = [sh("find _sprites -name '*.png' -size +0 | wc -l", served.point).stdout for _ in range(2)]
    assert counts[0] == counts[1] and int(counts[0]) > 60000
    wait_until(lambda: content(served / "_sprites/S0.ICN/001.png") == content(served / "_sprites/RANGER.ICN/001.png"))
