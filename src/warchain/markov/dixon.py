"""Dixon's p-adic solver for a dense integer system, on flint's matrices.

The matrix is inverted once, modulo a prime p. Each *lift* then gives one more base-p digit of the
solution. With enough digits the fractions can be recovered from them, and are checked.

flint has such a solver, but as one call that Ctrl-C cannot stop and that inverts the matrix anew
for each right-hand side.
"""

from collections.abc import Iterator
from typing import Any

from flint import fmpz, fmpz_mat, nmod_mat

_FIRST_LIFTS = 4


class Dixon:
    def __init__(self, matrix: Any) -> None:
        """Prepare to solve with a nonsingular `fmpz_mat`."""
        self._matrix = matrix
        for self._prime in _primes():
            try:
                self._inverse = nmod_mat(matrix, self._prime).inv()
                break
            except ZeroDivisionError:  # the prime divides the determinant
                continue
        # Solutions share most of their denominator. Multiplying the next right-hand side by the
        # part found so far leaves fewer digits to lift.
        self._denominator = fmpz(1)

    def solve(self, right: list[Any]) -> tuple[list[Any], Any]:
        """Integers y and d such that matrix * y = d * right."""
        target = fmpz_mat(len(right), 1, right) * self._denominator
        scale = max(1, *map(abs, target.entries())) // max(1, abs(self._matrix[0, 0])) + 1
        lifts = _FIRST_LIFTS + int(fmpz(scale).bit_length()) // self._prime.bit_length()
        remainder, lifted = target, target * 0
        modulus, done = fmpz(1), 0
        while True:
            digits, remainder = self._lift(remainder, lifts)
            lifted += digits * modulus
            modulus *= fmpz(self._prime) ** lifts
            if fractions := _fractions(lifted.entries(), modulus, scale):
                numerators, denominator = fractions
                if self._matrix * fmpz_mat(len(right), 1, numerators) == target * denominator:
                    self._denominator *= denominator
                    return numerators, self._denominator
            done += lifts
            lifts = _FIRST_LIFTS + done // 6

    def _lift(self, remainder: Any, count: int) -> tuple[Any, Any]:
        """The solution's next digits as one number, and what remains to be solved."""
        if count == 1:
            digit = self._inverse * nmod_mat(remainder, self._prime)
            digit = fmpz_mat(digit.nrows(), 1, list(map(int, digit.entries())))
            return digit, (remainder - self._matrix * digit) / self._prime
        low, remainder = self._lift(remainder, count // 2)
        high, remainder = self._lift(remainder, count - count // 2)
        return low + high * fmpz(self._prime) ** (count // 2), remainder


def _primes() -> Iterator[int]:
    return (number for number in range(2**62 - 1, 2, -2) if fmpz(number).is_prime())


def _fractions(residues: list[Any], modulus: Any, scale: Any) -> tuple[list[Any], Any] | None:
    """Rational reconstruction: numerators and one denominator that have these residues.

    `scale` is about the size of the fractions. None means that more digits are needed.
    """
    most = fmpz(modulus // (scale << 32)).isqrt()
    largest = most * scale << 16

    def balanced(number: Any) -> Any:
        return (number + modulus // 2) % modulus - modulus // 2

    denominator = fmpz(1)
    for residue in residues:
        # Euclid's algorithm, stopped half way, finds the factor that makes a residue small.
        before, now = modulus, abs(balanced(residue * denominator))
        factor_before, factor = fmpz(0), fmpz(1)
        while now > largest:
            quotient, rest = divmod(before, now)
            before, now = now, rest
            factor_before, factor = factor, factor_before + quotient * factor
        denominator *= factor
        if denominator > most:
            return None
    return [balanced(residue * denominator) for residue in residues], denominator
