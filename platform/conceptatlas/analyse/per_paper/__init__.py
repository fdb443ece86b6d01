"""The stages that run on each shard of documents."""
