"""People judge the dependencies between topics, as in section 5 of Gordon et al. (2016)."""
