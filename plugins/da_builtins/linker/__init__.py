"""Links from replies to what they reply to, and the other marks that make up a dialog's state."""
