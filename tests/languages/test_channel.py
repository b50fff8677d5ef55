"""The route by files, which macOS and Windows take, with a Python program as the interpreter."""

import sys
from dataclasses import replace

import numpy as np

from refpca.worker.languages import channel
from refpca.worker.languages.interpreter import Installation
from refpca.worker.languages.known import INTERPRETERS

ECHO = """
import os, shutil, sys
for line in sys.stdin:
    shutil.copyfile(os.environ["REFPCA_REQUESTS"], os.environ["REFPCA_REPLIES"])
    print("noise" * 10**5)
    print("noise" * 10**5, os.environ["REFPCA_ANSWERED"], sep="\\n", file=sys.stderr, flush=True)
"""


def test_messages_pass_whole_whatever_the_interpreter_prints(tmp_path, monkeypatch):
    installation = Installation((sys.executable, "echo.py"), {}, ())
    monkeypatch.setitem(INTERPRETERS, "echo", replace(INTERPRETERS["R"], driver={"echo.py": ECHO}))
    monkeypatch.setattr(channel, "installation_of", lambda name: installation)
    monkeypatch.setattr(channel, "_open", {})
    monkeypatch.chdir(tmp_path)
    # Text mode would change these bytes on Windows.
    line_ends = np.frombuffer(b"\r\n\x1a\n\r\n\n@")
    for value in (line_ends, "é"):
        np.testing.assert_equal(channel.channel_to("echo").ask(value), (value,))
    channel.channel_to("echo")._interpreter.communicate()
