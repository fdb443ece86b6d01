"""The parts of the stages that lay a small change over the tables of the last refresh."""
