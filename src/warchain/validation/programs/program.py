"""Asking a user's simulator, a program or a function, how some deals end."""

import queue
import subprocess
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import IO, Any

import numpy as np

from warchain.errors import InputError
from warchain.jobs.progress import progress, stages
from warchain.parsing import quote
from warchain.validation.evidence.games import NO_LENGTH, Games, Hands
from warchain.validation.evidence.labels import LABELS, is_missing, spelling
from warchain.validation.evidence.numbers import read_whole
from warchain.validation.files.assembly import whole
from warchain.validation.files.lines import Shapes
from warchain.validation.files.outcomes import label_among, word_for
from warchain.validation.files.vocabulary import LENGTHS, Names
from warchain.validation.inputs import Command
from warchain.validation.programs.process import (
    EXIT_SECONDS,
    ending,
    in_background,
    next_output,
    read_errors,
    started,
)

Answer = tuple[int, int]  # a label and a length

_LINE_BYTES = 1_000


class Simulator:
    def __init__(self, command: Command, timeout: float, names: Names) -> None:
        self._command, self._timeout, self._shapes = command, timeout, Shapes(names)
        self._chosen = {spelling(text): LABELS.get(to) for text, to in names.labels.items()}

    def ask(self, deals: Sequence[Hands]) -> Games:
        """The games as the simulator plays them. A line is a deal's place in the list, from 1."""
        if callable(self._command):
            answers = [self._call(self._command, deal) for deal in deals]
        else:
            answers = self._run(self._command, deals)
        labels, lengths = np.array(answers, np.int64).reshape(-1, 2).T
        games = Games([("rounds",)] if (lengths != NO_LENGTH).any() else [])
        columns = lengths[:, np.newaxis][:, : len(games.units)]
        for rows in games.grouped(range(1, len(deals) + 1), deals, labels, columns):
            games.keep(rows)
        return games

    def _call(self, function: Callable[[list[Any], list[Any]], Any], deal: Hands) -> Answer:
        p1, p2 = ([int(card) if card.isdigit() else card for card in hand] for hand in deal)
        try:
            answer = function(p1, p2)
        except Exception as error:
            error.add_note(f'It was playing the deal "{deal_line(deal)}".')
            raise
        parts = answer if isinstance(answer, tuple | list) else [answer]
        return self._answer(" ".join(str(part) for part in parts if part is not None), deal)

    def _answer(self, text: str, deal: Hands) -> Answer:
        words = text.replace(",", " ").replace(";", " ").split()
        for cut in (len(words), len(words) - 1):
            if cut > 0 and (label := self._label(word_for(" ".join(words[:cut])))):
                if cut == len(words) or is_missing(words[-1]):
                    return label, NO_LENGTH
                with suppress(InputError):
                    return label, read_whole(words[-1])
        shape, numbers = self._shapes.read(text, 0)
        if (word := shape.says.word) and (label := word.mark or self._label(word.text)):
            lengths = [whole(numbers[s.at]) for s in shape.says.slots if s.role in LENGTHS]
            length = NO_LENGTH if not lengths or lengths[0] is None else lengths[0]
            return word.outcome(label), length
        raise InputError(
            f'the simulator answered {quote(text.strip())} to the deal "{deal_line(deal)}".\n'
            f"It should give one of {', '.join(LABELS)}, then optionally the rounds; "
            f"{'labels=' if callable(self._command) else '--label'} maps other words"
        )

    def _label(self, word: str) -> int | None:
        # Unlike in a file, "1" is P1 and "L" is P2 even if no "2" or "W" has been seen.
        return self._chosen.get(spelling(word)) or label_among(word, (), ("2", "w"))

    def _run(self, command: str | Sequence[str], deals: Sequence[Hands]) -> list[Answer]:
        answers: list[Answer] = []
        lines: queue.Queue[bytes] = queue.Queue()
        errors = bytearray()
        blanks: list[int] = []
        counting = progress("deals answered by the program", len(deals))
        with started(command) as process, stages(None), counting as task:
            text = "".join(deal_line(deal) + "\n" for deal in deals).encode()
            in_background(_write_input, process.stdin, text)
            in_background(_read_answers, process.stdout, lines, len(deals) + 1, blanks)
            error_reader = in_background(read_errors, process.stderr, errors)

            def failure(what: str, advice: str = "") -> InputError:
                with suppress(subprocess.TimeoutExpired):
                    process.wait(0.2)
                error_reader.join(0.2)
                said = errors.decode(errors="replace").strip().splitlines()[-1:]
                # Blank lines are only spacing, unless they are just the answers that are missing.
                if 0 < len(blanks) == len(deals) - len(answers):
                    what = f'answered the deal "{deal_line(deals[blanks[0]])}" with a blank line'
                elif len(answers) < len(deals):
                    what += (
                        f" after {len(answers):,} of {len(deals):,} answers; "
                        f'the next deal was "{deal_line(deals[len(answers)])}"'
                    )
                more = f"Its last message: {said[0][:200]!r}. " if said else ""
                return InputError(f"the program {what}.\n{more}{advice}".strip())

            for deal in task.through(deals):
                line = next_output(lines, process, self._timeout)
                if line is None:
                    raise failure(
                        f"was stopped, having been silent for {self._timeout:g} s",
                        "If it cannot spot a loop, have it give up after N rounds and add "
                        "--cap N; if it is just slow, raise --timeout",
                    )
                if not line:
                    raise failure(ending(process))
                answers.append(self._answer(line.decode("utf-8-sig", "replace"), deal))
            if extra := next_output(lines, process, EXIT_SECONDS):
                shown = quote(extra.decode(errors="replace").strip())
                raise failure(f"printed more lines than there were deals, starting with {shown}")
            if extra is not None and ending(process) and process.returncode:
                raise failure(ending(process))
        return answers


def deal_line(deal: Hands) -> str:
    return " / ".join(map(" ".join, deal))


def _write_input(pipe: IO[bytes], text: bytes) -> None:
    with suppress(OSError), pipe:  # a program that stops reading is reported by its answers
        pipe.write(text)


def _read_answers(pipe: IO[bytes], lines: queue.Queue[bytes], most: int, blanks: list[int]) -> None:
    """`blanks` gets, for each blank line, the number of answers before it."""
    answers = 0
    with pipe:
        while answers < most and (line := pipe.readline(_LINE_BYTES)):
            if line.strip():
                lines.put(line)
                answers += 1
            elif len(blanks) < most:
                blanks.append(answers)
    lines.put(b"")
