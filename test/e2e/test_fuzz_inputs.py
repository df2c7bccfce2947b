"""Every fuzz target still gets through its seeds and the inputs that were kept."""
import subprocess
from pathlib import Path

from driver import PROGRAM, ROOT, TIMEOUT
from seeds import targets, write_seeds


def test_seeds_and_kept_inputs(tmp_path):
    write_seeds(tmp_path)
    for target in targets():
        inputs = [*(tmp_path / target).iterdir(), *(ROOT / "test/fuzz/inputs" / target).glob("*")]
        assert inputs, f"{target} has no seeds"
        result = subprocess.run([Path(PROGRAM).parent / f"test/fuzz/fuzz_{target}", *inputs], capture_output=True,
                                text=True, errors="replace", timeout=TIMEOUT)
        assert result.returncode == 0, f"{target}: {result.stderr}"
