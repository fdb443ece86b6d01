"""Changes to an atlas that run outside the process that asked for them, one after another."""
