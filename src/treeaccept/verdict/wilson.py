"""How far a measured rate may be from the true one."""

from math import sqrt

Z = 1.96  # for 95%


def interval(passed: int, samples: int) -> tuple[float, float]:
    """Wilson's 95% interval of the share that passes."""
    centre = (passed + Z**2 / 2) / (samples + Z**2)
    spread = Z * sqrt(passed * (samples - passed) / samples + Z**2 / 4) / (samples + Z**2)
    return (centre - spread if passed else 0.0), (centre + spread if passed < samples else 1.0)
