"""How the words were said: their times, and the pitch and energy of their syllables."""
