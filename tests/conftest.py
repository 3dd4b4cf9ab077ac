import signal

from hypothesis import HealthCheck, settings

from warchain import limits
from warchain.jobs.compiling import modes

modes.PLAIN_SECONDS = -1.0  # tests are small, but get the kernels unless they ask for `uncompiled`
limits.EXCUSE_SECONDS = 0  # the tests of excuses set their own
# A shell has its background jobs ignore Ctrl-C, and the tests that press it would wait for ever.
signal.signal(signal.SIGINT, signal.default_int_handler)

seeded = settings(
    derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile("quick", seeded, max_examples=40)
settings.register_profile("thorough", seeded, max_examples=100)
settings.load_profile("quick")
