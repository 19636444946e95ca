// This file makes coverage work. The go command gives the cover tool the files on
// disk, whatever the overlay says, so this command stands between them by -toolexec.

package toolchain

import (
	"errors"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// ToolexecVerb is the hidden subcommand whose arguments go to [Tool.Toolexec].
const ToolexecVerb = "toolexec"

// coverOverlay edits a command line that asks for coverage to respect the named overlay.
func (p *program) coverOverlay(overlay string) error {
	c := p.line
	if !c.enabled("cover") && c.Flag("covermode")+c.Flag("coverpkg")+c.Flag("coverprofile") == "" {
		return nil
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	c.set("toolexec", strings.Join([]string{quote(self), ToolexecVerb, quote(overlay), c.Flag("toolexec")}, " "))
	return nil
}

// Toolexec runs a tool for the go command. The arguments are the overlay, the
// user's own -toolexec if any, and the tool's command line.
func (t *Tool) Toolexec(args []string) error {
	if len(args) < 2 {
		return errors.New(ToolexecVerb + " is for the go command to call")
	}
	words := slices.Clone(args[1:])
	if slices.Contains(words, "-pkgcfg") { // only cover has this flag
		o, err := readOverlay(args[0])
		if err != nil {
			return err
		}
		for i, word := range words {
			words[i] = o.actual(word)
		}
	}
	cmd := exec.Command(words[0], words[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = t.Stdin, t.Stdout, t.Stderr
	return cmd.Run()
}
