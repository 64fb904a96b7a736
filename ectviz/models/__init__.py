"""Networks, the solver, checkpoints and their cards. Importing this package does not load torch."""
