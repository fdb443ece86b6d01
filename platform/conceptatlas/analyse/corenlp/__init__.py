"""The GT-D2G paper's parser, as an option."""
