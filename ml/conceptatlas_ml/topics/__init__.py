"""Topics: LDA over phrases, the inference of mixtures, names and coherence."""
