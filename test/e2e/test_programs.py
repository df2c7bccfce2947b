"""Real editors and tools, each with a good and a bad save."""
import shutil
import subprocess
import sys

import pytest

from driver import TIMEOUT, content, kept, names, repaint, sh, snapshot, wait_until
from heroes2_files import BRUTE_FRAME, a_coloured_place, brute_frames, step_time, with_line

# Editors make no backups under the temporary folder unless told to.
VIM_STEPS = """-i NONE -es -c 'set backupskip= writebackup' -c "/^step-time=/s/.*/$LINE/" -c wq frm.ini"""
EMACS = """emacs -Q --batch --eval "(progn (setq backup-enable-predicate (lambda (name) t) make-backup-files t)
    (find-file \\"frm.ini\\") (setq backup-inhibited nil)
    (re-search-forward \\"^step-time=.*\\") (replace-match \\"$LINE\\")
    (let ((noninteractive nil)) (save-buffer)))" """

# Each gets the whole new text in the file $NEW, and the changed line in $LINE.
TEXT_TOOLS = {
    "vim": f"vim -N -u NONE {VIM_STEPS}",
    "neovim": f"nvim -u NONE {VIM_STEPS}",
    "emacs": EMACS,
    "gio save": 'gio save frm.ini < "$NEW"',
    "gio save with a backup": 'gio save -b frm.ini < "$NEW"',
    "sed": 'sed -i "/^step-time=/c$LINE" frm.ini',
    "sed with a backup": 'sed -i.bak "/^step-time=/c$LINE" frm.ini',
    "perl": """perl -i -pe 's/^step-time=.*/$ENV{LINE}/' frm.ini""",
    "cp": 'cp "$NEW" frm.ini',
    "cp -a": 'cp -a "$NEW" frm.ini',
    "cp with a backup": 'cp -b "$NEW" frm.ini',
    "mv from outside": 'mv "$NEW" frm.ini',
    "mv inside": 'cp "$NEW" new && mv new frm.ini',
    "rsync": 'rsync -aI "$NEW" frm.ini',
    "rsync in place": 'rsync -I --inplace "$NEW" frm.ini',
    "redirect": 'cat "$NEW" > frm.ini',
    "redirect of two commands": '{ head -c 1000 "$NEW"; tail -c +1001 "$NEW"; } > frm.ini',
}


def save_text(served, tmp_path, tool, value):
    text = with_line((served / "tusk-brute/frm.ini").read_text(), "step-time", value)
    (tmp_path / "new.ini").write_text(text)
    return text, sh(
        TEXT_TOOLS[tool], served / "tusk-brute", NEW=tmp_path / "new.ini", LINE=f"step-time={value}", HOME=tmp_path
    )


@pytest.mark.parametrize("tool", TEXT_TOOLS)
def test_text_tool(game, mount, tmp_path, tool):
    served, before = mount(game), snapshot(game)
    ini, note = served / "tusk-brute/frm.ini", served / "tusk-brute/frm.ini.error.txt"
    old = content(ini)

    text, result = save_text(served, tmp_path, tool, "fast")
    assert result.returncode != 0 and snapshot(game) == before
    wait_until(lambda: ini.exists() and ini.read_bytes() == old)
    line = text.split("\n").index("step-time=fast") + 1
    assert f'tusk-brute/frm.ini:{line}: step-time: "fast" is not a whole number' in note.read_text()
    assert (
        text.encode() in kept(game)
        and str(game / ".creaturefs/refused") in note.read_text()
        and "refused: " in served.log()
    )

    for value in ("300 ; quick", "301"):
        text, result = save_text(served, tmp_path, tool, value)
        assert result.returncode == 0, result.stderr
        assert step_time(game) == int(value[:3]) and content(ini) == text.encode() and not note.exists()


class Terminal:
    """A program in a tmux server of our own."""

    def __init__(self, folder, command, tmp_path):
        self.tmux = ["tmux", "-S", tmp_path / "tmux", "-f", "/dev/null"]
        self.ask("new-session", "-d", "-x", "200", "-y", "50", "-c", folder, "-e", f"HOME={tmp_path}", command)

    def ask(self, *words):
        return subprocess.run([*self.tmux, *words], capture_output=True, text=True, timeout=TIMEOUT).stdout

    def press(self, *keys, until):
        self.ask("send-keys", *keys)
        try:
            wait_until(lambda: until() if callable(until) else until in self.screen())
        except AssertionError:
            pytest.fail(f"after {keys}:\n{self.screen()}")

    def screen(self):
        return self.ask("capture-pane", "-p")


