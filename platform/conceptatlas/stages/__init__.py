"""The stages. Each module has `run(inputs, settings) -> Outputs`, a pure function of its arguments."""
