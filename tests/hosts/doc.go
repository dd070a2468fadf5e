// Package hosts drives the real Claude Code and Codex, with omh's plugin, against a scripted model on loopback.
//
//	make test-hosts CLAUDE=<command> CODEX=<command>
//
// The tests refuse to run where there is any network but loopback. They need python3, and node for npm's codex.
package hosts
