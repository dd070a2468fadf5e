// Package status shows where things stand: the HUD, the probe, the menu bar, checklists, and
// what hosts were seen to do with the plugin and the MCP server. It shows evidence; it makes none.
package status

// Area handles the status commands.
type Area struct{}
