package cmd

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/dsh-vision/dsh-vision/detect"
	"github.com/dsh-vision/dsh-vision/detect/dsh"
	"github.com/dsh-vision/dsh-vision/internal/ui"
)

// Streams are the process's standard streams.
type Streams struct {
	In       io.Reader
	Out, Err io.Writer
}

// app is what all commands share.
type app struct {
	Streams
	// report is for stdout, and is flushed when the command ends.
	report *ui.Printer

	dsh     dsh.Options
	json    bool
	started bool
}

func newApp(streams Streams) *app { return &app{Streams: streams, report: ui.New(streams.Out)} }

// bindDshFlags adds the flags of every command that reads dsh.
func (a *app) bindDshFlags(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&a.dsh.Home, "home", "", "the dsh home `DIR` (default $DSH_HOME, else ~/.dsh)")
	flags.StringVar(&a.dsh.Profile, "profile", "", "only the profile `NAME` (default all)")
	flags.StringVar(&a.dsh.Install, "dsh", "", "the `DIR` of the installed dsh (default: search)")
	flags.StringVar(&a.dsh.Version, "dsh-version", "", "assume release `V` and look for no install")
	flags.StringArrayVar(&a.dsh.Patches, "patch", nil, "an overlay `FILE`, as in dsh; repeatable")
	_ = errors.Join( // these fail only for a flag that is not defined above
		command.RegisterFlagCompletionFunc("profile", a.completeProfiles),
		command.MarkFlagDirname("home"), command.MarkFlagDirname("dsh"))
}

// suggest carries those flags, as they were given, into the commands that we suggest.
func (a *app) suggest() detect.Suggester {
	var words []string
	add := func(flag, value string) {
		if value != "" {
			words = append(words, flag, value)
		}
	}
	add("--home", a.dsh.Home)
	add("--profile", a.dsh.Profile)
	add("--dsh", a.dsh.Install)
	add("--dsh-version", a.dsh.Version)
	for _, overlay := range a.dsh.Patches {
		add("--patch", overlay)
	}
	return detect.Suggester{Flags: words}
}

func (a *app) bindJSONFlag(command *cobra.Command) {
	command.Flags().BoolVar(&a.json, "json", false, "print one JSON object")
}

func (a *app) printJSON(value any) error {
	encoder := json.NewEncoder(a.Out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// notify prints a wrapped line of progress or advice on stderr.
func (a *app) notify(format string, args ...any) { a.aside(ui.Cell{}, fmt.Sprintf(format, args...), 0) }

func (a *app) warn(message string) { a.aside(ui.Cell{Text: "warning: ", Tone: ui.Caution}, message, 2) }

func (a *app) aside(lead ui.Cell, message string, indent int) {
	printer := ui.New(a.Err)
	printer.Hang(lead, ui.Cell{Text: message}, indent)
	_ = printer.Flush() // there is nowhere left to report this
}
