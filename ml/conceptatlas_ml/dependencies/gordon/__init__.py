"""The methods of Gordon et al. (2016), one to a file."""
