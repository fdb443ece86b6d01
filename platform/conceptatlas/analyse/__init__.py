"""Documents to tables: the stages, their plan, and the writer that runs them."""
