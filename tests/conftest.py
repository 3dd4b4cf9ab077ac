from hypothesis import HealthCheck, settings

from warchain.support import uncompiled

uncompiled.allowance = -1.0  # tests are small, but are meant for the kernels

seeded = settings(
    derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile("quick", seeded, max_examples=40)
settings.register_profile("thorough", seeded, max_examples=100)
settings.load_profile("quick")
