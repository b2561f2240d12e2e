"""The layouts hold no words, and each language's catalogue holds just what they ask for."""

import re
from dataclasses import dataclass
from functools import cache
from string import Formatter

import polib
import pytest
from jinja2 import Environment, nodes
from markupsafe import Markup

from pbem.reports.catalogue import Catalogue
from pbem.reports.edition import shipped_games
from pbem.reports.wording import Wording
from pbem.resources import DEFAULT_LOCALE, LAYOUTS, RULES, TEMPLATES, templates_in

LOCALES = sorted({path.parent.name for path in LAYOUTS.parent.glob("*/*.po")})


@dataclass(frozen=True)
class Use:
    """A call of `_`. With `family`, the rest of the id is only known when it runs."""

    file: str
    game: str
    key: str
    family: bool
    values: frozenset

    def covers(self, game, key):
        return game in ("", self.game) and (
            key.startswith(self.key) if self.family else key == self.key
        )


@cache
def parsed(path):
    return Environment(extensions=["jinja2.ext.do"]).parse(path.read_text("utf-8"))


def game_of(path, root):
    folder = path.relative_to(root).parts[0]
    return folder if folder in shipped_games() else ""


def keys(node):
    match node:
        case nodes.Const(value=key):
            return [(key, False)]
        case nodes.Concat(nodes=[nodes.Const(value=start), *_]):
            return [(start, True)]
        case nodes.CondExpr(expr1=one, expr2=other):
            return keys(one) + keys(other)
    pytest.fail(f"line {node.lineno}: a message's id must be, or start with, a literal")


@cache
def uses(locale):
    return [
        Use(path.name, game_of(path, root), *key, frozenset(each.key for each in call.kwargs))
        for root in (LAYOUTS, templates_in(locale))
        for path in root.rglob("*.j2")
        if re.search(r"\b_\(", path.read_text("utf-8"))
        for call in parsed(path).find_all(nodes.Call)
        if isinstance(call.node, nodes.Name) and call.node.name == "_"
        for key in keys(call.args[0])
    ]


@cache
def messages(locale):
    root = templates_in(locale)
    found = {}
    for path in root.rglob("*.po"):
        assert path.parent == root or not (root / path.name).exists(), f"{path} hides a shared file"
        for entry in polib.pofile(path.read_text("utf-8")):
            assert entry.msgid.startswith(f"{path.stem}."), f"{entry.msgid} is in {path}"
            assert entry.translated(), f"{entry.msgid} is empty"
            assert (game_of(path, root), entry.msgid) not in found, f"{entry.msgid} is repeated"
            found[game_of(path, root), entry.msgid] = entry
    return found


def placeholders(entry):
    texts = entry.msgstr_plural.values() or [entry.msgstr]
    fields = (field for text in texts for _, field, _, _ in Formatter().parse(text) if field)
    return {field.partition(".")[0] for field in fields}


@pytest.mark.parametrize("locale", LOCALES)
def test_every_message_that_a_layout_uses_is_there_and_gets_its_values(locale):
    assert uses(locale)
    for use in uses(locale):
        entries = [entry for key, entry in messages(locale).items() if use.covers(*key)]
        assert entries, f"{use.file} uses {use.key}, which is missing"
        for entry in entries:
            assert placeholders(entry) <= use.values, f"{use.file}: {entry.msgid} lacks a value"
            assert bool(entry.msgid_plural) == ("count" in use.values), f"{entry.msgid}: plural?"


@pytest.mark.parametrize("locale", LOCALES)
def test_every_message_is_used_and_is_in_every_language(locale):
    all_uses = uses(locale)
    assert not [key for key in messages(locale) if not any(use.covers(*key) for use in all_uses)]
    assert messages(locale).keys() == messages(DEFAULT_LOCALE).keys()


@pytest.mark.parametrize("locale", LOCALES)
def test_every_canonical_line_and_format_is_in_every_language(locale):
    def macros(locale):
        root = templates_in(locale)
        paths = [*root.rglob("lines.j2"), root / "formats.html.j2"]
        return {
            (game_of(path, root), macro.name)
            for path in paths
            for macro in parsed(path).find_all(nodes.Macro)
            if macro.name[0].isupper() or path.stem != "lines"
        }

    assert macros(DEFAULT_LOCALE) <= macros(locale)


def test_no_layout_holds_a_word():
    for path in LAYOUTS.rglob("*.j2"):
        source = re.sub(r"(?s){#.*?#}", "", path.read_text("utf-8"))
        assert not re.findall(r"(?i)[áéíóúñ¿¡«»]", source), path
        markup = re.sub(r"(?s){{.*?}}|{%.*?%}", " ", source)
        shown = re.sub(r"(?s)<(style|script).*?</\1>|<[^>]*>|&#?\w+;", " ", markup)
        labels = re.findall(r'\b(?:alt|title|aria-label)="([^"]*)"', markup)
        assert not re.findall(r"[^\W\d_]{2,}", " ".join([shown, *labels])), path


@pytest.fixture
def polish(tmp_path):
    (tmp_path / "envelope.po").write_text(
        'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"\n'
        '"Plural-Forms: nplurals=3; plural=(n==1 ? 0 : n%10>=2 && n%10<=4 ? 1 : 2);\\n"\n\n'
        'msgid "envelope.turn"\nmsgstr "<b>Tura</b> {turn}"\n\n'
        'msgid "envelope.days"\nmsgid_plural "envelope.days"\n'
        'msgstr[0] "{count} dzień"\nmsgstr[1] "{count} doby"\nmsgstr[2] "{count} dób"\n',
        "utf-8",
    )
    return tmp_path


def test_a_language_has_its_own_plural_rule(polish):
    say = Catalogue([polish]).say
    assert [say("envelope.days", count=n) for n in (1, 3, 5)] == ["1 dzień", "3 doby", "5 dób"]


def test_text_is_escaped_and_is_never_read_as_a_message(polish):
    say = Catalogue([polish]).say
    assert say("envelope.turn", turn="<i>{turn} %s") == "<b>Tura</b> &lt;i&gt;{turn} %s"
    assert say("envelope.turn", turn=Markup("<i>2</i>")) == "<b>Tura</b> <i>2</i>"


@pytest.mark.parametrize("key", ["envelope.nothing", "nothing.turn"])
def test_a_missing_message_is_an_error(polish, key):
    with pytest.raises(LookupError, match="nothing"):
        Catalogue([polish]).say(key)


def test_one_layout_serves_every_language(polish):
    said = [Wording("thule", each, RULES).shared("turn_name")(2) for each in (TEMPLATES, polish)]
    assert said == ["Turno 2", "<b>Tura</b> 2"]
