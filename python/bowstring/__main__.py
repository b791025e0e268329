"""The command line: `python -m bowstring jar`."""

import argparse

from bowstring.jar import jar_path


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bowstring")
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("jar", help="print the path of the plugin's jar")
    parser.parse_args()
    try:
        print(jar_path())
    except FileNotFoundError as error:
        parser.exit(1, f"{error}\n")


if __name__ == "__main__":
    main()
