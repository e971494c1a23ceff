"""`python -m corevent`."""

from corevent.cli import main

if __name__ == "__main__":
    main()