# The command, the keys that replace the line under the cursor, the keys that save, and the words of a refusal.
INTERACTIVE = {
    "nano": ("nano -I +{line} frm.ini", lambda line: ["C-k", line, "Enter", "Up"], ["C-s"], "Error writing"),
    "vim": (
        "vim -N -u NONE -i NONE --cmd 'set backupskip=' +{line} frm.ini",
        lambda line: ["cc", line, "Escape"],
        [":w", "Enter"],
        "Close failed",
    ),
    "neovim": (
        "nvim -u NONE -i NONE --cmd 'set backupskip=' +{line} frm.ini",
        lambda line: ["cc", line, "Escape"],
        [":w", "Enter"],
        "Close failed",
    ),
    "emacs": ("emacs -Q -nw +{line} frm.ini", lambda line: ["C-a", "C-k", line], ["C-x", "C-s"], "Invalid argument"),
}


@pytest.mark.parametrize("editor", INTERACTIVE)
def test_an_editor_saves_again_and_again_without_asking(game, mount, tmp_path, editor):
    command, retype, save, refusal = INTERACTIVE[editor]
    served = mount(game)
    line = (served / "tusk-brute/frm.ini").read_text().split("\n").index("step-time=640") + 1
    terminal = Terminal(served / "tusk-brute", command.format(line=line), tmp_path)
    try:
        wait_until(lambda: "step-time=640" in terminal.screen())
        for value in (301, 302):
            terminal.press(*retype(f"step-time={value}"), until=f"step-time={value}")
            terminal.press(*save, until=lambda: step_time(game) == value)
            # Another change in between must leave this file's time alone.
            repaint(served / BRUTE_FRAME, {a_coloured_place(brute_frames(game)[1]): value - 150})
            served.sync()
        terminal.press(*retype("step-time=fast"), until="step-time=fast")
        terminal.press(*save, until=refusal)
        assert step_time(game) == 302
        if "vim" in editor:
            terminal.press(f":{line}", "Enter", until=lambda: "Press ENTER" not in terminal.screen())
        terminal.press(*retype("step-time=303"), until="step-time=303")
        if editor == "emacs":
            # It took the refused draft's time for the file's, and rightly sees that the file is not that draft.
            terminal.press(*save, until="Save anyway?")
            terminal.press("yes", "Enter", until="really edit the buffer?")
            save = ["y"]
        terminal.press(*save, until=lambda: step_time(game) == 303)
    finally:
        terminal.ask("kill-server")


# Each works on $F in place, or writes it from $NEW.
PICTURE_TOOLS = {
    "mogrify": 'mogrify -draw "image Src 0,0 0,0 \'$NEW\'" $GROW "$F"',
    "optipng": 'optipng -quiet -clobber -out "$F" "$NEW"',
    "pngquant": 'pngquant --force --output "$F" 256 "$NEW"',
    "Pillow": f"""{sys.executable} -c 'import sys, PIL.Image
PIL.Image.open(sys.argv[1]).save(sys.argv[2])' "$NEW" "$F" """,
    "mv": 'cp "$NEW" "$NEW.copy" && mv "$NEW.copy" "$F"',
}


@pytest.mark.parametrize("tool", PICTURE_TOOLS)
def test_picture_tool(game, mount, tmp_path, tool):
    served, before, wanted = mount(game), snapshot(game), brute_frames(game)
    frame, new = served / BRUTE_FRAME, tmp_path / "new.png"
    old, note = content(frame), frame.with_name("000.png.error.txt")

    assert sh("convert -size 4200x2 xc:red new.png", tmp_path).returncode == 0
    result = sh(PICTURE_TOOLS[tool], frame.parent, F="000.png", NEW=new, GROW="-background red -extent 4200x2")
    assert result.returncode != 0 or tool == "optipng", "optipng reports no error of any kind"
    wait_until(lambda: note.exists() and frame.exists() and frame.read_bytes() == old)
    assert "over the limit of 4096" in note.read_text() and snapshot(game) == before and kept(game)

    new.write_bytes(old)
    place = a_coloured_place(wanted[1])
    wanted[1][place] = 244
    repaint(new, {place: 244})
    result = sh(PICTURE_TOOLS[tool], frame.parent, F="000.png", NEW=new, GROW="")
    assert result.returncode == 0 and brute_frames(game) == wanted and not note.exists(), result.stderr


def test_tar_and_git_replace_by_unlinking(game, mount, tmp_path):
    served = mount(game)
    (tmp_path / "frm.ini").write_text(with_line((served / "tusk-brute/frm.ini").read_text(), "step-time", 77))
    shutil.copyfile(served / "tusk-brute/frm.ini", tmp_path / "old.ini")
    assert sh(f"tar c frm.ini | tar x -C {served.point}/tusk-brute", tmp_path).returncode == 0 and step_time(game) == 77
    result = sh(
        f"git init -q repo && cp old.ini repo/frm.ini && cd repo && git add . && "
        f"git checkout-index -f --prefix={served.point}/tusk-brute/ frm.ini",
        tmp_path,
    )
    assert result.returncode == 0 and step_time(game) == 640 and "frm.ini" in names(served / "tusk-brute")
