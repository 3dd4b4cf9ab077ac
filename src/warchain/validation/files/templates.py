"""The clauses that a line of a log may be made of, and what each one says.

They match a line's *shape*: its text in lower case, with one private character for each number,
`<card>` for each card, and p1 for "Player 1". `sentences.py` puts the clauses together.
"""

import re
from typing import NamedTuple

NUMBER = "[\ue000-\ue3ff]"
DIGIT = "[\ue100-\ue3ff]"  # a number that is 0, 1 or 2, and so may be a player's
SEPARATORS = re.compile(r"(?:(?!<card>|<list>)[^\w\ue000-\ue3ff?%])*")

_PLAY = (
    "plays?|played|playing|draws|drew|drawing|flips?|flipped|turns|turned|puts?|places?|placed|lays?"
    "|shows?|reveals?|takes?|took|collects?|gets?|picks?|gains?|has|have|holds?|shuffles?|shuffling"
    "|shuffled|reshuffles?|beats"
)
_TABLE = (
    "<card>|<list>|cards?|hands?|piles?|pot|decks?|table|discard|face|down|up|over|vs|versus|left"
    "|against|war|wars|double|triple|rounds?|turn|battle|trick|both|each|their|his|her|your"
    "|of|to|go|going|now|ace|king|queen|jack|[akqjt]|length|size|count|remaining|declared?|time"
    "|begins|i|more|another|again|from|on|for|two|three|four|five|six|seven|eight|nine|ten"
)
_SMALL = (
    "the|this|that|an?|it|is|are|was|were|has|have|been|and|so|as|in|at|after|with|by|because"
    "|due to|when|we|results?|outcome|status|reason|detected|found|declared|declaring|called"
    "|calling|call|assuming|assumed|treating|treated|counting|counted|considered|entered|got"
    "|congratulations|congrats|hooray|hurray|yay|wow|oops|uh oh|sorry|sadly|unfortunately"
    "|well done|good game|better luck next time|thanks for playing|goodbye|warning|note"
    "|summary|statistics|stats|final|overall|scores?|tally|so far|simulation|game|match|ok|config"
    "|deal|ending|breakdown|distribution"
    "|skipp(?:ing|ed)|moving on|restarting|will|would|still|there|then|finally|just|only"
    "|seems(?: to be)?|appears(?: to be)?|looks like|probably|possibly|likely|apparently"
)
_STOP = (
    f"(?:{_PLAY}|{_TABLE}|{_SMALL}|wins?|won|winner|loses?|lost|ties?|tied|draw"
    r"|info|debug"
    r"|no|not|never|nobody|none|null|neither|if|or|who\w*|high\w*|loop|cycle|infinite|timeout|does"
    r"|cannot|can|ran|runs?|out|ended|finished|moves|steps|battles|stalemate|games|total|average)\b"
)
_KNOWN = (
    r"p[012]\b|seat(?:one|two)\b|player ?(?:one|two|a|b)\b|(?:first|second) player"
    r"|[ab]\b(?! \w)|[ab](?= w[io]n)"
)
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
_WORD = rf"(?!{_STOP})[^\W\d_]+\b"
_ANYONE = rf"(?:the )?(?:{_KNOWN}|{_WORD}(?: {_WORD})?(?:[ _]?{DIGIT})?)"
_WHO = rf"(?:the )?(?P<who>{_KNOWN}|{_WORD}(?: {_WORD})?(?:[ _]?{DIGIT})?)(?: \({_ANYONE}\)|, you)?"
_IS = "(?:(?:has|have|had|is|are|was|been|finally|just) )*"
_THEN = rf"""(?:[\s:=>"'(]|-(?!{NUMBER}))+"""
_UNIT = "(?P<unit>round|turn|battle|hand|move|trick|step|flip|comparison|iteration)"
UNITS = "(?:rounds?|turns?|battles?|hands?|moves?|tricks?|steps?|iterations?)"
_PART = "(?:the |this |that |a |their )?(?:round|turn|battle|hand|trick|pot|pile|tie ?break(?:er)?)"
_GAME = "(?:game|match|simulation|sim|trial|run|deal)"
_GO_ON = "(?:continue|finish|complete|play|fight|declare|go to)"
_SHORT = (
    "(?:(?:ran|runs?|run) )?out of cards|(?:ran|runs?) out|no (?:more )?cards(?: left| remaining)?"
    "|(?:(?:do|does|did) not have|not) enough cards(?: left)?|(?:insufficient|too few) cards"
    f"|(?:can ?not|could not|unable to) {_GO_ON}"
)
_IN_WAR = rf"(?: (?:for|during|in|to \w+)(?! {UNITS}))?(?: (?:the|a))?(?: war)?"
_POSITION = "(?:game |deck |card )?(?:state|position|order|hands|cards|deck|game)"
_LOOP = (
    "(?:(?:stuck|caught|trapped) in an? )?(?:(?:possible|probable|potential) )?"
    "(?:(?:infinite|endless|never.?ending"
    "|non.?terminating)(?: loop| game| cycle)?|(?<!game )(?<!main )loop|loops|looped|looping|cycle"
    f"|cycled|cycles|cycling|cyclic|(?:repeated|repeating|duplicate) {_POSITION}|repetition"
    f"|(?:{_POSITION} )?(?:keeps? repeating|repeated|repeats|repeating|seen before)(?: itself)?"
    f"|same {_POSITION}(?: as before| again| twice)?)"
)
_LIMIT = (
    f"(?:(?:max|maximum)(?: number of)? {UNITS}|(?:(?:max|maximum|{UNITS}) )*(?:cap|limit))"
    f"(?: of {NUMBER}(?: {UNITS})?| \\({NUMBER}\\))?"
)
_CUT_OFF = f"(?:reached|hit|exceeded)(?: the)? {_LIMIT}"
_LEVEL = "(?:info|inf|debug|dbg|trace|warning|warn|wrn|error|notice|success|fine)"
_KEY = r"(?P<key>[^\W\d]\w*(?: [^\W\d]\w*){0,3})[\"']? ?"
_COLON = r"[:=] ?[\"']?"


