import sys
from subprocess import CompletedProcess

import pytest

from refpca import cli


@pytest.fixture
def run(tmp_path, monkeypatch, capsys, launcher):
    """Like `command`, but in this process, which saves a second. It works in `tmp_path`."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("refpca.cli.grade.Launcher", lambda isolate: launcher)
    monkeypatch.setattr(launcher, "close", lambda: None)
    monkeypatch.setattr(cli.gc, "freeze", lambda: None)
    monkeypatch.setattr(cli.gc, "set_threshold", lambda threshold: None)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["refpca", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            cli.main()
        return CompletedProcess(arguments, ended.value.code, *capsys.readouterr())

    return run
