from agent_api.operation import Operation, Upload
from contexts.core.access import Level
from contexts.kinds.files.selectors import extract_file, file_list, file_url
from contexts.kinds.files.services.uploads import file_upload

_ID = "A file id, such as file_3fa85f6457174562b3fc."

OPERATIONS = [
    Operation(
        file_upload,
        "POST /files",
        "Keep an image, PDF, DOCX or text file, privately. Without data_base64 you get a one-time upload_url, for "
        "`curl -F file=@PATH URL` or for the person to open.",
        needs=Level.SUGGEST,
        listed=True,
        unlisted_arguments=("media_type",),
        upload=Upload("file", "data_base64"),
        explains={
            "media_type": "Only tells Markdown from plain text. Every other type is read from the content.",
        },
    ),
    Operation(
        file_list,
        "GET /files",
        "List files, newest first: all that you can see, those of a source, or those that one page attaches.",
        explains={"slug": "List only the files that this page attaches."},
    ),
    Operation(
        file_url,
        "GET /files/{id}",
        "Get a file's address, type, size and hash. Send the same credential to the address to download it.",
        explains={"id": _ID},
    ),
    Operation(
        extract_file,
        "GET /files/{id}/text",
        "Read the text of an uploaded file, by the id that who_am_i or search gave.",
        listed=True,
        unlisted_arguments=("limit",),
        explains={"limit": "The most characters to return."},
    ),
]
