"""usage: prompt.py SHELL SETUP LINE...

Types SETUP and each LINE at an interactive shell. What a line has become is not run but
printed, with a bar after each word.
"""
import os
import pty
import re
import signal
import sys

shell, setup, *lines = sys.argv[1:]
pid, terminal = pty.fork()
if not pid:
    os.execvpe(shell.split()[0], shell.split(), {**os.environ, "TERM": "xterm"})
signal.alarm(60)


def answer(keys):
    os.write(terminal, f"{keys}; printf '%s\\n' ']'']'\r".encode())
    shown = b""
    while b"]]" not in shown:
        shown += os.read(terminal, 65536)
    return shown.decode(errors="replace")


answer(setup)
for line in lines:
    # Between Ctrl-A and Ctrl-E.
    edit = "\x01printf '['; printf '[%s' ''; printf '%s|' \x05"
    print(re.findall(r"\[\[(.*)\]\]", answer(line + edit))[-1])
os.close(terminal)
os.waitpid(pid, 0)
