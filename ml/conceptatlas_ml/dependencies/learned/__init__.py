"""The default method: a model fitted to labelled prerequisites."""