class Template(NamedTuple):
    """Of the ways to match a whole line, the one whose clauses cost least is taken."""

    says: str
    pattern: re.Pattern[str]
    cost: float


def _each(says: str, *patterns: str, cost: float = 1) -> list[Template]:
    ends_a_word = r"(?:(?!\w)|(?<!\w))"
    return [Template(says, re.compile(f"(?:{each}){ends_a_word}"), cost) for each in patterns]


TEMPLATES = [
    *_each(
        "wins",
        rf"{_WHO}:? {_IS}(?:wins?|won|victorious|triumphs|prevails)",
        rf"{_WHO} (?:is|are|was) (?:the )?(?:overall )?(?:winner|victor|champion)",
        rf"{_WHO} {_IS}(?:beats?|beaten(?! by)|defeats?|defeated) {_ANYONE}",
        rf"{_WHO} (?:takes|took|claims) (?:the )?(?:victory|win|it all|it|all|(?=game|match))",
        rf"{_WHO} (?:emerges|emerged|comes out|came out) (?:victorious|on top|ahead)",
        rf"{_WHO} {_IS}(?:has|holds|collected|captured|gets|got) all "
        rf"(?:of )?(?:the )?(?:{NUMBER} )?cards",
        rf"(?:winner|victor|champion|victory|won|win|result|outcome|goes)(?: of (?:the|this) game)?"
        rf"(?: is| was| by| for| to| goes to)?{_THEN}(?:{_WHO}|(?P<seat>-?{DIGIT}))",
    ),
    *_each(
        "loses",
        rf"{_WHO} {_IS}(?:loses?|lost|forfeits|eliminated)(?: to {_ANYONE}| all (?:\w+ )?cards)?",
        rf"{_WHO} (?:is|was|has been) (?:defeated|beaten)(?: by {_ANYONE})?",
        rf"loser(?: is| was)?{_THEN}{_WHO}",
    ),
    *_each("short", rf"{_WHO},? {_IS}(?:{_SHORT}){_IN_WAR}(?:,? and los[et]s?)?"),
    *_each("named", _WHO, cost=4),
    *_each(
        "tie",
        "tie|tied|draw|drawn|stalemate|deadlock|pat|(?:no|without a) (?:clear )?(?:winner|result)",
        "(?:nobody|no one|neither(?: player)?) (?:wins|won|(?:can|could) win)",
        rf"neither(?: player)? (?:(?:can|could) {_GO_ON}|ha[sd] enough cards){_IN_WAR}",
        "not won by (?:anyone|either player)",
        "both(?: players)? los[et]",
        rf"{_ANYONE} and {_ANYONE} (?:drew|tied)",
        rf"winner(?: is)?{_THEN}(?:none|null|nil|nobody|no one|n/a)",
        rf"(?:you )?both(?: players)? {_IS}(?:{_SHORT}){_IN_WAR}",
    ),
    *_each(
        "loop",
        _LOOP,
        "never (?:ends?|ended|finish(?:es|ed)?|terminates?)|(?:does|will) not terminate|stuck",
        "(?:(?:go|goes|going|runs?|running|loops?|lasts?|continues?)(?: on)? )?for ?ever",
    ),
    *_each(
        "undecided",
        "undecided|unfinished|timed? ?out|g[ai]ve up|giving up|cut.?off|capped|abort(?:ed|ing)",
        "abandon(?:ed|ing)|incomplete|unresolved|no end in sight",
        f"(?:took )?too long|too many {UNITS}",
        "(?:(?:did|does) )?not (?:finish|end|terminate)(?:e?d)?",
        _CUT_OFF,
        f"{_LIMIT} (?:reached|hit|exceeded)",
    ),
    *_each(
        "stopped", "stopped|stopping|halted|exceeded|terminated|(?<=game )called(?= after| off)"
    ),
    *_each("switch", rf"{_KEY}(?:{_COLON}|\? )(?P<value>true|false|yes|no)"),
    *_each(
        "of game",
        rf"(?:the|this) (?:whole |entire )?(?:game|match)|{_GAME} over|(?:game|match) (?=w[io]n)",
        r"(?:(?<=wins )|(?<=won ))(?:game|match)|ends?|ended|finished|completed?|done|is over",
        cost=0.9,
    ),
    *_each("of war", r"(?:(?<=wins )|(?<=won )|(?<=win )|(?<=lost )|(?<=loses ))the war"),
    *_each(
        "of round",
        rf"{_ANYONE} {_IS}(?:wins?|won|loses?|lost|takes?) {_PART}",
        rf"{_ANYONE} {_IS}(?:wins?|won) {NUMBER} (?:{UNITS}|cards|wars)",
        rf"{_PART} (?:winner|won by|goes to){_THEN}{_ANYONE}",
        rf"winner of {_PART}(?: is)?{_THEN}{_ANYONE}",
        cost=0.9,
    ),
    *_each(
        "number",
        rf"{_GAME}(?: number| no\.?| id)?[\"']?[ :=(]*(?P<n>{NUMBER})(?:(?: of |/){NUMBER})?",
        rf"(?:(?<=^\[)|^)(?P<n>{NUMBER})(?:/{NUMBER}|(?=[:.)\]] ?[^\W\d]))",
        cost=0.9,
    ),
    *_each("counter", rf"{_UNIT}(?: number| no\.?)?[ :=]*(?P<n>{NUMBER})(?! cards)", cost=0.9),
    *_each("length", rf"(?:in|on|at|after) {_UNIT} (?:number )?(?P<n>{NUMBER})"),
    *_each(
        "start",
        rf"(?:(?:starting|beginning) (?:a )?)?new(?= {_GAME})|starting(?: a| the)?(?= {_GAME})",
        rf"(?:shuffling and )?(?:dealing|dealt)(?: the| {NUMBER})?(?: cards)?(?: to each player)?",
        "cards dealt",
        r"welcome to \w+|started",
    ),
    *_each(
        "nothing",
        _SMALL,
        rf"(?:no|not an?|without an?) (?:{_LOOP}|timeout)(?: games)?",
        rf"(?:no games?|none(?: of them)?) (?:{_CUT_OFF}|(?:went on|ran) for ?ever|{_LOOP})",
        rf"with (?:all )?(?:the )?(?:{NUMBER}|more|most|the most) cards(?: left| remaining)?",
        rf"(?:by|on) card count|{NUMBER}(?: to |-){NUMBER}|not enough cards{_IN_WAR}",
        r"wins(?=: [^\W\d])",
        r"winner(?=\W+(?:tie|draw|loop|cycle|infinite|timeout|stalemate))",
        rf"(?:press|hit) (?:enter|return|any key)[a-z ]*|{NUMBER} ?(?:ms|s|secs?|seconds)",
        r"play again\?(?: ?[(\[]y/n[)\]])?(?::? (?:y|n|yes|no))?|enter your name",
        rf"(?:(?<=loop )|(?<=cycle )|(?<=cycle \())(?:of |with )?(?:length|period) {NUMBER}",
        rf"period:? {NUMBER}|batch {NUMBER}|games {NUMBER}-{NUMBER}",
        rf"(?:starts|starting|begins) (?:at|on|in) {UNITS} {NUMBER}",
        rf"^{NUMBER}%\|.*\| {NUMBER}/{NUMBER} (?:\[.*\]|<list>)",  # a progress bar
        r"(?:(?<=^[>$] )(?:node|python|java|npm|[\w-]+@)|^ps [a-z]:).*",  # a typed command
        rf"scores?:.*{NUMBER}.*{NUMBER}[\w ]*$|{_ANYONE} and {_ANYONE}(?: would (?:play|go on))?",
        rf"^(?:real|user|sys),? {NUMBER}m{NUMBER}s",  # from the shell's `time`
        # A logger's prefix: the time, the level, the thread and the logger's own name.
        rf"{NUMBER}[-/]{NUMBER}[-/]{NUMBER}t?",
        rf"{NUMBER}:{NUMBER}(?::{NUMBER})?(?:,{NUMBER})?(?:z| [ap]m)?",
        rf"(?:(?:mon|tue|wed|thu|fri|sat|sun) )?{_MONTH} {NUMBER}(?:, {NUMBER})?",
        rf"{_LEVEL}:[a-z_][\w.]*(?=:)|{_LEVEL} +\| [\w.]+:[\w<>]+:{NUMBER}|{_LEVEL}",
        r"(?<=\[)(?:main|main ?thread|war\w*|(?:pool|thread|worker|pid)[^\]]*)(?=\])",
        r"^\w+(?= ?\(?\{|[(\[]\w+=)|^defaultdict\(<class 'int'>",  # the type of a printed record
    ),
    *_each(
        "nothing",
        rf"{_LEVEL}[\]\s:|-]+\[?[a-z][\w.$ ]{{0,40}}?(?::{NUMBER})?(?=:|\]| - | \| )",
        rf"(?<=[\ue000-\ue3ff] - )[\w. ]{{1,40}}(?= - {_LEVEL})",
        rf"[a-z]\w*(?:\.[a-z]\w*{NUMBER}?)+(?::{NUMBER})?(?=[:\]]| - )",
        rf"{_KEY}(?:= ?[\"']?|(?<=[\"']): ?[\"'])[a-z][\w.-]*",
        cost=4.5,
    ),
    *_each("play", rf"(?:{_ANYONE} )?(?:{_PLAY})|(?:{_ANYONE}'s )?(?:{_TABLE}|players?)", cost=3),
    *_each("of cards", rf"(?:{_ANYONE}(?:'s)?:? )?<(?:card|list)>|war", cost=2.9),
    *_each("keyed", rf"{_KEY}{_COLON}(?P<n>{NUMBER})", cost=5),
    *_each("bare", rf"(?P<n>{NUMBER})", cost=4),
]

# A number with the words on either side, which `vocabulary.py` may know as the name of a figure.
FIGURE = re.compile(
    rf"""(?P<before>[^\W\d][\w ()'%.,/-]{{0,90}}?|)[\s:=."'(>?|*\u2580-\u259f-]*"""
    rf"(?P<n>{NUMBER})(?P<percent> ?%)?"
    rf"(?:(?: out of | of | ?/ ?)(?P<games>{NUMBER}))?"
)
SHARE = re.compile(rf"[\s(,=\[]+{NUMBER} ?%(?: of (?:the |all )?(?:games|time))?")  # after a count

CRASH = re.compile(
    r"^(?:Traceback \(most recent call last\)|Exception in thread|Unhandled exception"
    r"|terminate called|panic: |thread '.*' panicked|Error in "
    r"|(?:Uncaught )?\w*Error(?: \[\w+\])?: "
    r"|.*\b(?:Segmentation fault|core dumped)\b)",
    re.MULTILINE,
)
