"""Statistics, costs and award rules. No I/O.

`verify` must derive the same sentences on any machine. So floats are added with `math.fsum`, since `sum` rounds
differently from Python 3.12 on, and a figure from NumPy or SciPy is exact, or rounded before it chooses anything.
"""
