"""--read-only, alone and as the forced command of examples/ssh."""

import os
import pwd
import re
import shutil
import socket
import subprocess
import threading
from contextlib import suppress

import pytest
import specimens
from conftest import ROOT
from screen.terminal import Terminal

PANES = ["Data", "Train", "Class", "Student", "Concepts", "Tag", "Review"]
SSHD = shutil.which("sshd", path="/usr/sbin:/usr/local/sbin")


@pytest.mark.parametrize("pane", PANES)
def test_no_action_writes_a_file_lists_a_folder_or_starts_a_program(ktlab, fitted, pane, tmp_path):
    ktlab("bank", "import", specimens.write_bank(ktlab), "--name", "b", "--taxonomy", "terms.json")
    keys = ktlab.json("keys")
    actions = {row["action"] for row in keys if row["pane"] in (pane, "Everywhere")}
    log = tmp_path.with_suffix(".strace")
    before = specimens.contents(ktlab.folder)
    calls = "/^open,/^mkdir,/^rename,/^unlink,/^getdents,/^exec"
    tracer = ["strace", "-fqq", "-y", "--seccomp-bpf", f"--trace={calls}", f"--output={log}"]
    tracer.append("--status=successful,failed")  # keeps each call on one line among threads
    environment = {**ktlab.env, "TERM": "screen-256color", "LSAN_OPTIONS": "detect_leaks=0"}
    screen = Terminal([*tracer, ktlab.program, "--read-only"], environment, ktlab.folder)
    screen.wait(" 7 ").press("F4").wait("Ada Stuck")
    for action in sorted(actions - {"quit", *PANES}):
        screen.press(f"F{PANES.index(pane) + 2}").act(action).press("Enter", "Enter", "Esc", "Esc")
        screen.press("F4", "F1").wait("Help").press("Esc").wait_gone("Help")
    screen.press("F10", "y").wait_exit()
    screen.close()
    assert specimens.contents(ktlab.folder) == before
    trace = log.read_text()
    assert trace.count("execve(") == 1 and "workspace.db" in trace
    risky = re.compile("O_WRONLY|O_RDWR|O_CREAT|mkdir|rename|unlink|getdents")
    harmless = re.compile("db-(wal|shm)|</(proc|sys)/|data/corpus>|EEXIST")
    assert [c for c in trace.splitlines() if risky.search(c) and not harmless.search(c)] == []


@pytest.fixture
def ssh(ktlab, fitted):
    """ssh(*words) is a visitor's command. It reaches an sshd of this test's own, on loopback."""
    if not SSHD:
        pytest.skip("sshd is not installed; run packages/install ssh")
    folder = ktlab.folder / "ssh"
    folder.mkdir()
    for key in ("host", "visitor"):
        subprocess.run(["ssh-keygen", "-qt", "ed25519", "-N", "", "-f", folder / key], check=True)
    line = (ROOT / "examples" / "ssh" / "authorized_keys").read_text()
    line = line.replace("/usr/local/bin/ktlab", ktlab.program)
    line = line.replace("/srv/ktlab/school.db", str(ktlab.db))
    (folder / "keys").write_text(line.replace("PUBLIC-KEY", (folder / "visitor.pub").read_text()))
    (folder / "known").write_text("* " + (folder / "host.pub").read_text())
    (folder / "config").write_text(
        f"HostKey {folder}/host\nAuthorizedKeysFile {folder}/keys\nStrictModes no\nUsePAM yes\n"
        "AuthenticationMethods publickey\nPrintLastLog no\nSubsystem sftp internal-sftp\n"
    )
    if not os.getuid():
        os.makedirs("/run/sshd", 0o755, exist_ok=True)  # where root's sshd drops its privileges
    listener = socket.create_server(("127.0.0.1", 0))

    def serve():
        with suppress(OSError):  # the listener was shut
            while True:
                with listener.accept()[0] as line:
                    subprocess.run([SSHD, "-ief", folder / "config"], stdin=line, stdout=line)

    threading.Thread(target=serve, daemon=True).start()
    user = pwd.getpwuid(os.getuid()).pw_name
    options = [f"UserKnownHostsFile={folder}/known", "BatchMode=yes", "IdentityAgent=none"]
    client = ["ssh", "-F", "none", "-i", folder / "visitor", *(f"-o{each}" for each in options)]
    yield lambda *words: [*client, f"-p{listener.getsockname()[1]}", f"{user}@127.0.0.1", *words]
    listener.shutdown(socket.SHUT_RDWR)
    listener.close()


def test_a_visitor_gets_the_workbench_whatever_they_ask_for(ktlab, ssh):
    before = specimens.contents(ktlab.folder)
    wish = f"touch {ktlab.folder}/made"
    screen = Terminal(ssh("-t", wish), {**ktlab.env, "TERM": "screen-256color"}, ktlab.folder)
    screen.wait(" 7 ").press("3").wait("Ada Stuck").press("e").wait("open read-only")
    screen.press("^Z").wait("no way to the shell").quit()
    screen.close()
    for words in ([wish], ["-s", "sftp"]):
        done = subprocess.run(ssh(*words), stdin=subprocess.DEVNULL, capture_output=True, text=True)
        assert done.returncode == 2 and not done.stdout  # ktlab asks for a terminal
    assert specimens.contents(ktlab.folder) == before
