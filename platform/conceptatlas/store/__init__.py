"""The atlas folder: documents, derived artifacts and the generations that name them."""
