"""The `p` that every macro gets: one reader's view of a match, and the means to word it."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime, time, timedelta
from typing import Any
from urllib.parse import quote
from zoneinfo import ZoneInfo

from markupsafe import Markup

from pbem.games.contract import Command, Order, Seat
from pbem.reports.edition import Edition

MAP_ID = "map@pbem"


@dataclass(frozen=True)
class Mailto:
    """Where a one-tap link sends its line, so that it is authenticated like a reply."""

    address: str
    subject: str

    def link(self, body: str) -> str:
        # Some programs drop the line breaks, and some read a bare plus as a space.
        lines = quote(body.replace("\n", ";\r\n"), safe="")
        query = f"subject={quote(self.subject, safe='')}&body={lines}"
        return f"mailto:{quote(self.address, safe='@')}?{query}"

    def tap(self, line: str) -> Markup:
        return Markup('<a class="tap" href="{}">{}</a>').format(self.link(line), line)


@dataclass(frozen=True, kw_only=True)
class Page:
    edition: Edition
    match: str
    rules: Any
    zone: ZoneInfo
    view: Any
    # None for the master and for the public.
    reader: Seat | None
    turn: int
    phase: str
    deadline: datetime | None
    sealed: bool = False
    paused: bool = False
    reviewing: bool = False
    over: bool = False
    # The reader has said that the stage may close.
    ready: bool = False
    # The turn whose report this is, if it is one.
    report: int | None = None
    # Without it, lines are shown but not linked.
    mailto: Mailto | None = None
    contacts: Mapping[Seat, str] = field(default_factory=dict)
    bots: Sequence[Seat] = ()
    # The mail carries the map. A template only says where it goes.
    with_map: bool = False
    # The HTML part holds all that the text part does.
    unabridged: bool = False
    # The game's warnings that the reader has already had in full.
    warned: Collection[str] = ()
    # False when another section of the same mail says what to do and by when.
    with_todo: bool = True
    # Where the map is: in a mail, its inline part.
    map_source: str = f"cid:{MAP_ID}"
    # Writes a stored line in the reader's language.
    restate: Callable[[str], str] = str

    @property
    def in_other_languages(self) -> list["Page"]:
        others = (each for each in self.edition.locales if each != self.edition.locale)
        return list(map(self.in_locale, others))

    def in_locale(self, locale: str) -> "Page":
        return replace(self, edition=self.edition.in_locale(locale))

    def shared(self, macro: str) -> Markup:
        """Render a macro that every game shares."""
        return _stripped(self._format(macro)(self))

    @property
    def player_numbers(self) -> Mapping[Seat, int]:
        return self.edition.game.player_numbers(self.view)

    def say(self, fact: object) -> Markup:
        return _stripped(self.edition.wording.of(fact)(fact, self))

    def subject(self, mail: object) -> Markup:
        return self.edition.wording.of(mail, "_subject")(mail, self)

    def game(self, section: str, *arguments: object) -> Markup:
        """Render one of the sections that every game's templates provide."""
        return _stripped(self.edition.wording.own(section)(*arguments, self))

    def file_name(self, what: str) -> str:
        return str(self._format("file_name")(what, self))

    def provides(self, section: str) -> bool:
        """Tell whether the game has this optional section."""
        return section in self.edition.wording.own_files

    def through(self, seat: Seat | None, view: object) -> "Page":
        """Return another seat's page, without links, for a reader who may see that seat's view."""
        return replace(self, reader=seat, view=view, mailto=None)

    def contact(self, seat: Seat) -> str:
        return self.contacts.get(seat, "")

    def line(self, command: Command) -> str:
        return self.edition.language.line(command, self.zone)

    def lines(self, commands: Iterable[Command]) -> list[str]:
        return list(map(self.line, commands))

    def restated(self, lines: Iterable[str]) -> list[str]:
        return list(map(self.restate, lines))

    def offer(self, command: Command | str) -> str:
        """Write a line that can be sent alone, without wiping the reader's other orders."""
        if isinstance(command, str):
            return command.unescape() if isinstance(command, Markup) else command
        line = self.line(command)
        adds = isinstance(command, Order) and (command.listed or self.sealed)
        return self.edition.language.adding(line) if adds else line

    def tap(self, command: Command | str, label: str | None = None) -> Markup:
        """Make a link that mails one line. The text part shows the line, whatever the label."""
        line = self.offer(command)
        if self.mailto is None:
            return Markup("<code>{}</code>").format(line)
        if label is None:
            return self.mailto.tap(line)
        link = self.mailto.link(line)
        return Markup('<a class="tap" href="{}" title="{}">{}</a>').format(link, line, label)

    def taps(self, commands: Iterable[Command | str]) -> Markup:
        return _row("taps", map(self.tap, commands))

    def menu(self, commands: Iterable[Command | str], labels: Iterable[str]) -> Markup:
        """Make a row of small links for similar lines, each showing only its label."""
        return _row("menu", (self.tap(*each) for each in zip(commands, labels, strict=True)))

    def example(self, text: str, button: str = "") -> Markup:
        """Show example lines, and optionally a button that opens a mail with them to edit."""
        lines = [line.strip() for line in text.strip().splitlines()]
        shown = Markup('<div class="example">{}</div>').format(Markup("<br>").join(lines))
        return shown + self.sheet(lines, button) if button else shown

    def sheet(self, commands: Iterable[Command | str], label: str) -> Markup:
        """Make the large button that opens a mail with several lines, to edit and send once.

        Its actions replace the reader's earlier ones. The text part leaves the button out.
        """
        if self.mailto is None:
            return Markup()
        lines = (
            self.offer(each) if isinstance(each, str) else self.line(each) for each in commands
        )
        button = Markup('<div class="button ornament"><a href="{}">{}</a></div>')
        return button.format(self.mailto.link("\n".join(lines)), label)

    def picture(self, alt: str) -> Markup:
        if not self.with_map:
            return Markup()
        # Outlook heeds only the attribute; everywhere else the style overrides it.
        return Markup('<img class="map" src="{}" alt="{}" width="560">').format(
            self.map_source, alt
        )

    def when(self, moment: datetime) -> Markup:
        local = moment.astimezone(self.zone)
        # "At 00:00 on the 1st" reads as a day later than it is.
        if local.time() == time(0):
            return self._format("when")(self.day(local.date() - timedelta(days=1)), "24:00")
        return self._format("when")(self.day(local.date()), f"{local:%H:%M}")

    def day(self, day: date) -> str:
        return str(self._format("day")(self._local(day)))

    def month(self, day: date) -> str:
        return str(self._format("month")(self._local(day)))

    def span(self, length: timedelta) -> Markup:
        minutes, seconds = divmod(length.seconds, 60)
        return _stripped(self._format("span")(length.days, *divmod(minutes, 60), seconds))

    def _local(self, day: date) -> date:
        return day.astimezone(self.zone).date() if isinstance(day, datetime) else day

    def _format(self, name: str) -> Callable[..., Markup]:
        return self.edition.wording.shared(name)


def _row(kind: str, taps: Iterable[Markup]) -> Markup:
    links = Markup(" ").join(taps)
    return Markup('<div class="{}">{}</div>').format(kind, links) if links else links


def _stripped(html: str) -> Markup:
    return Markup(str.strip(html))
