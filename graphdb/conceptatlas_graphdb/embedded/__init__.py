"""The back end in one LadybugDB file."""
