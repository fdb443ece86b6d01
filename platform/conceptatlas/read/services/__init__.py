"""OpenAlex and Semantic Scholar, which only `fetch` and `enrich` call."""
