"""``logicred verify``."""

import json
from collections.abc import Sequence
from typing import Any

import click

from logicred.cli import options
from logicred.cli.job import Job
from logicred.cli.output import Report, dumps, fields_of, note, or_partial, status_of
from logicred.errors import InputError, OutOfTime
from logicred.formats import files, writing
from logicred.formats.claims import Claims, read_claims
from logicred.kinds.kind import Kind, kind_for
from logicred.referee import auditing, verification
from logicred.referee.verification import DEFAULT_SECONDS, Verification
from logicred.runtime import markup
from logicred.tables.table import Names


@options.command(
    options.names("--attributes", 'The claimed reduct: a,b,c. Give "" for the empty set.'),
    options.path("--claims", "Many claimed reducts: our JSON or CSV, or one set on each line."),
    options.names("--core", "A claimed core."),
    click.option("--exhaustive", is_flag=True, help="Also check that no reduct is missing."),
    options.path("--dimacs", "Save the formula whose models are missing reducts."),
    options.path("--proof", "Save a DRUP proof that it has none."),
    click.option(
        "--minimum/--no-minimum", default=True, help="Whether to seek the shortest reduct."
    ),
    options.timeout(
        DEFAULT_SECONDS,
        "For each search: the minimum, a missing reduct, a proof. Verdicts have no limit.",
    ),
    options.path("--write-table", "Save the table cut down to the reduct inside --attributes."),
)
def verify(
    job: Job, attributes: tuple[str, ...], claims: str | None, core: tuple[str, ...],
    exhaustive: bool, dimacs: str | None, proof: str | None, minimum: bool, timeout: float,
    write_table: str | None,
) -> int:  # fmt: skip
    """Judge claimed reducts, with evidence. The exit status is 1 if a claim is false.

    \b
    Example:
      logicred verify examples/tables/iris.csv --attributes sepal_length,sepal_width,petal_width
    """
    if not (attributes or claims or core):
        raise InputError("Say what to verify, with --attributes, --claims or --core.")
    table, kind = job.table, job.chosen_kind()
    exhaustive = exhaustive or bool(dimacs or proof)
    if not (claims or core or exhaustive):
        names = job.names(attributes)
        judged = or_partial(
            lambda: verification.verify(table, names, kind, minimum=minimum, timeout=timeout)
        )
        if write_table and judged.reduct is not None:
            writing.write_table(job.as_read, write_table, judged.reduct)
        elif write_table:
            note("The set holds no reduct, so no table was saved.")
        text = [judged.summary(), *judged.lines(job.pair_of_rows)]
        job.emit(Report(text, lambda: _fields(job, judged), _rows(job, [judged])), judged.kind)
        return status_of(judged.stopped, refuted=judged.verdict != "reduct")
    if write_table:
        raise InputError("--write-table saves one reduct, so give it with --attributes alone.")
    listed = read_claims(claims, table.attributes) if claims else Claims([])
    _compare_settings(job, kind, listed)
    sets: list[Names] = [*listed.reducts, *([job.names(attributes)] if attributes else [])]
    claimed_core = job.names(core) if core else listed.core
    report = or_partial(
        lambda: auditing.audit(
            table,
            sets,
            kind,
            core=claimed_core,
            exhaustive=exhaustive,
            minimum=minimum,
            timeout=timeout,
        )
    )
    stopped = report.stopped
    if (dimacs or proof) and not stopped:
        try:
            _save(
                auditing.completeness_certificate(table, sets, kind, timeout=timeout), dimacs, proof
            )
        except OutOfTime:
            stopped = "timeout"

    def members() -> dict[str, Any]:
        judged = [_fields(job, each) for each in report.verifications]
        return fields_of(report, "core_is_right", "refuted") | {"verifications": judged}

    job.emit(Report([str(report)], members, _rows(job, report.verifications)), report.kind)
    for line in report.findings() if job.format == "csv" else ():
        note(line)
    return status_of(stopped, refuted=report.refuted)


def _compare_settings(job: Job, kind: Kind | None, claims: Claims) -> None:
    """Claims are judged under another kind than their file records only if that was asked for."""
    if not claims.setting:
        return
    ours = json.loads(dumps(job.about(kind_for(job.table, kind))[1]))
    if any(ours[name] != value for name, value in claims.setting.items()):
        recorded = f"The claims were computed for {dumps(claims.setting)}."
        if kind is None:
            raise InputError(
                f"{recorded} Give the same `kind` and `missing`, or name another kind."
            )
        note(f"{recorded} They are judged under another setting.")


def _save(certificate: auditing.Certificate, dimacs: str | None, proof: str | None) -> None:
    if proof and certificate.proof is None:
        note("A reduct is missing, so there is no proof to save.")
    for path, text in ((dimacs, certificate.dimacs), (proof, certificate.proof)):
        if path and text:
            with files.writing(path) as stream:
                stream.write(text)


def _fields(job: Job, judged: Verification) -> dict[str, Any]:
    return fields_of(judged, "minimum_size", "gap") | {
        "witness": job.rows_of(judged.witness),
        "witnesses": {name: job.rows_of(pair) for name, pair in judged.witnesses.items()},
        "degrees": [
            {"attributes": names, "degree": each} for names, each in judged.degrees.items()
        ],
    }


def _rows(job: Job, judged: Sequence[Verification]) -> list[list[object]]:
    rows: list[list[object]] = [
        ["attributes", "verdict", "size", "minimum_size", "gap", "evidence"]
    ]
    for each in judged:
        figures = [len(each.attributes), each.minimum_size, each.gap]
        evidence = " ".join(each.lines(job.pair_of_rows))
        rows.append([markup.braces(each.attributes), each.verdict, *figures, evidence])
    return rows
