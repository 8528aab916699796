"""What plugins must do, and how they are registered and found."""
