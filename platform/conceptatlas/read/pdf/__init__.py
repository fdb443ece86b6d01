"""From the words on a page to the parts of a paper."""
