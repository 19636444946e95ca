// This file stands between the go command and its tools, by -toolexec. Coverage needs that, since the
// go command gives the cover tool the files on disk, whatever the overlay says. So do planted refusals.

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

// interpose edits the command line, if need be, to run tools by way of Toolexec.
func (inv *invocation) interpose(overlay string) error {
	c := inv.line
	if !inv.refused && !c.enabled("cover") && c.Flag("covermode")+c.Flag("coverpkg")+c.Flag("coverprofile") == "" {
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
	if refusals := plantedIn(words); len(refusals) > 0 {
		return refusals
	}
	cmd := exec.Command(words[0], words[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = t.Stdin, t.Stdout, t.Stderr
	return cmd.Run()
}
