#!/bin/sh
# Gemini CLI's BeforeTool hook. It has work only where Gemini CLI was started without the wrappers on its PATH.

case :$PATH: in *":${0%/*}/bin:"*) exit 0 ;; esac
exec "${0%/*}/launch" agent gemini
