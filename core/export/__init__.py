"""Result layers as files for other programs."""
