#!/bin/sh
# Signs with a key that is unlocked, and fails rather than open a passphrase dialog that nobody may be there to answer.
exec "${BELAY_GPG:-gpg}" --batch --pinentry-mode error "$@"
