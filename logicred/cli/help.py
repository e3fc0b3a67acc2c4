"""A command's options in ``--help``, under headings."""

import click

from logicred.cli.kinds import KIND_OPTIONS

_SECTIONS = {
    "What a reduct keeps": tuple(KIND_OPTIONS),
    "Columns and cells": (
        "decision",
        "no_decision",
        "ignore",
        "discretize",
        "nominal",
        "orders",
        "decreasing",
        "missing",
        "unlabelled",
    ),
    "Reading the file": (
        "file_format",
        "encoding",
        "delimiter",
        "header",
        "skip_rows",
        "sheet",
        "na",
        "spellings",
        "odd_rows",
    ),
    "Output": ("format", "output", "plot", "write_table", "write_lp", "dimacs", "proof", "folder"),
    "Running": ("timeout", "engine", "jobs", "scheduler"),
}


class GroupedCommand(click.Command):
    """Its own options come first, and then those that it shares with other commands."""

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        options = (each for each in self.get_params(ctx) if isinstance(each, click.Option))
        records = {each.name: each.get_help_record(ctx) for each in options}
        sections = {
            title: [records.pop(name, None) for name in names]
            for title, names in _SECTIONS.items()
            if "kind" in records or "kind" not in names  # without it, --theta is a command's own
        }
        for title, section in ({"Options": list(records.values())} | sections).items():
            if rows := list(filter(None, section)):
                with formatter.section(title):
                    formatter.write_dl(rows, col_max=24)
