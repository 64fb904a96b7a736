"""Timings beside the peers, and the decoders' quality. Run with `make bench`."""
