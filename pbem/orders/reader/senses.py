"""Settles what a phrase with several senses is, from the words and marks beside it."""

from collections.abc import Sequence

from pbem.orders.reader.spelling import Mood
from pbem.orders.reader.tokens import ENDS, Token
from pbem.orders.reader.vocabulary import Key, Trie
from pbem.orders.words import MARKS, Word

_BEFORE_A_NOUN = ("NUMERAL", "ONE", "DETERMINER", "LINK", "FILLER")
# With nothing after them, "if" and "not" are the words that are spelt like them.
_BARE = {"IF": "YES", "NOT": "NO"}


class Senses:
    """`phrases` has the grammar's phrases that start at each word, in all their senses."""

    def __init__(
        self,
        words: Sequence[Word],
        keys: Sequence[Sequence[Key]],
        phrases: Sequence[Sequence[Token]],
        names: Trie,
        asked: set[int],
    ) -> None:
        self._words, self._keys, self._phrases = words, keys, phrases
        self._names, self._asked = names, asked

    def in_its_place(self, token: Token) -> Token | None:
        """A phrase as its surroundings make it, or None if it is not that there."""
        if not self._fits(token):
            return None
        kind, mood = self._kind(token), self._mood(token)
        pronoun = token.pronoun or self._holds_a_pronoun(token)
        same = kind == token.kind and mood is token.mood and pronoun == token.pronoun
        return token if same else token._replace(kind=kind, mood=mood, pronoun=pronoun)

    def _holds_a_pronoun(self, token: Token) -> bool:
        """As "let them in" does."""
        inner = range(token.start + 1, token.end - 1)
        return any(self._is_a(at, "PRONOUN") and not self._is_a(at, "ARTICLE") for at in inner)

    def _fits(self, token: Token) -> bool:
        start, end, following = token.start, token.end, self._mark(token.end)
        match token.kind:
            case "NOTE":
                return following in ("COLON", "DASH", "BAR", "OPEN") and bool(self._mark(start - 1))
            case "PRONOUN" if end == start + 1 and self._is_a(start, "ARTICLE"):
                # One that is spelt like an article is a pronoun only before a verb.
                return not following and any(key.mood for key in self._keys[end])
            case "HOME":
                return not self._is_a(start - 1, "THEIRS")
            case "COLON":
                return not self._is_a(start - 1, "ARTICLE", "OWN")
            case "SPOKEN_STOP":
                counted = not start or self._words[start - 1].key.isdigit()
                counted = counted or self._is_a(start - 1, *_BEFORE_A_NOUN)
                return not (following or counted or self._is_a(end, "OF"))
            case "CANCEL":
                return not (token.meant or (token.mood or 0) > Mood.FUTURE)
            case "SWAP":
                return not following and self._words[end].key in self._names.branches
            case "ON" if self._words[start].text.isascii() and self._is_a(start, "IF"):
                return bool(following) or self._is_a(end, "COURTESY", "PLEASE", "AND", "LIGHT")
            case "OFF" if self._is_a(start, "NOT"):
                return not self._is_a(end, "PRONOUN", "TO_ME", "LIGHT")
        return True

    def _kind(self, token: Token) -> str:
        before = self._mark(token.start - 1)
        match token.kind:
            case "SPOKEN_STOP":
                return "STOP"
            case "SWAP":
                return "INSTEAD_OF"
            case "ANYWAY":
                # Before its verb it says "perhaps", and after it "all the same".
                opens = self._is_a(token.start - 1, "AND", "BUT", "THAT", "OR", "FILLER", "SO")
                return "MUSING" if before or opens else "FILLER"
            case "WHAT_IS" if before in ENDS:
                return "ASKING"
            case "CAN":
                # "Can I" asks, and "so we can" does not.
                return "ASKING" if before in ENDS or token.start in self._asked else "LIGHT"
            case "ELSE" if self._is_a(token.end, "COPULA", "TO_ME"):
                return "IF"
            case "IF" | "NOT" if self._mark(token.end) and token.end == token.start + 1:
                return _BARE[token.kind]
        return token.kind

    def _mood(self, token: Token) -> Mood | None:
        if token.mood is Mood.PAST and self._is_a(token.start - 1, "WILL_BE"):
            return Mood.FORETOLD
        if token.mood is Mood.SECOND:
            # "You do it for me" asks for it.
            asks = self._is_a(token.start - 2, "FOR_ME") or self._is_a(token.start - 1, "CLITIC")
            return Mood.IMPERATIVE if asks else Mood.SUBJUNCTIVE
        return token.mood

    def _mark(self, at: int) -> str | None:
        """The mark at a place. Beyond the text's ends there are full stops."""
        return MARKS.get(self._words[at].key) if 0 <= at < len(self._words) else "STOP"

    def _is_a(self, at: int, *kinds: str) -> bool:
        return 0 <= at < len(self._words) and any(t.kind in kinds for t in self._phrases[at])
