from agent_api.operation import Operation, Upload
from contexts.core.access import Level
from contexts.kinds.files.selectors import extract_file, file_list, file_url
from contexts.kinds.files.services.uploads import file_upload

_ID = "A file id, such as file_3fa85f6457174562b3fc."

OPERATIONS = [
    Operation(
        file_upload,
        "POST /files",
        "Keep a JPEG, PNG, WebP, GIF, PDF, DOCX, TXT or Markdown file. If you cannot send its bytes, leave "
        "data_base64 out: the answer has a one-time upload_url for `curl -F file=@PATH URL`, or for the person to "
        "open. The file is private until a wider page lists its id under `files` in its frontmatter.",
        needs=Level.SUGGEST,
        listed=True,
        upload=Upload("file", "data_base64"),
        explains={
            "data_base64": "The file's bytes in base64.",
            "media_type": "Only tells Markdown from plain text. Every other type is read from the content.",
            "filename": "The name to show.",
        },
    ),
    Operation(
        file_list,
        "GET /files",
        "List files, newest first: all in sight, those of a source, or those that one page attaches.",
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
        "Read the text of an uploaded PDF, DOCX, TXT or Markdown file, such as a résumé. who_am_i and search give "
        "file ids; it never opens a path or a URL. Unless status is `read`, message says what is missing and why.",
        listed=True,
        explains={"id": _ID, "limit": "The most characters to return."},
    ),
]
