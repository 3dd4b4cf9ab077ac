"""The validator's reading of a file, without its judgement."""

from contextlib import contextmanager

from warchain.validation.gather import reader, stated
from warchain.validation.judging.sample import Sampling


@contextmanager
def evidence_in(path, **inputs):
    given = stated(inputs)
    with reader(path, "standard", given, Sampling(0, 10**6, 1), enough=0) as read:
        yield read(given)
