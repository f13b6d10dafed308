"""An intent as rule v3.0 reads it: its terms, and what kind of answer it asks for."""

from __future__ import annotations

import enum
import re
from itertools import pairwise

from ragnav_lsp.queries.route.ranking import thesaurus
from ragnav_lsp.queries.route.ranking.intent import Intent, Synonym
from ragnav_lsp.store import terms

_FUNCTION_WORD = 0.3
_ASKERS_VERB = 0.5
_IRREGULAR_FORM = 0.3
_COMPOUND = 1.0

_FUNCTION_WORDS = frozenset(
    re.findall(
        r"\w+",
        """above across after again against all also am among another any anything because before
        being below between both but down during each either else even ever every had having he her
        here him his just may might more most much must neither no nor off once only onto other out
        over own same shall she since so some something still such than them they those though
        through too toward towards under unless until up upon us very via whether while whom whose
        within without yet your""",
    )
)
"""English pronouns, prepositions and conjunctions. Some also name code, so they count a little."""
_IRREGULAR = dict(
    re.findall(
        r"(\w+):(\w+)",
        """begun:begin bought:buy bound:bind broken:break brought:bring built:build caught:catch
        chosen:choose drawn:draw driven:drive fed:feed forgotten:forget found:find frozen:freeze
        given:give held:hold hidden:hide kept:keep known:know laid:lay lost:lose made:make paid:pay
        ran:run seen:see sent:send shown:show sold:sell sought:seek spent:spend taken:take
        thrown:throw told:tell undone:undo woken:wake written:write wrote:write""",
    )
)
"""Questions are often passive, and a stemmer does not know English's irregular verbs."""
_PARTICLES = frozenset({"in", "on", "out", "up", "off", "down", "back", "over"})
_QUESTION = re.compile(
    r"\W*(?:how|what|where|when|which|why|who|explain|(?:walk|show|tell) me)\b|.*\?\s*$",
    re.IGNORECASE | re.DOTALL,
)
_HOW_TO = re.compile(
    r"\b(?:(?:how|where) (?:do|can|could|should|would) (?:I|we|you|one)|how to)\b", re.IGNORECASE
)
_VERB_OF_ASKER = re.compile(r"\b(?:I|we|how to) (\w+) \S", re.IGNORECASE)
_ORIENTATION = frozenset(
    map(
        terms.stem,
        re.findall(
            r"\w+",
            """start begin beginning overview tour architecture structure layout organized organised
            new first read reading look give here am project repository repo codebase""",
        ),
    )
)
_ASKS_FOR_ORIENTATION = re.compile(
    r"\b(?:(?:I|we|to|getting) (?:get )?(?:start|begin|read|look)|overview|tour|architecture"
    r"|project|repo|codebase)",
    re.IGNORECASE,
)


class Asks(enum.Enum):
    PLACE = enum.auto()
    """A task or some keywords, such as "fix rounding of fares": the best match comes first."""
    EXPLANATION = enum.auto()
    """A question about what the code does: the stops follow its execution."""
    INSTRUCTIONS = enum.auto()
    """A question such as "how do I…": a guide comes first."""
    ORIENTATION = enum.auto()
    """A question about the whole repository, such as "where do I start"."""


class Question(Intent):
    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.compounds: dict[str, str] = {}
        """For the term of a phrasal verb's first word, that of the two words joined."""
        self.wants_async = "async" in text.lower()
        if _ASKS_FOR_ORIENTATION.search(text) and self.spelling.keys() <= _ORIENTATION:
            self.asks = Asks.ORIENTATION
        elif _HOW_TO.search(text):
            self.asks = Asks.INSTRUCTIONS
        else:
            self.asks = Asks.EXPLANATION if _QUESTION.match(text) else Asks.PLACE
        if self.asks != Asks.PLACE:
            self._weigh_as_prose(text)
            self._find_synonyms(text)

    def spells(self, name: str) -> bool:
        """Whether the question has every word of a name."""
        words = terms.words(name)
        return bool(words) and all(terms.stem(word) in self.spelling for word in words)

    def _weigh_as_prose(self, text: str) -> None:
        for term, word in list(self.spelling.items()):
            if word in _FUNCTION_WORDS:
                self.weights[term] *= _FUNCTION_WORD
            elif word in _IRREGULAR:
                self.weights[term] *= _IRREGULAR_FORM
                self.weights.setdefault(terms.stem(_IRREGULAR[word]), 1 - _IRREGULAR_FORM)
                self.spelling.setdefault(terms.stem(_IRREGULAR[word]), _IRREGULAR[word])
        # In "how do I write a plugin", the writing is not something that the code does.
        for term in set(map(terms.stem, _VERB_OF_ASKER.findall(text))) & self.spelling.keys():
            self.weights[term] *= _ASKERS_VERB
        # Code writes a phrasal verb as one word: "signing up" is `signup`.
        for verb, particle in pairwise(text.lower().split()):
            if particle in _PARTICLES and terms.stem(verb) in self.spelling:
                compound = terms.stem(terms.stem(verb) + particle)
                self.compounds[terms.stem(verb)] = compound
                self.weights.setdefault(compound, _COMPOUND)
                self.spelling.setdefault(compound, f"{verb} {particle}")
        # And it splits a compound: "queryset" is `QuerySet`.
        for term in self.spelling:
            self.weights.setdefault(terms.PAIR + term, _COMPOUND * self.weights[term])
        # A plain word in a sentence does not single out a definition that happens to bear it.
        self.names = [name for name in self.names if _is_code(name, text)]

    def _find_synonyms(self, text: str) -> None:
        """The words of a phrase lose their own senses: "sign up" is not about signatures."""
        words = terms.words(_without(self.names, text))
        stems = [terms.stem(_IRREGULAR.get(word.lower(), word)) for word in words]
        phrases = [pair for pair in pairwise(stems) if thesaurus.code_words(*pair)]
        alone = [(stem,) for stem in stems if not any(stem in phrase for phrase in phrases)]
        for phrase in (*phrases, *alone):
            if asked := next((term for term in phrase if term in self.spelling), None):
                for word, share in thesaurus.code_words(*phrase).items():
                    if terms.stem(word) not in self.weights:
                        self.synonyms.setdefault(terms.stem(word), Synonym(word, asked, share))


def _without(names: list[str], text: str) -> str:
    """A name that is spelled as code means itself."""
    return " ".join(name for name in terms.names_in(text) if name not in names)


def _is_code(name: str, text: str) -> bool:
    spelled_as_code = re.search(rf"[`.@]{re.escape(name)}\b|\b{re.escape(name)}\(", text)
    return len(terms.words(name)) > 1 or spelled_as_code is not None
