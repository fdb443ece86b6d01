"""From the shards to the tables over the whole corpus."""
