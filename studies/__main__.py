"""Rebuild the studies and their index, or the atlas. Run from the repository's root."""

import argparse
import tempfile
import time
from contextlib import ExitStack
from importlib import import_module
from pathlib import Path

from studies.harness import ROOT, Build
from studies.harness.index import present, write_index


def read_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m studies", description=__doc__)
    add = parser.add_argument
    choices = [*present(), "atlas"]
    listed = ", ".join(choices)
    add("names", nargs="*", metavar="NAME", help=f"any of {listed}; default all but the atlas")
    add("--quick", action="store_true", help="tiny samples, to test the scripts")
    add("--out", type=Path, metavar="FOLDER", help="write here, not into the checkout")
    add("--keep", type=Path, metavar="FOLDER", help="save results here, and reuse those saved")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.names if name not in choices]:
        parser.error(f"no study is called {unknown[0]}; choose from {listed}")
    folders = [folder.resolve() for folder in (arguments.out, arguments.keep) if folder]
    if arguments.quick and any(folder.is_relative_to(ROOT) for folder in folders):
        parser.error("--quick never writes into the checkout; name a folder outside it")
    return arguments


def main() -> None:
    arguments, stale = read_arguments(), []
    with ExitStack() as stack:
        out = arguments.out or ROOT
        if arguments.quick and not arguments.out:
            out = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        for name in arguments.names or present():
            began = time.monotonic()
            build = Build(name, out=out, quick=arguments.quick, keep=arguments.keep)
            import_module(f"studies.{name}.run").run(build)
            stale += [f"studies/{name}/README.md should say {text!r}" for text in build.unquoted]
            print(f"{name}: {time.monotonic() - began:.0f} s", flush=True)
        write_index(out)
    if stale:
        raise SystemExit("\n".join(stale))


if __name__ == "__main__":
    main()
