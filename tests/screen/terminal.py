"""The real program on a pseudo-terminal, with its screen read back through pyte.

Nothing here sleeps: each wait reads the program's output until the screen shows what is wanted.
"""

import fcntl
import os
import re
import select
import signal
import struct
import subprocess
import termios
import time

import pyte
from wcwidth import wcwidth

KEYS = {
    "Enter": "\r",
    "Tab": "\t",
    "BackTab": "\x1b[Z",
    "Esc": "\x1b\x1b[0n",  # then a sequence that is no key, so that Esc never joins the next one
    "Backspace": "\x7f",
    "Delete": "\x1b[3~",
    "Space": " ",
    "Up": "\x1b[A",
    "Down": "\x1b[B",
    "Right": "\x1b[C",
    "Left": "\x1b[D",
    "Home": "\x1b[H",
    "End": "\x1b[F",
    "PgUp": "\x1b[5~",
    "PgDn": "\x1b[6~",
    **{f"F{n}": f"\x1b[{code}~" for n, code in enumerate([11, 12, 13, 14, 15, 17, 18, 19, 20], 1)},
    "F10": "\x1b[21~",
    **{f"^{chr(code + 64)}": chr(code) for code in range(1, 27)},
}

# setsid gives the program this terminal as its own, as a login does.
LAUNCHER = ["setsid", "--ctty"]


class Screen(pyte.Screen):
    """pyte lacks the scrolling by several lines that curses uses when rows move."""

    def scroll(self, count, edge, step):
        row = self.cursor.y
        self.cursor.y = (self.margins or (0, self.lines - 1))[edge]
        for _ in range(count or 1):
            step()
        self.cursor.y = row

    def scroll_up(self, count=1):
        self.scroll(count, 1, self.index)

    def scroll_down(self, count=1):
        self.scroll(count, 0, self.reverse_index)


class Stream(pyte.ByteStream):
    csi = {**pyte.ByteStream.csi, "S": "scroll_up", "T": "scroll_down"}


