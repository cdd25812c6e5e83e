"""The experiments of the two papers, for `wordtide eval`."""
