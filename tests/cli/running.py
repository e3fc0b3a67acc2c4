"""Run the command line in this process."""

import json

from click.testing import CliRunner

from logicred.cli import commands


def run(*arguments, status=0, input=None):
    done = CliRunner().invoke(commands, list(map(str, arguments)), input, catch_exceptions=False)
    assert status in (done.exit_code, None), done.output
    return done


def answer(*arguments, status=0):
    return json.loads(run(*arguments, "--format", "json", status=status).stdout)
