"""An analyst's figures for tagged dialogs: who talked, what went unanswered, what was promised."""
