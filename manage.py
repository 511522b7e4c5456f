#!/usr/bin/env python3
from assistant.site.cli import main

if __name__ == "__main__":
    main()
