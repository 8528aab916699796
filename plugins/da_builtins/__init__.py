"""The built-in plugins. They reach the core through its entry points and public API alone."""
