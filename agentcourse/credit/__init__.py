"""A class for credit: the release that goes out, the hand-ins that come back, and the grades."""
