"""The `btstealth` command, run in this process."""

import contextlib
import io
from unittest import mock

from btstealth.cli.app import main


def btstealth_command(*arguments):
    """The exit status, standard output and standard error."""
    out, err, status = io.StringIO(), io.StringIO(), 0
    argv = mock.patch("sys.argv", ["btstealth", *map(str, arguments)])
    with argv, contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        try:
            main()
        except SystemExit as stop:
            status = stop.code or 0
    return status, out.getvalue(), err.getvalue()
