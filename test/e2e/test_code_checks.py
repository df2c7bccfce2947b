"""The checks of the code's layout, and the test runner: each passes what is right and can fail."""
import shutil
from pathlib import Path

import pytest

from driver import PROGRAM, ROOT, sh

LAYERED = {
    "include/creaturefs/base/map.h": [],
    "include/creaturefs/heroes2/game.h": ['"creaturefs/tree/tree.h"'],
    "include/creaturefs/infinity/bam.h": ['"creaturefs/image/sprite.h"'],
    "include/creaturefs/infinity/slot.h": ['"creaturefs/infinity/bam.h"'],
    "src/cli/main.c": ['"creaturefs/heroes2/game.h"', "<sys/stat.h>"],
    "src/image/gif.c": ['"creaturefs/base/map.h"'],
    "src/infinity/creature/slot.c": ['"infinity/source/key.h"', '"creaturefs/infinity/bam.h"'],
    "src/infinity/format/bam.c": ['"bam_layout.h"', '"infinity/format/bam_layout.h"'],
    "src/infinity/format/bam_layout.h": [],
    "src/infinity/game.c": ['"infinity/view/nodes.h"'],
    "src/mount/loop.c": ["<fuse_lowlevel.h>"],
    "src/rift/scene/clip.c": ['"rift/format/nif.h"'],
    "src/store/history/undo.c": ['"creaturefs/store/source.h"'],
    "src/store/store.c": ['"store/history/undo.h"'],
    "src/tree/tree.c": ['"creaturefs/store/store.h"'],
    "test/unit/test_base.c": [],
}


def append(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    with open(path, "a") as file:
        file.write(text)


@pytest.fixture
def project(tmp_path):
    """A small project that keeps every rule."""
    shutil.copytree(ROOT / "scripts", tmp_path / "scripts")
    for name, headers in LAYERED.items():
        append(tmp_path / name, "".join(f"#include {header}\n" for header in headers))
    assert complaints(tmp_path) == []
    return tmp_path


def complaints(folder, command="scripts/check-layers"):
    result = sh(command, folder)
    assert result.returncode == (1 if result.stderr else 0), result.stderr
    return result.stderr.splitlines()


@pytest.mark.parametrize("file, header, cause", [
    ("src/tree/tree.c", '"creaturefs/heroes2/game.h"', "tree may not include"),
    ("src/rift/scene/clip.c", '"creaturefs/heroes2/game.h"', "rift may not include"),
    ("src/image/gif.c", '"creaturefs/store/store.h"', "image may not include"),
    ("src/cli/main.c", "<fuse_lowlevel.h>", "only src/mount"),
    ("include/creaturefs/base/map.h", '"../tree/tree.h"', "private headers"),
    ("src/infinity/format/bam.c", '"infinity/source/key.h"', "infinity/format lies below infinity/source"),
    ("src/infinity/format/bam.c", '"creaturefs/infinity/slot.h"', "infinity/format lies below infinity/creature"),
    ("include/creaturefs/infinity/bam.h", '"creaturefs/infinity/slot.h"', "lies below infinity/creature"),
    ("src/rift/scene/clip.c", '"rift/source/archive.h"', "rift/scene lies below rift/source"),
    ("src/store/history/undo.c", '"store/layers.h"', "store/history lies below store,"),
    ("src/tree/tree.c", '"store/history/undo.h"', "private to src/store"),
    ("src/cli/main.c", "<infinity/format/bam_layout.h>", "private to src/infinity"),
    ("src/infinity/game.c", '"format/bam_layout.h"', "as infinity/format/bam_layout.h"),
    ("include/creaturefs/infinity/bam.h", '"infinity/format/bam_layout.h"', "a public header may not"),
])
def test_the_layer_check_finds_a_wrong_include(project, file, header, cause):
    append(project / file, f"#include {header}\n")
    (complaint,) = complaints(project)
    assert complaint.startswith(f"{file}:{len(LAYERED[file]) + 1}: ") and cause in complaint


@pytest.mark.parametrize("folder", ["src/tree/unlisted", "src/rift/scene/deeper", "include/creaturefs/base/unlisted"])
def test_the_layer_check_says_where_to_list_a_new_subfolder(project, folder):
    append(project / folder / "new.h", '#include "creaturefs/base/map.h"\n')
    assert complaints(project) == [f'{folder}: list this subfolder in the table "subfolders" of scripts/check-layers']


@pytest.mark.parametrize("folder", ["src/tree", "src/rift/scene", "include/creaturefs/base"])
def test_a_folder_may_have_25_source_files_and_no_more(project, folder):
    for number in range(24):
        append(project / folder / f"{number}.{'ch'[number % 2]}", "")
    assert complaints(project) == []
    append(project / folder / "last.h", "")
    (complaint,) = complaints(project)
    assert complaint.startswith(f"{folder}: 26 source files")


def test_the_circle_check_names_the_files_and_symbols_of_a_circle(tmp_path):
    def build(name, callee):
        source = f"src/base/{name}.c"
        (tmp_path / source).write_text(f"int {callee}(void);\nint {name}(void) {{ return {callee}(); }}\n")
        assert sh(f"gcc -c {source} -o out/src/base/{name}.o", tmp_path).returncode == 0

    shutil.copytree(ROOT / "scripts", tmp_path / "scripts")
    for folder in ("src/base", "out/src/base"):
        (tmp_path / folder).mkdir(parents=True)
    for name, callee in (("user", "one"), ("one", "two"), ("two", "three"), ("three", "rand")):
        build(name, callee)
    check = "scripts/check-circles out"
    assert complaints(tmp_path, check) == []

    build("three", "one")
    assert sorted(complaints(tmp_path, check)[1:]) == [
        "  src/base/one.c uses src/base/two.c: two",
        "  src/base/three.c uses src/base/one.c: one",
        "  src/base/two.c uses src/base/three.c: three",
    ]
    (tmp_path / "src/base/three.c").unlink()
    assert complaints(tmp_path, check) == [], "an object that has no source any more counts for nothing"
    (tmp_path / "out/src/base/two.o").unlink()
    assert "two.o" in complaints(tmp_path, check)[0]


def test_the_runner_filters_both_kinds_of_test_and_fails_if_none_is_left():
    check = f"scripts/check '{Path(PROGRAM).parent}'"
    both = sh(f"{check} a_map_agrees bash_completion", ROOT)
    assert both.returncode == 0 and both.stdout.count("[ RUN ") == 1 and " passed in " in both.stdout, both.stdout
    neither = sh(f"{check} nothing_is_called_this", ROOT)
    assert neither.returncode != 0 and "No test has" in neither.stderr


@pytest.mark.parametrize("ci, outcome", [("true", "1 failed"), ("", "1 skipped")])
def test_a_missing_gltf_validator_fails_only_in_ci(tmp_path, ci, outcome):
    test = "test/e2e/test_rift_models.py::test_the_khronos_validator_finds_nothing"
    command = f"/usr/bin/python3 -B -m pytest -q -ra -p no:cacheprovider --basetemp '{tmp_path}/inner' {test}"
    output = sh(command, ROOT, CI=ci, GLTF_VALIDATOR="", CREATUREFS=PROGRAM).stdout
    assert outcome in output and "GLTF_VALIDATOR is not set" in output
