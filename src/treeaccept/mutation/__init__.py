"""How much a tree would miss: faults planted in passing conversations, and the lines that would catch them."""
