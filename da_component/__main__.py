"""`python -m da_component` is the command line."""

from da_component.cli import main

if __name__ == "__main__":
    main()
