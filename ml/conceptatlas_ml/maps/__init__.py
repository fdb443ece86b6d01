"""GT-D2G (Lu, Dong and Yang 2021): a document's initial graph, translated into its concept map."""
