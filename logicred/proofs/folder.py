"""The folder that a reviewer gets, and how it is written: whole or not at all."""

import hashlib
import json
import os
import shutil
from dataclasses import dataclass
from pathlib import Path

from logicred.errors import InputError
from logicred.proofs import effort
from logicred.runtime import deadline

TABLE, CERTIFICATE, CHECKER = "table.csv", "certificate.json", "check.py"


@dataclass(frozen=True, repr=False)
class ProofFolder:
    """A certificate, with the table that it is about and the program that checks it.

    Attributes
    ----------
    files : dict[str, bytes]
        The contents of table.csv, certificate.json and check.py.
    proves : str
        What the checker will confirm, in a few words.
    check_seconds : float
        A rough estimate of the time that checking takes.
    """

    files: dict[str, bytes]
    proves: str
    check_seconds: float

    def __str__(self) -> str:
        return (
            f"A certificate of {self.proves}. Checking takes {effort.in_words(self.check_seconds)}."
        )

    def __repr__(self) -> str:
        return f"<ProofFolder: {self}>"

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write the three files into a folder that is new, empty, or an unedited certificate."""
        require_free(folder)
        target = Path(folder).resolve()
        # An existing folder stays the same folder, since a shell may be standing in it.
        draft = (target if target.exists() else target.parent) / f".{os.urandom(6).hex()}"
        try:
            draft.mkdir()
            for name, content in self.files.items():
                (draft / name).write_bytes(content)
            with deadline.uninterrupted():
                if draft.parent == target:
                    for name in self.files:
                        (draft / name).replace(target / name)
                else:
                    draft.rename(target)
        except OSError as error:
            raise InputError(f"Cannot write {folder}: {error.strerror or error}.") from None
        finally:
            shutil.rmtree(draft, ignore_errors=True)


def sealed(certificate: bytes, checker: bytes) -> bytes:
    """The JSON with a first member by which an edit of it, or of the checker, is noticed."""
    members = certificate.removeprefix(b"{\n")
    return b'{"seal": "%s",\n' % hashlib.sha256(members + checker).hexdigest().encode() + members


def require_free(folder: str | os.PathLike[str]) -> None:
    """Refuse a place where a certificate cannot be written, or would replace anything else."""
    target = Path(folder).resolve()
    try:
        if target.exists() and not (target.is_dir() and _is_empty_or_ours(target)):
            raise InputError(
                f"{folder} holds something other than an unedited certificate, and is left as it "
                "is. Name a new folder."
            )
        place = target if target.exists() else target.parent
        if not (place.is_dir() and os.access(place, os.W_OK)):
            raise InputError(f"Cannot write {folder}: {place} is not a folder open to writing.")
    except OSError as error:
        raise InputError(f"Cannot write {folder}: {error.strerror or error}.") from None


def _is_empty_or_ours(folder: Path) -> bool:
    names = {each.name for each in folder.iterdir()}
    if names != {TABLE, CERTIFICATE, CHECKER}:
        return not names
    certificate, checker = ((folder / name).read_bytes() for name in (CERTIFICATE, CHECKER))
    if certificate != sealed(certificate.partition(b"\n")[2], checker):
        return False
    digest = hashlib.sha256((folder / TABLE).read_bytes()).hexdigest()
    return json.loads(certificate)["sha256"] == digest
