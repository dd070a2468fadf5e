#!/bin/bash
# Makes home-3.0.0.tar.gz: a user's folder and project, with work in flight, as omh 3.0.0 left them.
# Usage: make-3.0.0.sh path/to/omh-3.0.0. The test replaces ROOT with the folder that it unpacks into.
set -euo pipefail
ROOT=/tmp/omh-fixture
if [ "${HOME}" != "$ROOT/home" ]; then
	here=$(cd "$(dirname "$0")" && pwd)
	mkdir "$ROOT" "$ROOT"/{bin,home,project,said}
	trap 'rm -rf "$ROOT"' EXIT
	for tool in git jq sh cat mkdir chmod test; do ln -s "$(type -P "$tool")" "$ROOT/bin/"; done
	cp "$1" "$ROOT/bin/omh"
	env -i HOME="$ROOT/home" PATH="$ROOT/bin" OMH_NOW=2027-01-02T08:00:00Z OMH_OUTPUT=json \
		GIT_{AUTHOR,COMMITTER}_NAME=test GIT_{AUTHOR,COMMITTER}_EMAIL=test@example.com "$BASH" "$here/${0##*/}"
	tar -C "$ROOT" --owner=0 --group=0 --numeric-owner --sort=name -czf "$here/home-3.0.0.tar.gz" home project said
	exit
fi

cd "$ROOT/project"
git init -q --template= -b main
mkdir .omh
echo '{"checks": [{"name": "space", "command": ["git", "diff", "--check"]}]}' >.omh/checks.json
echo 'total = 0' >cart.py
git add -A && git commit -qm start

# say NAME ARGS keeps what 3.0.0 answered, for the test to compare with.
say() { omh "${@:2}" >"$ROOT/said/$1.json"; }
quiet() { omh "$@" >/dev/null; }
# session NAME EXECUTOR MESSAGE BUTTON... opens a chat session, and leaves its id in $S.
session() {
	S=$(omh chat session start --executor "$2" ${FLAGS:-} "$3" | jq -r .session.session_id)
	for button in accept_plan "${@:4}"; do quiet chat session act "$S" "$button"; done
	NAMES+=("$1=$S")
}
NAMES=()

session prepared claude-code "add a dark mode toggle"
session reviewed hermes "add a retry to the uploader" start_runtime record_executor_completed
quiet verify run --session "$S"
quiet runtime review --session "$S" --status passed --reviewer maintainer
session moved generic "fix the crash on a full cart" open_executor_session record_executor_failed
quiet chat session act "$S" choose_executor --value claude-code
session codex codex "fix the crash on a lost cart" send_to_executor record_executor_completed \
	record_verification_passed record_review_passed record_ci_passed

RUN=$(omh coding lifecycle start --record "fix the crash on an empty cart" | jq -r .run.run_id)
quiet coding lifecycle dispatch --run "$RUN"
quiet runtime progress bind --run "$RUN" --executor-profile codex
quiet runtime progress observe --run "$RUN" --event tests_failed
say run coding lifecycle report --run "$RUN"
say unsent coding lifecycle start --record "add pagination to the cart"

files="a.go b.go c.go d.go e.go f.go g.go h.go i.go j.go"
echo "{\"message\": \"Update $files to use the new logger\"}" | say withheld call omh_interact --session=chat-1

quiet goal create --goal-id types --objective "A typed codebase" --criterion "mypy exits 0"
quiet loop start --loop-id types --linked-goal types --permission-profile execute_with_gates \
	--goal-summary "A typed codebase" --goal-reframe "Fix errors until mypy is clean" --criterion "mypy exits 0"
quiet loop tick --loop types
quiet loop queue dispatch --loop types --queue queue-1 --executor codex --session-ref s-1

cat >"$ROOT/bin/codex" <<'STANDIN'
#!/bin/sh
test "$1" = exec || exit 1
cat >/dev/null
mkdir a && echo done >a/out
echo '{"type":"turn.completed"}'
STANDIN
chmod +x "$ROOT/bin/codex"
echo "Write two files" >"$ROOT/said/goal.txt"
jq -n '[{unit_id: "a"}, {unit_id: "b", depends_on: ["a"]}] | map(. + {title: "Write a file", owner: "codex",
	file_scope: [.unit_id + "/"], verification_commands: ["git ls-files --error-unmatch \(.unit_id)/out"]})' |
	say fanout coding fanout prepare --goal "Write two files" --units - --record
quiet coding fanout dispatch "$(jq -r .fanout_id "$ROOT/said/fanout.json")" --goal-file "$ROOT/said/goal.txt" --unit a || true

# This one comes last, because it holds the project until it has a result.
FLAGS="--project-root ." session running claude-code "fix the rounding in cart.py" open_executor_session
quiet runtime progress bind --session "$S" --executor-profile claude-code
quiet runtime progress observe --session "$S" --event diff_started

for name in "${NAMES[@]}"; do say "${name%=*}" chat session status "${name#*=}"; done
say receipts runtime receipts
say progress runtime progress status
say loop loop status --loop types
