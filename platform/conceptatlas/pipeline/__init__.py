"""One pipeline of stages, and the runners that carry its tasks out."""
