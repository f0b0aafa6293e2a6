"""Files of turn results, in any known format, to conversations."""
