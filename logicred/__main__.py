"""``python -m logicred``."""

from logicred.cli import main

if __name__ == "__main__":
    main()
