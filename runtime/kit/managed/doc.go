// Package managed plans, applies and reverts what omh puts on a user's disk:
// trees of installed files (Tree) and values in other programs' configs (Config).
//
// Planning only reads, so a caller can check everything before it writes
// anything. Applying saves its record before it touches a file, and replaces
// each file in one rename, so after a kill at any point a rerun or a revert
// finishes cleanly. Callers hold a lock of their own from plan to apply.
package managed
