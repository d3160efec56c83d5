#!/bin/sh
# Gemini CLI's BeforeTool hook. It has work only where Gemini CLI was started without the wrappers on its PATH.
# That PATH is handed over by the hook's settings, as the bash that starts a hook may have read ~/.bashrc.

case :${RW_AGENT_PATH-}: in *":${0%/*}/bin:"*) exit 0 ;; esac
exec "${0%/*}/launch" agent gemini