class Terminal:
    patience = 60  # seconds; only a failing test waits this long

    def __init__(self, command, env, cwd, columns=80, rows=24, emulate=True):
        self.master, self.slave = os.openpty()
        os.set_blocking(self.master, False)
        self.modes_before = termios.tcgetattr(self.slave)
        self.screen = Screen(columns, rows)
        self.stream = Stream(self.screen)
        self.emulate = emulate  # False keeps only the raw output, which is much faster
        self.output = bytearray()
        self.set_size(columns, rows)
        env = {k: v for k, v in env.items() if k not in ("LINES", "COLUMNS")}
        self.process = subprocess.Popen(
            [*LAUNCHER, *map(str, command)],
            stdin=self.slave,
            stdout=self.slave,
            stderr=self.slave,
            env=env,
            cwd=cwd,
        )
        self.ended = os.pidfd_open(self.process.pid)

    def set_size(self, columns, rows):
        fcntl.ioctl(self.slave, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))

    def resize(self, columns, rows):
        self.screen.resize(rows, columns)
        self.set_size(columns, rows)

    def read(self, timeout):
        """Takes in what the program has written, waiting that long for it. Returns its size."""
        ready = select.select([self.master, self.ended], [], [], max(timeout, 0))[0]
        size = 0
        while self.master in ready:
            data = os.read(self.master, 1 << 16)
            size += len(data)
            self.output += data
            if self.emulate:
                self.stream.feed(data)
            ready = select.select([self.master], [], [], 0)[0]
        return size

    def send(self, data):
        data = data.encode() if isinstance(data, str) else data
        deadline = time.monotonic() + self.patience
        while data:
            readable, writable, _ = select.select([self.master], [self.master], [], 1)
            assert time.monotonic() < deadline, self.describe()
            if readable:
                self.read(0)
            if writable:
                data = data[os.write(self.master, data[:1024]) :]
        return self

    def press(self, *keys):
        """Each is a name in KEYS, such as "Enter", "F9" or "^L", or one character."""
        return self.send("".join(key if len(key) == 1 else KEYS[key] for key in keys))

    def type(self, text):
        return self.send(text)

    def paste(self, text):
        return self.send(f"\x1b[200~{text}\x1b[201~")

    def click(self, where):
        """At a (column, row), or on some text once the screen shows it."""
        column, row = self.wait(where).find(where) if isinstance(where, str) else where
        return self.send(f"\x1b[<0;{column + 1};{row + 1}M\x1b[<0;{column + 1};{row + 1}m")

    def act(self, name):
        """Runs an action by its name, from the list that F9 opens."""
        return self.press("F9").type(name).press("Enter")

    @property
    def lines(self):
        cells = self.screen.buffer
        columns = range(self.screen.columns)
        return ["".join(cells[y][x].data for x in columns) for y in range(self.screen.lines)]

    @property
    def text(self):
        return "\n".join(self.lines)

    @property
    def cursor(self):
        """Its (column, row), or None while it is hidden."""
        cursor = self.screen.cursor
        return None if cursor.hidden else (cursor.x, cursor.y)

    def find(self, text):
        """The (column, row) where the text first shows."""
        for row, line in enumerate(self.lines):
            if text in line:
                return sum(map(wcwidth, line[: line.index(text)])), row
        raise AssertionError(f"{text!r} is not on the screen\n{self.describe()}")

    def describe(self):
        return f"exit status {self.process.poll()}\n{self.text}\n{bytes(self.output[-600:])!r}"

    def wait_until(self, holds, what="the condition"):
        deadline = time.monotonic() + self.patience
        self.read(0)
        while True:
            alive = self.process.poll() is None  # first, or an exit in between would be missed
            if holds():
                return self
            if not self.read(deadline - time.monotonic()):
                assert alive and time.monotonic() < deadline, f"no {what}; {self.describe()}"

    def wait(self, *wanted):
        """Until the screen shows all of these at once: texts, or compiled patterns."""
        patterns = [re.compile(re.escape(w)) if isinstance(w, str) else w for w in wanted]

        def shown():
            if not self.cursor and (self.screen.cursor.x or self.screen.cursor.y):
                return False  # half a frame: a whole one leaves a hidden cursor at the top left
            text = self.text
            return all(pattern.search(text) for pattern in patterns)

        return self.wait_until(shown, repr(wanted))

    def wait_gone(self, text):
        return self.wait_until(lambda: text not in self.text, f"end of {text!r}")

    def wait_taken(self):
        """Until the program has read all that was sent, or has ended."""
        deadline = time.monotonic() + self.patience
        while self.process.poll() is None and any(
            fcntl.ioctl(self.slave, termios.FIONREAD, b"1234")
        ):
            assert time.monotonic() < deadline, self.describe()
            self.read(0.001)
        self.read(0)
        return self

    def wait_exit(self):
        """Returns the exit status."""
        self.wait_until(lambda: self.process.poll() is not None, "exit").read(0)
        return self.process.returncode

    def is_restored(self):
        """Whether the terminal is as the shell left it."""
        pairs = [("1049h", "1049l"), ("2004h", "2004l"), ("1000h", "1000l"), ("25l", "25h")]
        last = lambda mode: self.output.rfind(f"\x1b[?{mode}".encode())  # noqa: E731
        undone = all(last(off) > last(on) for on, off in pairs)
        return undone and termios.tcgetattr(self.slave) == self.modes_before

    def quit(self):
        """Quits from a pane with no work going on, and checks that all is well."""
        self.press("F10")
        assert self.wait_exit() == 0, self.describe()
        assert self.is_restored()

    def hang_up(self):
        """Drops the line, as a lost SSH connection does. Returns the exit status."""
        os.close(self.master)
        self.master = os.open(os.devnull, os.O_RDONLY)
        return self.process.wait(self.patience)

    def close(self):
        if self.process.poll() is None:
            self.process.send_signal(signal.SIGKILL)
            self.process.wait()
        for descriptor in (self.master, self.slave, self.ended):
            os.close(descriptor)
