"""What must be learned before what: between topics, and between concepts."""
