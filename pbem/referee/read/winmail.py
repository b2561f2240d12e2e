"""Takes a mail's files out of the `winmail.dat` in which Outlook may have packed them."""

import mimetypes
from dataclasses import replace

from pbem.mail.reading import Attachment, attached_file
from pbem.media.converter import Converter
from pbem.media.formats import is_winmail
from pbem.referee.submission import Submission

# With the time for converting the files, it stays under the wait for the database's lock.
_MOST_SECONDS = 4


def with_files_unpacked(mail: Submission) -> Submission:
    """One that cannot be opened is left out, since it may hold the mail's text and its key."""
    converter, files, unopened = Converter(_MOST_SECONDS), list[Attachment](), []
    for each in mail.attachments:
        if not is_winmail(each.data):
            files.append(each)
        elif isinstance(packed := converter.winmail(each.data), str):
            unopened.append(each.filename)
        else:
            for name, data in packed:
                kind = mimetypes.guess_type(name)[0] or "application/octet-stream"
                if file := attached_file(name, kind, data):
                    files.append(file)
                else:
                    unopened.append(name)
    return replace(mail, attachments=files, unopened=(*mail.unopened, *unopened))
