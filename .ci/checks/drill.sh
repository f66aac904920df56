#!/bin/sh
# The fault drill: no outage loses or repeats an acknowledged write.
exec "$(dirname "$0")/../../scripts/drill"
