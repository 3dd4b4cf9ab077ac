"""An optimal strategy for expected score, built outright.

Against cards spread evenly over 0, 2, ..., 2m, or over 1, 3, ..., 2m+1, a card's gain is at most
linear in its value, so no way of spending the total beats another (Hart's discrete General Lotto
game). What remains is to lay such spreads side by side as the columns of a table whose rows all
have the same total. The rows are the decks. An *even* column holds each of 0, 2, ..., 2m once, and
an *odd* column each of 1, 3, ..., 2m+1.
"""

from warchain.points.mixtures import Mixture, mix


def best_mixture_for_score(cards: int, total: int) -> Mixture:
    """A mixture against which no deck of this size and total has a positive mean margin.

    >>> list(best_mixture_for_score(3, 9))
    [(1, 3, 5)]
    """
    if cards == 1:
        return mix([([total], 1)])
    mean, odd = divmod(total, cards)
    spreads = [(mean, cards - odd, odd)]
    if mean and not odd:
        spreads.insert(0, (mean - 1, 0, cards))
    return min((_mixture(*spread) for spread in spreads if _fits(*spread)), key=len)


def _fits(m: int, even: int, odd: int) -> bool:
    """Whether so many even and odd columns can be arranged into rows of one total."""
    return even + odd != 1 and bool(m * (even + odd) % 2 == 0 or (even and odd))


def _mixture(m: int, even: int, odd: int) -> Mixture:
    # A deck with room for a whole spread holds it, which leaves fewer columns and often none.
    size = m + 1
    left = [even % size, odd % size]
    if not _fits(m, *left):
        left = [min(count, count % size + size) for count in (even, odd)]
    held = [*range(0, 2 * size, 2)] * ((even - left[0]) // size)
    held += [*range(1, 2 * size, 2)] * ((odd - left[1]) // size)
    return mix((held + _row(m, sum(left), left[1], number), 1) for number in range(size))


def _row(m: int, columns: int, odd: int, number: int) -> list[int]:
    """Each column takes each of 0..m once; these are doubled, and `odd` of them raised by 1."""
    halves, raised = [], [1] * odd + [0] * (columns - odd)
    if columns % 2:
        middle = (m + 1) // 2
        second = (number + middle) % (m + 1)
        low = number <= m // 2
        halves = [number, second, 3 * m // 2 + (m % 2 and not low) - number - second]
        if m % 2:
            # Low rows fall a half short and the others run a half over. Their first two columns
            # hold each of 0..m once, so raising just the low rows' keeps both spreads even.
            raised = [int(low)] * 2 + raised[1:-1]
    halves += [number, m - number] * ((columns - len(halves)) // 2)
    return [2 * half + step for half, step in zip(halves, raised, strict=True)]
