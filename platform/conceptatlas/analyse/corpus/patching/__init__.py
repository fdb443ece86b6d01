"""The parts of the stages `arrivals` and `recent`: what changes in the tables of the last refresh."""
