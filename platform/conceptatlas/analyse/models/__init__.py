"""The stages that learn a model from the documents."""
