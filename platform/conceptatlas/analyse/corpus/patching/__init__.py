"""The parts of the stage `recent`: what new documents and edits change in the tables of the last refresh."""
