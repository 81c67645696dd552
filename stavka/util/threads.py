"""Turns off numpy's threads: our arrays are small, so they would only take cores from other matches."""

ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
"""The environment that turns them off, if it is set before numpy is imported."""
