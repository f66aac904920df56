#!/bin/sh
# Sends the hook's event, from standard input, to OneSelf, and prints the reply.
# If OneSelf is slow, down or refuses, it prints nothing, and the prompt goes on.
url=@URL@
key=@KEY@
[ -n "$key" ] || exit 0

# The project is the git remote, or the folder's name in a repository that has none.
project=$(git config --get remote.origin.url 2>/dev/null) ||
    project=$(basename "$(git rev-parse --show-toplevel 2>/dev/null)")
project=$(printf '%s' "$project" | tr -d '[:cntrl:]')

# A URL can hold a password or a token, before its host or in its query. Neither is sent.
# If an @ is still left, it is unclear where the password ends, so no project is sent at all.
case $project in
*://*) project=$(printf '%s' "$project" | sed -e 's|://[^/]*@|://|' -e '/@/d' -e 's|[?#].*||') ;;
*:*@*) project= ;;
esac

# The headers go through a file descriptor, because other users can read a command's arguments.
reply=$(
    curl --silent --fail --max-time 3 --header @/dev/fd/3 --data-binary @- "$url" 3<<HEADERS
Authorization: Bearer $key
Content-Type: application/json
OneSelf-Project: $project
HEADERS
) && printf '%s' "$reply"
exit 0
