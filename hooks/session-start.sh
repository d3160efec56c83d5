#!/bin/sh
# Claude Code's SessionStart hook. It puts the wrappers on the session's PATH, and then answers as any other hook does.

line=@SOURCE_LINE@
[ -z "${CLAUDE_ENV_FILE-}" ] || printf '%s\n' "$line" >>"$CLAUDE_ENV_FILE"
exec "${0%/*}/launch" agent claude
