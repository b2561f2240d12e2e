"""The commands that write a match to a file, read it back, and check it."""

from pathlib import Path
from typing import Annotated

import typer

from pbem.cli.options import MatchName, home_of
from pbem.resources import UserError

RecordPath = Annotated[Path, typer.Argument(metavar="FILE")]


def export(
    context: typer.Context,
    name: MatchName,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Standard output if left out.")
    ] = None,
) -> None:
    """Write a whole match as JSON. It holds every secret, key and address."""
    from pbem.referee.match import Match
    from pbem.referee.records.export import export_match
    from pbem.server.home import real_clock
    from pbem.server.layout import own_files

    home = home_of(context)
    if out and out.suffix != ".json" and out.resolve() in own_files(home.path.resolve()):
        raise UserError(f"{out} is one of the home's own files: choose another name")
    # Not a mere reading: on PostgreSQL only the writer's lock keeps the match still.
    with home.database.transaction() as session:
        document = export_match(Match.load(session, home.server_settings, name, real_clock()))
    if out:
        out.write_text(document.model_dump_json() + "\n", encoding="utf-8")
    else:
        print(document.model_dump_json())


def import_(context: typer.Context, file: RecordPath) -> None:
    """Restore an exported match in this home."""
    from pydantic import ValidationError

    from pbem.referee.records.export import Export, import_match
    from pbem.referee.records.files import damaged, read_record
    from pbem.server.home import real_clock
    from pbem.server.layout import mark_in_use

    document = read_record(file)
    if not isinstance(document, Export):
        raise UserError(f"{file} is a public record, with no addresses: use `pbem export`")
    home = home_of(context)
    try:
        with home.database.transaction() as session:
            import_match(session, home.server_settings, document, real_clock())
            mark_in_use(home.path)
    except ValidationError as error:
        raise damaged(file, error) from error
    print(f"Imported {document.match}.")


import_.__name__ = "import"


def verify(
    file: RecordPath,
    published: Annotated[
        str | None, typer.Option("--hash", metavar="SHA256", help="The hash in your invitation.")
    ] = None,
) -> None:
    """Check a match's record or export: its dice, digests and turns. Needs no home."""
    from pbem.referee.records import verifying
    from pbem.referee.records.files import read_record
    from pbem.reports.edition import shipped_edition

    record = read_record(file)
    found = verifying.verify(record, shipped_edition(record.game).game, published)
    print(f"{record.match}: the record is sound.")
    print(f"The secret matches the hash {record.commitment}")
    print(f"Rolls checked: {found.rolls}. Moves replayed: {found.replayed}.")
    if found.not_replayed:
        print(f"Moves of another version, checked but not replayed: {found.not_replayed}.")
    print("Compare the hash with your invitation's, and these digests with your reports':")
    for turn, digest in found.digests:
        print(f"  turn {turn}: {digest}")
    print(f"Overrides: {len(found.overrides)}")
    for override in found.overrides:
        print(f"  {override}")


COMMANDS = (export, import_, verify)
