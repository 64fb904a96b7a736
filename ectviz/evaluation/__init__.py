"""Data sets, distances between clouds, scores of sets of clouds, and reports."""
