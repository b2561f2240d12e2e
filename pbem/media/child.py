"""Converts the file on standard input, and writes the pickled result on standard output."""

import pickle
import resource
import sys

from pbem.media.results import MOST_MEMORY_BYTES


def main(kind: str) -> None:
    if sys.platform == "linux":
        inherited, _ = resource.getrlimit(resource.RLIMIT_DATA)
        if inherited == resource.RLIM_INFINITY or inherited > MOST_MEMORY_BYTES:
            resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY_BYTES, MOST_MEMORY_BYTES))
    data = sys.stdin.buffer.read()
    if kind == "picture":
        from pbem.media.pictures import scale

        pickle.dump(scale(data), sys.stdout.buffer)
    elif kind == "winmail":
        from pbem.media.winmail import files_in

        pickle.dump(files_in(data), sys.stdout.buffer)
    elif kind == "sheet":
        from pbem.media.spreadsheets import first_sheet

        pickle.dump(first_sheet(data), sys.stdout.buffer)
    else:
        from pbem.media.documents import text_of

        pickle.dump(text_of(kind, data), sys.stdout.buffer)


if __name__ == "__main__":
    main(sys.argv[1])
